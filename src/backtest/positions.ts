import type { Kind, Predictions } from '../core/types.ts';
import { LOSSES } from '../stats/loss.ts';

/** The position that each rule takes on a call of "down". On "up", all are long. */
export const POSITION_RULES = { 'long-short': -1, 'long-only': 0 } as const;
export type PositionRule = keyof typeof POSITION_RULES;

/** Even odds call "up", the side that needs no borrowing. */
export function callsUp(kind: Kind, prediction: number): boolean {
  return prediction >= LOSSES[kind].neutral;
}

/** What each row asks for, as a signed share of equity, and for how many bars. A row without a call is NaN. */
export interface Calls {
  readonly sizes: Float64Array;
  readonly bars: number;
}

export function callsOf({ kind, values, horizon, positions }: Predictions, rule: PositionRule): Calls {
  const down = POSITION_RULES[rule];
  if (positions) return { sizes: positions.map((size) => (down === 0 ? Math.max(0, size) : size)), bars: 1 };
  const sizes = new Float64Array(values.length);
  for (let row = 0; row < sizes.length; row++)
    sizes[row] = Number.isNaN(values[row]) ? NaN : callsUp(kind, values[row]) ? 1 : down;
  return { sizes, bars: horizon };
}

/** The mean of the calls that still stand, so that each is held for as long as it speaks of. With none, it is flat. */
export function positionsOf({ sizes, bars }: Calls): Float64Array {
  const positions = new Float64Array(sizes.length);
  for (let row = 0, total = 0, standing = 0; row < sizes.length; row++) {
    if (row >= bars && !Number.isNaN(sizes[row - bars])) total = --standing > 0 ? total - sizes[row - bars] : 0;
    if (!Number.isNaN(sizes[row])) {
      total += sizes[row];
      standing++;
    }
    positions[row] = standing > 0 ? total / standing : 0;
  }
  return positions;
}

export function modelPositions(predictions: Predictions, rule: PositionRule): Float64Array {
  return positionsOf(callsOf(predictions, rule));
}
