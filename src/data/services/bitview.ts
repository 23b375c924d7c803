import { z } from 'zod';
import { InputError, ServiceError } from '../../core/errors.ts';
import { noted, some } from '../../core/format.ts';
import { DAY } from '../../core/time.ts';
import { idsOf, offeredBy, translate } from '../onchain/metrics.ts';
import type { Client, Endpoint } from './http.ts';
import { coinIn, dateOf, numeric, type Service, shaped } from './service.ts';

const ENDPOINT: Endpoint = {
  url: 'https://bitview.space',
  variable: 'NOPEEK_BITVIEW_URL',
  interval: 1000,
  timeout: 30_000,
};
/** Position 0, two days before the first block. */
const ORIGIN = Date.UTC(2009, 0, 1);
/** Its early prices are 0, and so is all that follows from them. */
const FIRST_DAY = Date.UTC(2011, 0, 1);
/** About what the public host gives in one call: two series over the whole history. */
const VALUES_PER_CALL = 14_000;

const ENTRY = z.object({ start: z.number(), version: z.coerce.string().default('') });
const REPLY = z.tuple([ENTRY.extend({ data: z.array(z.string()) })], ENTRY.extend({ data: z.array(numeric) }));

/** Each series by its id: how it was computed, and its values by time. */
type Found = Map<string, { version: string; values: Map<number, number> }>;

export const bitview: Service = {
  example: 'BTC',
  subject(given) {
    if (coinIn(given) === 'BTC') return 'BTC';
    throw new InputError(`Bitview covers Bitcoin only. Try coin-metrics:${given}.`);
  },
  async fetch({ client, since, marks }) {
    const ids = idsOf('bitview');
    const start = since();
    const found: Found = new Map();
    // One that was missing last time is asked for alone, so that it does not fail the call for the others.
    const groups = [ids.filter((id) => id in marks), ...ids.filter((id) => !(id in marks)).map((id) => [id])];
    if (start !== undefined) for (const group of groups) await series(client, group, start, found);
    // A series that is new, or that the service has recomputed, is read from its start, with those that it is added to.
    const changed = ids.filter((id) => start === undefined || (found.has(id) && found.get(id)?.version !== marks[id]));
    const touched = offeredBy('bitview')
      .map((name) => idsOf('bitview', [name]))
      .filter((own) => own.some((id) => changed.includes(id)));
    await series(client, [...new Set(touched.flat())], FIRST_DAY, found);

    const times = new Set([...found.values()].flatMap(({ values }) => [...values.keys()]));
    const missing = ids.filter((id) => !found.has(id));
    return {
      source: 'bitview',
      vendor: 'bitview',
      period: DAY,
      symbol: 'BTC',
      readings: Array.from(times, (time) => ({
        time,
        values: translate('bitview', (id) => found.get(id)?.values.get(time) ?? NaN),
      })),
      marks: Object.fromEntries(Array.from(found, ([id, { version }]) => [id, version])),
      findings: noted(
        'missing-series',
        missing.length,
        `It no longer has ${some(missing)}. The metrics made from that are missing.`,
      ),
    };
  },
};

async function series(client: Client, ids: readonly string[], start: number, found: Found): Promise<void> {
  const end = (Math.floor(client.now() / DAY) + 1) * DAY;
  const perCall = Math.max(1, Math.floor(VALUES_PER_CALL / ((end - start) / DAY)));
  for (let i = 0; i < ids.length; i += perCall) await ask(client, ids.slice(i, i + perCall), start, end, found);
}

/** A call that is too heavy, or that names a series which is gone, is halved until the rest comes through. */
async function ask(client: Client, ids: readonly string[], start: number, end: number, found: Found): Promise<void> {
  const query = { series: ['date', ...ids].join(), index: 'day1', start: dateOf(start), end: dateOf(end) };
  try {
    record(ids, shaped(REPLY, await client.json(ENDPOINT, '/api/series/bulk', { query })), found);
  } catch (error) {
    const said = error instanceof ServiceError ? error.body : '';
    const heavy = said.includes('weight_exceeded');
    const divisible = ids.length > 1 || end - start > 30 * DAY;
    if (!((heavy && divisible) || said.includes('series_not_found'))) throw error;
    if (ids.length > 1) {
      for (const half of [ids.slice(0, ids.length >> 1), ids.slice(ids.length >> 1)])
        await ask(client, half, start, end, found);
    } else if (heavy) {
      const middle = Math.floor((start + end) / 2 / DAY) * DAY;
      await ask(client, ids, start, middle, found);
      await ask(client, ids, middle, end, found);
    }
  }
}

/** Entries carry no names, and each starts where it says. */
function record(ids: readonly string[], [dates, ...entries]: z.output<typeof REPLY>, found: Found): void {
  const timeAt = (position: number): number => ORIGIN + position * DAY;
  if (entries.length !== ids.length || dates.data.some((date, i) => Date.parse(date) !== timeAt(dates.start + i))) {
    throw new ServiceError('its series do not line up with the ids and dates that were asked for');
  }
  entries.forEach(({ start, version, data }, entry) => {
    const values = found.get(ids[entry])?.values ?? new Map<number, number>();
    for (const [i, value] of data.entries()) values.set(timeAt(start + i), value);
    found.set(ids[entry], { version, values });
  });
}
