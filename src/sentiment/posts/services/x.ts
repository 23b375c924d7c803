import { z } from 'zod';
import { InputError, ServiceError } from '../../../core/errors.ts';
import { quote } from '../../../core/format.ts';
import { DAY } from '../../../core/time.ts';
import { shaped } from '../../../data/services/service.ts';
import { askX, X_DELAY, X_KEY, xPages, xWindow } from '../../../data/services/x.ts';
import { type Page, type PostRequest, type PostService, postsIn } from './service.ts';

/** As far as a timeline reaches. Each post is paid for, so a search stops there too. */
const LIMIT = 3200;
const RECENT = 7 * DAY;
const FIELDS = 'created_at,author_id,lang,public_metrics,referenced_tweets,note_tweet';

const USER = z.object({ data: z.object({ id: z.string().regex(/^\d+$/) }).optional() });

const PAID = { key: X_KEY, limit: LIMIT, delay: X_DELAY, price: 0.005 };

async function* read(
  path: string,
  query: Record<string, string>,
  token: string,
  request: PostRequest,
): AsyncGenerator<Page> {
  const { client, from, to } = request;
  const window = xWindow(from, to, client.now());
  if (!window) return;
  let left = request.limit;
  const next = () => ({ ...query, ...window, max_results: Math.max(10, Math.min(100, left)), 'tweet.fields': FIELDS });
  for await (const page of xPages(client, path, next, token)) {
    const posts = postsIn(page, client.now());
    left -= posts.length;
    yield { posts, more: page.meta?.next_token !== undefined };
  }
}

/** One account's own posts. */
export const xTimeline: PostService = {
  example: 'elonmusk',
  ...PAID,
  reach: Infinity,
  subject(given) {
    const [, name] = /^@?(\w{1,15})$/.exec(given) ?? [];
    if (name) return name.toLowerCase();
    throw new InputError(`${quote(given)} is not an account on X. To search, write x-search: before the query.`);
  },
  async *pages(request) {
    // An unknown name has status 200, and errors in place of data.
    const { data } = shaped(USER, await askX(request.client, `/2/users/by/username/${request.subject}`, {}));
    if (!data) throw new ServiceError('it has no such account', 'refused', 404);
    for await (const { posts, more } of read(
      `/2/users/${data.id}/tweets`,
      { exclude: 'retweets' },
      'pagination_token',
      request,
    )) {
      yield { posts: posts.map((post) => ({ ...post, author: request.subject })), more };
    }
  },
};

export const xSearch: PostService = {
  example: 'bitcoin',
  ...PAID,
  reach: RECENT - DAY,
  byDay: true,
  subject: (given) => given,
  pages(request) {
    const archive = request.client.now() - request.from < RECENT - DAY / 2 ? 'recent' : 'all';
    return read(`/2/tweets/search/${archive}`, { query: request.subject }, 'next_token', request);
  },
};
