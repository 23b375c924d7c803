import { z } from 'zod';
import { InputError } from '../../../core/errors.ts';
import { quote } from '../../../core/format.ts';
import { MINUTE } from '../../../core/time.ts';
import type { Endpoint } from '../../../data/services/http.ts';
import { checkCursor, shaped } from '../../../data/services/service.ts';
import { type PostService, postsIn } from './service.ts';

const ENDPOINT: Endpoint = {
  url: 'https://public.api.bsky.app',
  variable: 'NOPEEK_BLUESKY_URL',
  interval: 200,
  timeout: 15_000,
};

const PAGE = z.object({
  cursor: z.string().nullish(),
  feed: z.array(z.looseObject({ reason: z.unknown().optional() })),
});

/** One account's own posts. */
export const bluesky: PostService = {
  example: 'name.bsky.social',
  reach: Infinity,
  limit: 50_000,
  delay: 10 * MINUTE,
  subject(given) {
    const [, actor] = /^@?([\w-]+[.:][\w.:-]+)$/.exec(given) ?? [];
    if (actor) return actor.toLowerCase();
    throw new InputError(`${quote(given)} is not a handle on Bluesky. Write one as in bluesky:name.bsky.social.`);
  },
  async *pages({ subject, client, from, to }) {
    const used = new Set<string | undefined>();
    for (let cursor: string | undefined; ; ) {
      checkCursor(used, cursor);
      const query: Record<string, string | number | undefined> = {
        actor: subject,
        limit: 100,
        filter: 'posts_no_replies',
        cursor,
      };
      const page = shaped(PAGE, await client.json(ENDPOINT, '/xrpc/app.bsky.feed.getAuthorFeed', { query }));
      // A repost or a pin stands out of order, under the time of its original.
      const posts = postsIn(
        page.feed.filter(({ reason }) => !reason),
        client.now(),
      );
      cursor = page.cursor ?? undefined;
      const more = cursor !== undefined && (posts.at(-1)?.knownAt ?? Infinity) >= from;
      // Its pages always start at the newest post, and those after `to` must not use up the limit.
      yield { posts: posts.filter(({ knownAt }) => knownAt <= to), more };
      if (!more) return;
    }
  },
};
