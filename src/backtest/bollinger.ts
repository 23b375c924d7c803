import { bollinger } from '../features/indicators.ts';

export interface Bands {
  readonly lower: Float64Array;
  readonly middle: Float64Array;
  readonly upper: Float64Array;
}

const WINDOW = 20;
const DEVIATIONS = 2;
const STOP_LOSS = 0.03;

/** The bands from row `start` on. Earlier closes warm them up. */
export function bandsOf(close: Float64Array, start: number): Bands {
  const band = (deviations: number): Float64Array => close.map(bollinger(WINDOW, deviations)).subarray(start);
  return { lower: band(-DEVIATIONS), middle: band(0), upper: band(DEVIATIONS) };
}

/**
 * Mean reversion: when flat, long under the lower band or short over the upper. It leaves at the middle band or 3%
 * against the entry, and does not enter on the day that it leaves. All is tested at closes.
 */
export function bollingerPositions(
  close: Float64Array,
  { lower, middle, upper }: Bands,
  sides: readonly number[],
): Float64Array {
  let side = 0;
  let entry = 0;
  return close.map((price, row) => {
    if (side === 0) {
      const signal = price < lower[row] ? 1 : price > upper[row] ? -1 : 0;
      side = sides.includes(signal) ? signal : 0;
      entry = price;
    } else if (side * (price - middle[row]) >= 0 || side * (price / entry - 1) <= -STOP_LOSS) {
      side = 0;
    }
    return side;
  });
}
