import { oneOf } from '../core/space.ts';
import type { Target } from '../features/labels.ts';
import type { Rows } from '../features/rows.ts';
import { LOSSES } from '../stats/loss.ts';
import { sum } from '../stats/moments.ts';
import type { Model } from './model.ts';
import { fitRisk, predictRisk, RISK_RULES, type RiskRule, type RiskState } from './risk-baselines.ts';

/** What a forecast of each target must beat. */
export const BASELINE_RULES = {
  direction: ['majority', 'last-move', 'coin-flip'],
  price: ['martingale', 'drift'],
  volatility: RISK_RULES,
  'big-move': RISK_RULES,
} as const satisfies Record<Target['name'], readonly string[]>;
type Rule = (typeof BASELINE_RULES)[Target['name']][number];

export interface State {
  readonly horizon: number;
  /** The prediction after a fall, and after a rise. */
  readonly after: readonly [number, number];
}

const lastMove = ({ close }: Rows, bar: number, horizon: number): number => Number(close[bar] > close[bar - horizon]);

export const baseline: Model<{ rule: Rule }, State | RiskState> = {
  space: { rule: oneOf([...new Set(Object.values(BASELINE_RULES).flat())]) },
  absolute: true,

  async fit(rows, outcomes, attempts, checkpoint) {
    const { kind, risk, horizon, values } = outcomes;
    if (risk)
      return Promise.all(attempts.map(({ params }) => fitRisk(params.rule as RiskRule, rows, outcomes, checkpoint)));
    const { neutral } = LOSSES[kind];
    // Two neutral outcomes are added, which for rises is Laplace's rule of succession: it never says 0 or 1.
    const typical = (some: Float64Array): number => (sum(some) + 2 * neutral) / (some.length + 2);
    const following = (move: number): number =>
      typical(values.filter((_, i) => lastMove(rows, rows.at[i], horizon) === move));
    const rules: Record<string, State['after']> = {
      majority: [typical(values), typical(values)],
      drift: [typical(values), typical(values)],
      'last-move': [following(0), following(1)],
      'coin-flip': [neutral, neutral],
      martingale: [neutral, neutral],
    };
    return attempts.map(({ params }) => ({ horizon, after: rules[params.rule] }));
  },

  async predict(state, rows) {
    if ('rule' in state) return predictRisk(state, rows);
    return Float64Array.from(rows.at, (bar) => state.after[lastMove(rows, bar, state.horizon)]);
  },
};
