import type { Kind, Predictions } from '../core/types.ts';
import { LOSSES } from '../stats/loss.ts';

/** The position that each rule takes on a call of "down". On "up", all are long. */
export const POSITION_RULES = { 'long-short': -1, 'long-only': 0 } as const;
export type PositionRule = keyof typeof POSITION_RULES;

/** Even odds call "up", the side that needs no borrowing. */
export function callsUp(kind: Kind, prediction: number): boolean {
  return prediction >= LOSSES[kind].neutral;
}

/** The mean of the last `horizon` calls, so that each is held for as long as it speaks of. */
export function modelPositions({ kind, values, horizon }: Predictions, rule: PositionRule): Float64Array {
  const call = (row: number): number => (callsUp(kind, values[row]) ? 1 : POSITION_RULES[rule]);
  const positions = new Float64Array(values.length);
  for (let row = 0, total = 0; row < values.length; row++) {
    total += call(row) - (row >= horizon ? call(row - horizon) : 0);
    positions[row] = total / Math.min(horizon, row + 1);
  }
  return positions;
}
