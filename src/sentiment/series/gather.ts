// The posts of several files and feeds, as one list.
import { basename } from 'node:path';
import { InputError } from '../../core/errors.ts';
import { some } from '../../core/format.ts';
import type { Finding } from '../../core/types.ts';
import { isPostFeed } from '../../data/services/feeds.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { Posts } from '../posts/post.ts';
import { type PostReading, readPosts } from '../posts/read.ts';
import type { PostFetchOptions } from '../posts/services/harvest.ts';
import { readFeed } from '../posts/store.ts';

export interface Gathered {
  /** The first few files' and feeds' names. */
  readonly name: string;
  readonly posts: Posts;
  /** Each file and feed, with where its posts end. */
  readonly origins: readonly { readonly name: string; readonly end: number }[];
  /** What was skipped in reading. */
  readonly findings: readonly Finding[];
  /** Feeds that failed or were cut short. */
  readonly failures: readonly Finding[];
}

export async function gatherPosts(
  workspace: Workspace,
  names: readonly string[],
  reading: PostReading,
  fetching: PostFetchOptions,
): Promise<Gathered> {
  const posts = new Posts();
  const findings: Finding[] = [];
  const origins: Gathered['origins'][number][] = [];
  const files = names.filter((name) => !isPostFeed(name));
  for (const [done, file] of files.entries()) {
    fetching.onProgress?.({ task: 'Reading posts', done, total: files.length });
    findings.push(...(await readPosts(file, posts, reading)));
    origins.push({ name: basename(file), end: posts.length });
  }
  const feeds = names.filter(isPostFeed);
  const outcomes =
    feeds.length > 0
      ? await (await import('../posts/services/fetch.ts')).fetchPostFeeds(workspace, feeds, fetching)
      : [];
  for (const { name, error } of outcomes) {
    const stored = await readFeed(workspace, name, (post) => posts.add(post));
    if (!stored && !error)
      throw new InputError(`${name} is not in the store. Fetch it with \`nopeek data fetch ${name}\`.`);
    origins.push({ name, end: posts.length });
  }
  const failures = outcomes.flatMap((outcome) => outcome.findings);
  return {
    name: some(
      origins.map(({ name }) => name),
      3,
    ),
    posts,
    origins,
    findings,
    failures,
  };
}
