import { oneOf } from '../core/space.ts';
import type { Kind } from '../core/types.ts';
import type { Rows } from '../features/rows.ts';
import { LOSSES } from '../stats/loss.ts';
import { sum } from '../stats/moments.ts';
import type { Model } from './model.ts';

/** What a forecast of each kind must beat. */
export const BASELINE_RULES = {
  probability: ['majority', 'last-move', 'coin-flip'],
  return: ['martingale', 'drift'],
} as const satisfies Record<Kind, readonly string[]>;
type Rule = (typeof BASELINE_RULES)[Kind][number];

export interface State {
  readonly horizon: number;
  /** The prediction after a fall, and after a rise. */
  readonly after: readonly [number, number];
}

const lastMove = ({ close }: Rows, bar: number, horizon: number): number => Number(close[bar] > close[bar - horizon]);

export const baseline: Model<{ rule: Rule }, State> = {
  space: { rule: oneOf(Object.values(BASELINE_RULES).flat()) },

  async fit(rows, { kind, horizon, values }, attempts) {
    const { neutral } = LOSSES[kind];
    // Two neutral outcomes are added, which for rises is Laplace's rule of succession: it never says 0 or 1.
    const typical = (outcomes: Float64Array): number => (sum(outcomes) + 2 * neutral) / (outcomes.length + 2);
    const following = (move: number): number =>
      typical(values.filter((_, i) => lastMove(rows, rows.at[i], horizon) === move));
    const rules: Record<Rule, State['after']> = {
      majority: [typical(values), typical(values)],
      drift: [typical(values), typical(values)],
      'last-move': [following(0), following(1)],
      'coin-flip': [neutral, neutral],
      martingale: [neutral, neutral],
    };
    return attempts.map(({ params }) => ({ horizon, after: rules[params.rule] }));
  },

  async predict({ horizon, after }, rows) {
    return Float64Array.from(rows.at, (bar) => after[lastMove(rows, bar, horizon)]);
  },
};
