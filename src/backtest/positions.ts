import { YEAR } from '../core/time.ts';
import type { Bars, Kind, Predictions } from '../core/types.ts';
import { trailingVariance } from '../features/variance.ts';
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

export interface Sizing {
  readonly position: PositionRule;
  /** A forecast nearer than this to even odds, or to no change, stays flat. */
  readonly unsure?: number;
  /** Yearly. A position shrinks until its forecast volatility is no higher. 0 turns that off. */
  readonly targetVolatility?: number;
}

/** What a forecast of volatility aims for, unless the study says. */
const USUAL_TARGET = 0.5;

export function targetVolatilityOf({ targetVolatility }: Sizing, kind: Kind): number {
  return targetVolatility ?? (kind === 'variance' ? USUAL_TARGET : 0);
}

/** `close` ends with the rows of the predictions. A forecast of risk has no side, so it only scales a long position. */
export function callsOf(predictions: Predictions, sizing: Sizing, { bar, close }: Pick<Bars, 'bar' | 'close'>): Calls {
  const { kind, risk, values, horizon, positions } = predictions;
  const { unsure = 0 } = sizing;
  const targetVolatility = targetVolatilityOf(sizing, kind);
  const [down, { neutral }] = [POSITION_RULES[sizing.position], LOSSES[kind]];
  const sizes = (positions ?? values).slice();
  for (let row = 0; row < sizes.length; row++) {
    const value = sizes[row];
    if (Number.isNaN(value)) continue;
    if (positions) sizes[row] = down === 0 ? Math.max(0, value) : value;
    else if (risk) sizes[row] = kind === 'variance' ? 1 : 1 - value;
    else sizes[row] = Math.abs(value - neutral) < unsure ? 0 : callsUp(kind, value) ? 1 : down;
  }
  if (targetVolatility > 0) {
    const [variances, bars] =
      kind === 'variance' ? [values, horizon] : [trailingVariance(close).subarray(-values.length), 1];
    for (let row = 0; row < sizes.length; row++)
      sizes[row] *= Math.min(1, targetVolatility / Math.sqrt((variances[row] * YEAR) / (bars * bar)));
  }
  return { sizes, bars: positions || risk ? 1 : horizon };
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
