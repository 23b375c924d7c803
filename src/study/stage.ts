import { InputError } from '../core/errors.ts';
import { formatTime } from '../core/time.ts';
import type { Predictions } from '../core/types.ts';
import type { Panel } from '../data/panel.ts';
import { type Scorecard, scorecardOf } from '../evidence/scorecard.ts';
import { labelsOf, TARGETS } from '../features/labels.ts';
import { BASELINE_RULES } from '../models/baseline.ts';
import type { Span } from './entries.ts';
import { Evaluator, isFailure } from './evaluate.ts';
import type { Fold } from './folds.ts';
import { type Frame, targetOf, trialOf } from './trial.ts';

/** A run of folds that is scored as one: validation, or the holdout. */
export interface Stage {
  readonly panel: Panel;
  readonly folds: readonly Fold[];
  /** The rows of the folds. */
  readonly times: Float64Array;
  /** All horizons are scored on the same dates. */
  card(horizon: number): Scorecard;
  /** The table of predictions for these values, one for each row of the folds. */
  predictions(horizon: number, values: Float64Array): Predictions;
}

export async function stageOf(frame: Frame, panel: Panel, folds: readonly Fold[]): Promise<Stage> {
  const { kind, risk } = TARGETS[frame.target];
  const part = (values: Float64Array): Float64Array => values.subarray(folds[0].start, folds[folds.length - 1].end);
  const outcomes = frame.horizon.map((horizon) => part(labelsOf(panel, targetOf(frame, horizon)).values));
  const evaluator = new Evaluator(panel);
  const cards = new Map<number, Scorecard>();
  for (const [i, horizon] of frame.horizon.entries()) {
    const values = outcomes[i].map((value, row) => (outcomes.some((each) => Number.isNaN(each[row])) ? NaN : value));
    const trials = BASELINE_RULES[frame.target].map((rule) =>
      trialOf(frame, { model: 'baseline', params: { horizon, rule } }),
    );
    const results = await evaluator.evaluate(trials, folds, 0);
    if (results.some(isFailure) || values.every(Number.isNaN)) {
      throw new InputError(
        `The prices have too many gaps: whole stretches have no bar ${horizon} bars after another, and so no ` +
          'outcome. Fill the gaps, or narrow the dates with --from and --to.',
      );
    }
    const baselines = new Map(BASELINE_RULES[frame.target].map((rule, j) => [rule, results[j] as Predictions]));
    cards.set(horizon, scorecardOf({ kind, risk, horizon, values }, part(panel.close), baselines));
  }
  const times = part(panel.times);
  return {
    panel,
    folds,
    times,
    card: (horizon) => cards.get(horizon) as Scorecard,
    predictions: (horizon, values) => ({ coin: panel.coin, kind, risk, horizon, times, values }),
  };
}

/** The moves that scoring a stage looks at. */
export function spanOf({ times, panel: { bar } }: Stage): Span {
  return { from: formatTime(times[0] + bar), to: formatTime(times[times.length - 1] + bar) };
}
