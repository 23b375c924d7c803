import Papa from 'papaparse';
import { z } from 'zod';
import { InputError, ServiceError } from '../../core/errors.ts';
import { quote } from '../../core/format.ts';
import { DAY, HOUR } from '../../core/time.ts';
import { recognise } from '../sources.ts';
import type { Client, Endpoint } from './http.ts';
import { dateOf, numeric, type Reading, type Reply, type Request, type Service, shaped, unless } from './service.ts';

// The keyless host often hangs where it should refuse.
const GRAPH: Endpoint = {
  url: 'https://fred.stlouisfed.org',
  variable: 'NOPEEK_FRED_URL',
  interval: 500,
  timeout: 8000,
};
const API: Endpoint = {
  url: 'https://api.stlouisfed.org',
  variable: 'NOPEEK_FRED_API_URL',
  interval: 500,
  timeout: 60_000,
};
const KEY = 'FRED_API_KEY';

const FIRST_DAY = '2009-01-01';
/** It refuses 2,000 vintages in one call, and times out on far fewer. */
const VINTAGES_PER_CALL = 500;
const FEWEST_VINTAGES = 30;
/** From the start of a vintage's date, in UTC, to its end in New York in winter. */
const DAY_IN_NEW_YORK = DAY + 5 * HOUR;

const DATES = z.object({ count: numeric, vintage_dates: z.array(z.string()) });
const OBSERVATIONS = z.object({
  count: numeric,
  observations: z.array(z.object({ realtime_start: z.string(), date: z.string(), value: numeric })),
});

export const fred: Service = {
  example: 'DGS10',
  subject(given, client) {
    const [, id, asked] = /^(\w{1,40})(:vintages)?$/i.exec(given) ?? [];
    if (!id) throw new InputError(`${quote(given)} is not the id of a FRED series. Write one such as fred:DGS10.`);
    // Vintages are stored apart, since today's restatement of the past must not mix with them.
    return id.toUpperCase() + (asked || client.env(KEY) ? ':vintages' : '');
  },
  async fetch(request) {
    const [id, vintages] = request.subject.split(':');
    if (!vintages) return latest(id, request);
    try {
      return await versions(id, request);
    } catch (error) {
      if (!(error instanceof ServiceError && /not exist in ALFRED/i.test(error.body))) throw error;
      const findings = [
        { code: 'no-vintages', message: 'FRED keeps no vintages of it, so its past is as stated today.' },
      ];
      return { ...(await latest(id, request)), findings };
    }
  },
};

async function latest(id: string, { client, since }: Request): Promise<Reply> {
  const query = { id, cosd: dateOf(Math.max(since() ?? 0, Date.parse(FIRST_DAY))) };
  const text = await client.text(GRAPH, '/graph/fredgraph.csv', { query });
  const [header = [], ...rows] = Papa.parse<string[]>(text, { delimiter: ',', skipEmptyLines: true }).data;
  if (header[1]?.toUpperCase() !== id) throw new ServiceError(`it answered with something other than a table of ${id}`);
  return {
    source: recognise({ file: '', header: ['observation_date'], values: [id] }),
    readings: rows.map(([date, value]) => ({ time: Date.parse(date), values: { [id]: numeric.parse(value) } })),
  };
}

async function versions(id: string, { client, marks }: Request): Promise<Reply> {
  const dates = await paged(
    client,
    'vintagedates',
    { series_id: id, realtime_start: marks.vintage ?? FIRST_DAY },
    (reply) => {
      const { count, vintage_dates } = shaped(DATES, reply);
      return { count, items: vintage_dates };
    },
  );
  let readings: Reading[] = [];
  for (let first = 0; first < dates.length; first += VINTAGES_PER_CALL) {
    readings = readings.concat(await versionsIn(client, id, dates.slice(first, first + VINTAGES_PER_CALL)));
  }
  return { source: 'alfred', vintages: true, readings, marks: { vintage: dates.at(-1) ?? marks.vintage } };
}

/** A window of vintages that times out at FRED's end is halved. */
async function versionsIn(client: Client, id: string, window: readonly string[]): Promise<Reading[]> {
  const query = {
    series_id: id,
    observation_start: FIRST_DAY,
    realtime_start: window[0],
    realtime_end: window[window.length - 1],
  };
  const rows = await paged(client, 'observations', query, (reply) => {
    const { count, observations } = shaped(OBSERVATIONS, reply);
    return { count, items: observations };
  }).catch(window.length > FEWEST_VINTAGES ? unless(504) : undefined);
  if (!rows) {
    const half = window.length >> 1;
    return (await versionsIn(client, id, window.slice(0, half))).concat(
      await versionsIn(client, id, window.slice(half)),
    );
  }
  // An older value is listed as if it began with the window. It equals the version before, and so adds none.
  return rows.map(({ date, realtime_start, value }) => ({
    time: Date.parse(date),
    knownAt: Date.parse(realtime_start) + DAY_IN_NEW_YORK,
    values: { [id]: value },
  }));
}

async function paged<Item>(
  client: Client,
  path: string,
  query: Record<string, string>,
  read: (reply: unknown) => { count: number; items: Item[] },
): Promise<Item[]> {
  const secret = client.env(KEY);
  if (!secret) throw new ServiceError(`vintages need a key in ${KEY}`);
  for (let all: Item[] = []; ; ) {
    const call = { query: { ...query, api_key: secret, file_type: 'json', offset: all.length }, secret };
    const { count, items } = read(await client.json(API, `/fred/series/${path}`, call));
    all = all.concat(items);
    if (items.length === 0 || !(all.length < count)) return all;
  }
}
