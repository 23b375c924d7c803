import { z } from 'zod';
import { DAY, HOUR } from '../../core/time.ts';
import { VERSION } from '../../core/version.ts';
import { PRICE_FIELDS } from '../files/names.ts';
import type { Endpoint } from './http.ts';
import { numeric, type Reading, type Service, shaped } from './service.ts';

const ENDPOINT: Endpoint = {
  url: 'https://query2.finance.yahoo.com',
  variable: 'NOPEEK_YAHOO_URL',
  interval: 500,
  timeout: 8000,
};
const FIRST_DAY = Date.UTC(2009, 0, 1);

const RESULT = z.object({
  meta: z.object({ exchangeTimezoneName: z.string() }),
  timestamp: z.array(numeric).default([]),
  indicators: z.object({ quote: z.array(z.record(z.string(), z.array(numeric))).min(1) }),
});
const REPLY = z.object({ chart: z.object({ result: z.array(RESULT).min(1) }) });

/** Daily bars. The adjusted close is left out, since each dividend rewrites it. */
export const yahoo: Service = {
  example: '^GSPC',
  subject: (given) => given.toUpperCase(),
  async fetch({ subject, client, since }) {
    const now = client.now();
    const call = {
      query: { period1: (since() ?? FIRST_DAY) / 1000, period2: Math.ceil(now / 1000), interval: '1d' },
      headers: { 'user-agent': `Mozilla/5.0 (compatible; nopeek/${VERSION})` },
    };
    const reply = shaped(REPLY, await client.json(ENDPOINT, `/v8/finance/chart/${encodeURIComponent(subject)}`, call));
    const [{ meta, timestamp, indicators }] = reply.chart.result;
    const timeZone = meta.exchangeTimezoneName;
    // Swedish writes times as ISO 8601 does.
    const clock = new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'medium' });
    const readings = timestamp.flatMap((seconds, i): Reading[] => {
      const local = Date.parse(`${clock.format(1000 * seconds).replace(' ', 'T')}Z`);
      const opensAt = local % DAY;
      const midnight = 1000 * seconds - opensAt;
      // Only New York's shares have a known closing hour. Any other bar may run to the end of its local day.
      const close = midnight + (timeZone === 'America/New_York' && opensAt === 9.5 * HOUR ? 16 * HOUR : DAY);
      const values = Object.fromEntries(PRICE_FIELDS.map((field) => [field, indicators.quote[0][field]?.[i] ?? NaN]));
      return close > now ? [] : [{ time: local - opensAt, knownAt: close + (timeZone === 'UTC' ? DAY : HOUR), values }];
    });
    return { source: 'yahoo', period: DAY, symbol: subject, readings };
  },
};
