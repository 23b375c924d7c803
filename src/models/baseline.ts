import { oneOf } from '../core/space.ts';
import type { Rows } from '../features/rows.ts';
import type { Model } from './model.ts';

export const BASELINE_RULES = ['majority', 'last-move', 'coin-flip'] as const;
export type BaselineRule = (typeof BASELINE_RULES)[number];

export interface State {
  readonly horizon: number;
  /** The chance of a rise after a fall, and after a rise. */
  readonly chances: readonly [number, number];
}

const lastMove = ({ close }: Rows, bar: number, horizon: number): number => Number(close[bar] > close[bar - horizon]);

/** Laplace's rule of succession, which never says 0 or 1. */
function chanceOfRise(outcomes: Float64Array): number {
  return (outcomes.reduce((rises, outcome) => rises + outcome, 0) + 1) / (outcomes.length + 2);
}

/** What a forecast must beat: the share of rises so far, that share after a move like the last one, and one half. */
export const baseline: Model<{ rule: BaselineRule }, State> = {
  space: { rule: oneOf(...BASELINE_RULES) },

  async fit(rows, { horizon, values }, attempts) {
    const after = (move: number): number =>
      chanceOfRise(values.filter((_, i) => lastMove(rows, rows.at[i], horizon) === move));
    const chances: Record<BaselineRule, State['chances']> = {
      majority: [chanceOfRise(values), chanceOfRise(values)],
      'last-move': [after(0), after(1)],
      'coin-flip': [0.5, 0.5],
    };
    return attempts.map(({ params }) => ({ horizon, chances: chances[params.rule] }));
  },

  async predict({ horizon, chances }, rows) {
    return Float64Array.from(rows.at, (bar) => chances[lastMove(rows, bar, horizon)]);
  },
};
