import type { Bars } from '../core/types.ts';
import { sliceBars } from './bars.ts';

/**
 * The same bars with each one's logarithmic move, and its wicks, multiplied by a factor: -1 turns a bar upside down.
 * Those before `start` stay exactly as they are.
 */
export function withMovesScaled(bars: Bars, start: number, factorAt: (row: number) => number): Bars {
  const scaled = sliceBars(bars, 0, bars.times.length);
  for (let row = Math.max(1, start); row < bars.times.length; row++) {
    const factor = factorAt(row);
    const moved = (price: number): number => scaled.close[row - 1] * (price / bars.close[row - 1]) ** factor;
    const [top, bottom] = factor < 0 ? [bars.low, bars.high] : [bars.high, bars.low];
    scaled.open[row] = moved(bars.open[row]);
    scaled.high[row] = moved(top[row]);
    scaled.low[row] = moved(bottom[row]);
    scaled.close[row] = moved(bars.close[row]);
  }
  return scaled;
}
