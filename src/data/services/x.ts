// X's API: its paging, which the feeds of posts use too, and its daily counts.
import { z } from 'zod';
import { ServiceError } from '../../core/errors.ts';
import { DAY, MINUTE } from '../../core/time.ts';
import type { Call, Client, Endpoint } from './http.ts';
import { checkCursor, numeric, type Reading, type Service, shaped } from './service.ts';

// The full archive allows 300 calls in 15 minutes.
const ENDPOINT: Endpoint = { url: 'https://api.x.com', variable: 'NOPEEK_X_URL', interval: 3000, timeout: 30_000 };
export const X_KEY = 'X_BEARER_TOKEN';
/** It refuses an end within the last few seconds. */
export const X_DELAY = MINUTE;

/** It refuses an earlier start for a timeline. */
const EARLIEST = Date.UTC(2010, 10, 7);
const FIRST_COUNT = Date.UTC(2017, 0, 1);

const PAGE = z.looseObject({
  data: z.array(z.unknown()).optional(),
  meta: z.object({ next_token: z.string().optional() }).optional(),
  errors: z.array(z.object({ title: z.string().default('an error') })).optional(),
});
// Its guides and its specification name the count differently.
const COUNTS = z.array(z.object({ start: z.string(), tweet_count: numeric, post_count: numeric })).default([]);

export function askX(client: Client, path: string, query: Call['query']): Promise<unknown> {
  const secret = client.env(X_KEY) as string;
  return client.json(ENDPOINT, path, { query, headers: { authorization: `Bearer ${secret}` }, secret });
}

/** Undefined if it would take none of that time. */
export function xWindow(from: number, to: number, now: number): { start_time: string; end_time: string } | undefined {
  const [start, end] = [Math.max(from, EARLIEST), Math.min(to, now - X_DELAY)];
  const [start_time, end_time] = [start, end].map((time) => `${new Date(time).toISOString().slice(0, 19)}Z`);
  return start_time < end_time ? { start_time, end_time } : undefined;
}

export async function* xPages(
  client: Client,
  path: string,
  query: () => Call['query'],
  token: string,
): AsyncGenerator<z.output<typeof PAGE>> {
  const used = new Set<string | undefined>();
  for (let next: string | undefined; ; ) {
    checkCursor(used, next);
    const page: z.output<typeof PAGE> = shaped(PAGE, await askX(client, path, { ...query(), [token]: next }));
    if (!page.data && page.errors) throw new ServiceError(`it answered ${page.errors[0]?.title.slice(0, 200)}`);
    yield page;
    next = page.meta?.next_token;
    if (!next) return;
  }
}

/** How many posts a day match a query. */
export const xCounts: Service = {
  example: 'bitcoin',
  key: X_KEY,
  subject: (given) => given,
  async fetch({ subject, client, since }) {
    const today = Math.floor((client.now() - X_DELAY) / DAY) * DAY;
    const query = { query: subject, granularity: 'day', ...xWindow(since() ?? FIRST_COUNT, today, client.now()) };
    const readings: Reading[] = [];
    for await (const { data } of xPages(client, '/2/tweets/counts/all', () => query, 'next_token')) {
      for (const { start, tweet_count, post_count } of shaped(COUNTS, data)) {
        readings.push({
          time: Date.parse(start),
          values: { posts: Number.isNaN(tweet_count) ? post_count : tweet_count },
        });
      }
    }
    return { source: 'x', period: DAY, readings };
  },
};
