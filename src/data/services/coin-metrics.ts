import { z } from 'zod';
import { noted, some } from '../../core/format.ts';
import { DAY, HOUR } from '../../core/time.ts';
import { idsOf, offeredBy, translate } from '../onchain/metrics.ts';
import type { Client, Endpoint } from './http.ts';
import { checkCursor, coinIn, dateOf, numeric, type Reading, type Service, shaped } from './service.ts';

const ENDPOINT: Endpoint = {
  url: 'https://community-api.coinmetrics.io',
  variable: 'NOPEEK_COIN_METRICS_URL',
  interval: 650,
  timeout: 60_000,
};
const COMPLETED = 'AssetEODCompletionTime';
/** A later time of completion is that of a recomputation, not of the first release. */
const LATEST_COMPLETION = 4 * DAY;

const PAGE = z.object({ data: z.array(z.looseObject({ time: z.string() })), next_page_url: z.url().nullish() });

export const coinMetrics: Service = {
  example: 'BTC',
  subject: coinIn,
  async fetch({ subject, client, since }) {
    const metrics = offeredBy('coin-metrics');
    const has = (readings: readonly Reading[], name: string): boolean =>
      readings.some(({ values }) => !Number.isNaN(values[name]));
    let readings = await days(client, subject, since());
    const isNew = (name: string): boolean => since(name) === undefined && has(readings, name);
    if (since() !== undefined && metrics.some(isNew)) readings = await days(client, subject, undefined);
    // What the free plan lacks vanishes from the reply without a word.
    const absent = metrics.filter((name) => !has(readings, name));
    const findings = noted('missing-series', absent.length, `It offers no ${some(absent)} for ${subject}.`);
    return { source: 'coin-metrics', vendor: 'coin-metrics', period: DAY, symbol: subject, readings, findings };
  },
};

async function days(client: Client, coin: string, start: number | undefined): Promise<Reading[]> {
  const ids = idsOf('coin-metrics');
  const readings: Reading[] = [];
  const asked = new Set<string>();
  let query: Record<string, string | number | undefined> = {
    assets: coin.toLowerCase(),
    metrics: [...ids, COMPLETED].join(),
    frequency: '1d',
    start_time: start === undefined ? undefined : dateOf(start),
    paging_from: 'start',
    page_size: 10_000,
    ignore_forbidden_errors: 'true',
    ignore_unsupported_errors: 'true',
  };
  for (;;) {
    const page = shaped(PAGE, await client.json(ENDPOINT, '/v4/timeseries/asset-metrics', { query }));
    for (const row of page.data) {
      const time = Date.parse(row.time);
      const delay = 1000 * shaped(numeric, row[COMPLETED]) - (time + DAY);
      const knownAt = delay > 6 * HOUR && delay < LATEST_COMPLETION ? time + DAY + delay : undefined;
      readings.push({ time, knownAt, values: translate('coin-metrics', (id) => shaped(numeric, row[id])) });
    }
    if (!page.next_page_url) return readings;
    checkCursor(asked, page.next_page_url);
    // Only the link's query is followed, so that no reply can send the next call to another host.
    query = Object.fromEntries(new URL(page.next_page_url).searchParams);
  }
}
