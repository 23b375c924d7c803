// Brings feeds of posts up to date. A post is stored once, as it was first seen.

import { InputError, ServiceError } from '../../../core/errors.ts';
import type { Finding } from '../../../core/types.ts';
import { checkKey, type Feed, feedOf } from '../../../data/services/feeds.ts';
import { Client } from '../../../data/services/http.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { appendToFeed, hasFeed, readFeed } from '../store.ts';
import { POST_SERVICES } from './feeds.ts';
import { Harvest, type PostFetchOptions } from './harvest.ts';
import type { PostService } from './service.ts';

export interface PostOutcome {
  readonly name: string;
  readonly findings: readonly Finding[];
  readonly error?: ServiceError;
}

/** Fetches all the feeds, and then stores those that came whole. What has been paid for is stored whatever happens. */
export async function fetchPostFeeds(
  workspace: Workspace,
  names: readonly string[],
  options: PostFetchOptions,
): Promise<PostOutcome[]> {
  const client = new Client(options.network, options.signal);
  const named = await Promise.all(names.map((name) => feedOf(POST_SERVICES, name, client)));
  const feeds = [...new Map(named.map((feed) => [feed.name, feed])).values()];
  if (options.ask === 'never' || feeds.length === 0) return feeds.map(({ name }) => ({ name, findings: [] }));
  for (const feed of feeds) if (!hasFeed(workspace, feed.name)) checkKey(feed, client, InputError);

  // The lock comes first, so that nothing is bought that could not be stored.
  return workspace.write(async () => {
    const ends = await Promise.all(feeds.map((feed) => harvested(workspace, feed, client, options)));
    const fatal = ends.find(({ error }) => error && !(error instanceof ServiceError));
    for (const [i, { harvest, error }] of ends.entries()) {
      const coverage = harvest.coverage(client.now());
      if (coverage && (feeds[i].service.price || !(error || fatal)))
        await appendToFeed(workspace, harvest.posts, coverage);
    }
    if (fatal) throw fatal.error;
    return ends.map(({ harvest, error }, i) => {
      const { name } = feeds[i];
      if (!(error instanceof ServiceError)) return { name, findings: harvest.findings };
      const message = hasFeed(workspace, name)
        ? `${name} failed: ${error.message}; its stored posts stand in.`
        : `${name} is left out: ${error.message}.`;
      return { name, findings: [{ code: 'source-failed', message }, ...harvest.findings], error };
    });
  }, 'posts');
}

async function harvested(
  workspace: Workspace,
  feed: Feed<PostService>,
  client: Client,
  options: PostFetchOptions,
): Promise<{ harvest: Harvest; error?: unknown }> {
  const ids = new Set<string>();
  const harvest = new Harvest(feed, await readFeed(workspace, feed.name, ({ id }) => ids.add(id)), ids);
  try {
    checkKey(feed, client);
    await harvest.gather(client, options);
    return { harvest };
  } catch (error) {
    return { harvest, error };
  }
}
