// Brings feeds of posts up to date. A post is stored once, as it was first seen.
import { InputError, ServiceError } from '../../../core/errors.ts';
import { count } from '../../../core/format.ts';
import { formatTime, MINUTE } from '../../../core/time.ts';
import type { Finding } from '../../../core/types.ts';
import { type PostServiceName, partsOf } from '../../../data/services/feeds.ts';
import { checkKey, type FetchOptions } from '../../../data/services/fetch.ts';
import { Client } from '../../../data/services/http.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import type { Post } from '../post.ts';
import { appendToFeed, type Coverage, hasFeed, readFeed } from '../store.ts';
import { POST_SERVICES } from './feeds.ts';
import type { PostService } from './service.ts';

export interface PostFetchOptions extends FetchOptions {
  /** How far back to go. By default, as far as the service's own `reach`. */
  readonly from?: number;
  /** The most posts to take from each feed. By default, the service's own limit. */
  readonly maxPosts?: number;
}

export interface PostOutcome {
  readonly name: string;
  readonly findings: readonly Finding[];
  readonly error?: ServiceError;
}

interface Feed {
  readonly name: string;
  readonly service: PostService;
  readonly subject: string;
}

/** Services index a post a little late, so each fetch starts this long before the last one ended. */
const OVERLAP = 10 * MINUTE;
/** `run` does not ask again sooner, since posts can cost money. */
const FRESH = 60 * MINUTE;

/** Fetches all the feeds, and then stores those that came whole. */
export async function fetchPostFeeds(
  workspace: Workspace,
  names: readonly string[],
  options: PostFetchOptions,
): Promise<PostOutcome[]> {
  const client = new Client(options.network, options.signal);
  const feeds = [...new Map((await Promise.all(names.map(feedOf))).map((feed) => [feed.name, feed])).values()];
  if (options.ask === 'never') return feeds.map(({ name }) => ({ name, findings: [] }));
  for (const feed of feeds) if (!hasFeed(workspace, feed.name)) checkKey(feed, client, InputError);
  const writes: (() => Promise<void>)[] = [];
  const outcomes = await Promise.all(
    feeds.map(async (feed): Promise<PostOutcome> => {
      const ids = new Set<string>();
      const stored = await readFeed(workspace, feed.name, ({ id }) => ids.add(id));
      try {
        checkKey(feed, client);
        const { posts, coverage, findings } = await update(feed, stored, ids, client, options);
        if (coverage !== stored) writes.push(() => appendToFeed(workspace, posts, coverage));
        return { name: feed.name, findings };
      } catch (error) {
        if (!(error instanceof ServiceError)) throw error;
        const message = stored
          ? `${feed.name} failed: ${error.message}; its stored posts stand in.`
          : `${feed.name} is left out: ${error.message}.`;
        return { name: feed.name, findings: [{ code: 'source-failed', message }], error };
      }
    }),
  );
  if (writes.length > 0) await workspace.write(() => Promise.all(writes.map((write) => write())));
  return outcomes;
}

async function feedOf(name: string): Promise<Feed> {
  const parts = partsOf<PostServiceName>(name);
  const service = await POST_SERVICES[parts.service]();
  if (parts.subject === '')
    throw new InputError(`${name} lacks a subject. Write one as in ${parts.service}:${service.example}.`);
  const subject = service.subject(parts.subject);
  return { name: `${parts.service}:${subject}`, service, subject };
}

async function update(
  { name, service, subject }: Feed,
  stored: Coverage | undefined,
  ids: Set<string>,
  client: Client,
  { from, maxPosts: limit = service.limit, ask, onProgress }: PostFetchOptions,
): Promise<{ posts: Post[]; coverage: Coverage; findings: Finding[] }> {
  const now = client.now();
  const posts: Post[] = [];
  /** Returns the time of the last post if the limit cut it short. */
  const take = async (start: number, end: number): Promise<number | undefined> => {
    for await (const page of service.pages({ subject, client, from: start, to: end, limit })) {
      for (const post of page) if (post.text !== '' && ids.size < ids.add(post.id).size) posts.push(post);
      onProgress?.({ task: `Fetching ${name}`, done: Math.min(posts.length, limit), total: limit });
      if (posts.length >= limit && page.length > 0) return page[page.length - 1].time;
    }
    return undefined;
  };
  const stoppedAt = (time: number, rest: string): Finding[] => [
    {
      code: 'post-limit',
      message: `${name} stopped at ${formatTime(time)}, after ${count(posts.length, 'post')}. ${rest}`,
    },
  ];

  const first = Math.max(0, from ?? stored?.from ?? now - service.reach);
  const earlier = !stored || first < stored.from;
  if (stored && !earlier && ask === 'due' && now - stored.to < FRESH) return { posts, coverage: stored, findings: [] };
  const more = 'Fetch it again for more, or raise --max-posts.';
  if (service.oldestFirst) {
    // What lies between an earlier start and the stored posts is read through again, so that no gap is forgotten.
    const cut = await take(stored && !earlier ? stored.to - OVERLAP : first, now);
    const coverage = { feed: name, from: earlier ? first : stored.from, to: cut ?? now };
    return { posts, coverage, findings: cut === undefined ? [] : stoppedAt(cut, more) };
  }
  const gap = stored && (await take(stored.to - OVERLAP, now));
  if (gap !== undefined)
    return {
      posts,
      coverage: { feed: name, from: gap, to: now },
      findings: stoppedAt(gap, 'Older posts are missing: fetch it again with --from.'),
    };
  const cut = earlier ? await take(first, stored?.from ?? now) : undefined;
  const coverage = { feed: name, from: cut ?? Math.min(first, stored?.from ?? first), to: now };
  return {
    posts,
    coverage,
    findings: cut === undefined ? [] : stoppedAt(cut, 'For older posts, fetch it again with --from.'),
  };
}
