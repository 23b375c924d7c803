import { z } from 'zod';
import { InputError, ServiceError } from '../../core/errors.ts';
import { DAY } from '../../core/time.ts';
import type { Endpoint } from './http.ts';
import { coinIn, numeric, type Service, shaped } from './service.ts';

const ENDPOINT: Endpoint = {
  url: 'https://api.alternative.me',
  variable: 'NOPEEK_FEAR_GREED_URL',
  interval: 1000,
  timeout: 15_000,
};

const REPLY = z.object({
  data: z.array(z.object({ value: numeric, timestamp: numeric })).default([]),
  metadata: z.object({ error: z.string().nullish() }).optional(),
});

export const fearGreed: Service = {
  example: 'BTC',
  subject(given) {
    if (coinIn(given) === 'BTC') return 'BTC';
    throw new InputError('The Fear & Greed index is for Bitcoin only. Write fear-greed:BTC.');
  },
  async fetch({ client, since }) {
    const start = since();
    // It counts rows back from today, and 0 means all.
    const query = { limit: start === undefined ? 0 : Math.ceil((client.now() - start) / DAY) + 1, format: 'json' };
    const { data, metadata } = shaped(REPLY, await client.json(ENDPOINT, '/fng/', { query }));
    if (metadata?.error) throw new ServiceError(`it answered ${metadata.error.slice(0, 200)}`);
    const readings = data.map(({ timestamp, value }) => ({ time: 1000 * timestamp, values: { index: value } }));
    return { source: 'fear-greed', period: DAY, readings };
  },
};
