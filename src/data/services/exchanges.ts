// What the exchanges' feeds share: a subject such as BTC or BTC:4h.
import { InputError } from '../../core/errors.ts';
import { quote } from '../../core/format.ts';
import { parseDuration } from '../../core/time.ts';
import { CANDLES } from '../presets.ts';
import { coinIn } from './service.ts';

export function marketOf(subject: string): { coin: string; candle: string; period: number } {
  const [coin, given = '1d'] = subject.split(':');
  const candle = given.toLowerCase();
  if (!CANDLES.includes(candle)) {
    throw new InputError(`${quote(given)} is not a candle that can be fetched. Take one of ${CANDLES.join(', ')}.`);
  }
  return { coin: coinIn(coin), candle, period: parseDuration(candle) };
}

export function marketSubject(given: string): string {
  const { coin, candle } = marketOf(given);
  return candle === '1d' ? coin : `${coin}:${candle}`;
}
