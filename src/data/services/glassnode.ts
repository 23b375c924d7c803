import { z } from 'zod';
import { InputError, ServiceError } from '../../core/errors.ts';
import { noted, quote, some } from '../../core/format.ts';
import { DAY, HOUR } from '../../core/time.ts';
import { parseStamp } from '../files/dates.ts';
import { instantOf } from '../files/times.ts';
import { idsOf, offeredBy, translate } from '../onchain/metrics.ts';
import type { Client, Endpoint } from './http.ts';
import { coinIn, numeric, type Reading, type Service, shaped, unless } from './service.ts';

const ENDPOINT: Endpoint = {
  url: 'https://api.glassnode.com',
  variable: 'NOPEEK_GLASSNODE_URL',
  interval: 100,
  timeout: 60_000,
};
const KEY = 'GLASSNODE_API_KEY';

const POINTS = z.array(
  z.object({
    t: numeric,
    v: numeric,
    o: z.record(z.string(), numeric).nullish(),
    computed_at: z.coerce.string().optional(),
  }),
);

/** `BTC` is the catalogue's metrics, and `BTC:market/mvrv` any one path. */
export const glassnode: Service = {
  example: 'BTC',
  key: KEY,
  subject(given) {
    const [coin, path] = given.split(':');
    if (path !== undefined && !/^\w+\/\w+$/.test(path)) {
      throw new InputError(`${quote(path)} is not a Glassnode path. Write one as in glassnode:BTC:market/mvrv.`);
    }
    return [coinIn(coin), ...(path ? [path.toLowerCase()] : [])].join(':');
  },
  async fetch({ subject, client, since }) {
    const [coin, path] = subject.split(':');
    const reply = { source: 'glassnode', period: DAY, symbol: coin } as const;
    if (path) return { ...reply, readings: await points(client, coin, path, since()) };

    let readings: Reading[] = [];
    const refused: string[] = [];
    const metrics = offeredBy('glassnode');
    for (const name of metrics) {
      const [id] = idsOf('glassnode', [name]);
      // A metric that the coin or the plan lacks fails alone. A bad key, 401, fails all.
      const own = await points(client, coin, id, since(name)).catch(unless(400, 403, 404));
      if (!own) refused.push(name);
      const named = own?.map(({ time, values }) => ({
        time,
        values: translate('glassnode', () => Object.values(values)[0], [name]),
      }));
      readings = readings.concat(named ?? []);
    }
    if (refused.length === metrics.length)
      throw new ServiceError(`it refused every metric: check the coin, and the key's plan`);
    const findings = noted(
      'missing-series',
      refused.length,
      `It refused ${some(refused)}, which the plan or the coin may lack.`,
    );
    return { ...reply, vendor: 'glassnode', readings, findings };
  },
};

async function points(client: Client, coin: string, path: string, start: number | undefined): Promise<Reading[]> {
  const secret = client.env(KEY) as string;
  const query = { a: coin, i: '24h', s: start === undefined ? undefined : start / 1000, f: 'json' };
  const reply = await client.json(ENDPOINT, `/v1/metrics/${path}`, { query, headers: { 'x-api-key': secret }, secret });
  const name = path.split('/')[1];
  return shaped(POINTS, reply).map(({ t, v, o, computed_at = '' }) => {
    const computed = parseStamp(computed_at, 'dmy');
    return {
      time: 1000 * t,
      knownAt: computed ? Math.max(instantOf(computed), 1000 * t + DAY + 3 * HOUR) : undefined,
      values: o
        ? Object.fromEntries(Object.entries(o).map(([part, value]) => [`${name}.${part}`, value]))
        : { [name]: v },
    };
  });
}
