import { z } from 'zod';
import { ServiceError } from '../../core/errors.ts';
import { noted } from '../../core/format.ts';
import { marketOf, marketSubject } from './exchanges.ts';
import type { Client, Endpoint } from './http.ts';
import { numeric, type Reading, type Service, shaped, unless } from './service.ts';

// The market-data host, which answers in places where api.binance.com does not.
const ENDPOINT: Endpoint = {
  url: 'https://data-api.binance.vision',
  variable: 'NOPEEK_BINANCE_URL',
  interval: 50,
  timeout: 8000,
};

/** Coins that were swapped one for one for a new ticker. */
const RENAMED: Record<string, string> = { MATIC: 'POL' };

const KLINES = z.array(z.array(numeric).min(9));

export const binance: Service = {
  example: 'BTC',
  subject: marketSubject,
  async fetch({ subject, client, since }) {
    const { coin, candle, period } = marketOf(subject);
    const start = since() ?? 0;
    const heir = RENAMED[coin];
    const reply = { source: 'binance', period, symbol: coin } as const;
    if (!heir) return { ...reply, readings: await klines(client, coin, candle, start) };
    // A ticker that is no longer listed may be refused.
    const old = (await klines(client, coin, candle, start).catch(unless(400))) ?? [];
    const later = await klines(client, heir, candle, (old.at(-1)?.time ?? start - 1) + 1);
    const findings = noted(
      'renamed',
      later.length,
      `${coin} became ${heir}, one for one, and its later bars are ${heir}'s.`,
    );
    return { ...reply, readings: old.concat(later), findings };
  },
};

async function klines(client: Client, coin: string, interval: string, start: number): Promise<Reading[]> {
  const readings: Reading[] = [];
  for (let startTime = start; ; startTime = readings[readings.length - 1].time + 1) {
    const query = { symbol: `${coin}USDT`, interval, startTime, limit: 1000 };
    const page = shaped(KLINES, await client.json(ENDPOINT, '/api/v3/klines', { query }));
    if (page.length === 0) return readings;
    if (!(page[page.length - 1][0] >= startTime)) throw new ServiceError('its pages do not advance');
    for (const [time, open, high, low, close, volume, , quote_volume, trades] of page) {
      readings.push({ time, values: { open, high, low, close, volume, quote_volume, trades } });
    }
  }
}
