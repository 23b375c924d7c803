import type { Bars } from '../core/types.ts';
import type { Random } from '../stats/random.ts';
import { sliceBars } from './bars.ts';

/**
 * The same bars with each one's logarithmic move, and its wicks, multiplied by a factor: -1 turns a bar upside down.
 * Those before `start` stay exactly as they are. With `sourceAt`, a row takes the move and volume of another.
 */
export function withMovesScaled(
  bars: Bars,
  start: number,
  factorAt: (row: number) => number,
  sourceAt = (row: number): number => row,
): Bars {
  const scaled = sliceBars(bars, 0, bars.times.length);
  for (let row = Math.max(1, start); row < bars.times.length; row++) {
    const [factor, source] = [factorAt(row), sourceAt(row)];
    const moved = (price: number): number => scaled.close[row - 1] * (price / bars.close[source - 1]) ** factor;
    const [top, bottom] = factor < 0 ? [bars.low, bars.high] : [bars.high, bars.low];
    scaled.open[row] = moved(bars.open[source]);
    scaled.high[row] = moved(top[source]);
    scaled.low[row] = moved(bottom[source]);
    scaled.close[row] = moved(bars.close[source]);
    scaled.volume[row] = bars.volume[source];
  }
  return scaled;
}

/** A random walk with the same sizes of moves: each one's sign is drawn by a coin. */
export function withSignsDrawn(bars: Bars, random: Random, sourceAt?: (row: number) => number): Bars {
  return withMovesScaled(bars, 0, () => (random.bits() < 0 ? -1 : 1), sourceAt);
}
