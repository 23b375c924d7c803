import { z } from 'zod';
import { ServiceError } from '../../core/errors.ts';
import { MINUTE } from '../../core/time.ts';
import { marketOf, marketSubject } from './exchanges.ts';
import type { Endpoint } from './http.ts';
import { numeric, type Service, shaped } from './service.ts';

const ENDPOINT: Endpoint = {
  url: 'https://api.kraken.com',
  variable: 'NOPEEK_KRAKEN_URL',
  interval: 1000,
  timeout: 8000,
  // Its errors come with status 200.
  isBusy: (_, body) => /"E(General:Too many|API:Rate limit|Service:(Busy|Unavailable))/.test(body),
};

const TICKERS: Record<string, string> = { BTC: 'XBT', DOGE: 'XDG' };

const REPLY = z.object({ error: z.array(z.string()), result: z.record(z.string(), z.unknown()).default({}) });
const CANDLES = z.array(z.array(numeric).min(8));

/** It gives the newest 720 candles and no more, so a longer history builds up in the store. */
export const kraken: Service = {
  example: 'BTC',
  subject: marketSubject,
  async fetch({ subject, client }) {
    const { coin, period } = marketOf(subject);
    const query = { pair: `${TICKERS[coin] ?? coin}USD`, interval: period / MINUTE };
    const { error, result } = shaped(REPLY, await client.json(ENDPOINT, '/0/public/OHLC', { query }));
    if (error.length > 0) throw new ServiceError(`it answered ${error[0].slice(0, 200)}`);
    // The key is not the pair that was asked for, and the last candle is always still open.
    const candles = shaped(CANDLES, Object.values(result).find(Array.isArray)).slice(0, -1);
    const readings = candles.map(([seconds, open, high, low, close, , volume, trades]) => ({
      time: 1000 * seconds,
      values: { open, high, low, close, volume, trades },
    }));
    return { source: 'kraken', period, symbol: coin, readings };
  },
};
