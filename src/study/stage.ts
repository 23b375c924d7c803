import { InputError } from '../core/errors.ts';
import { formatTime } from '../core/time.ts';
import type { Predictions } from '../core/types.ts';
import type { Panel } from '../data/panel.ts';
import { type Scorecard, scorecardOf } from '../evidence/scorecard.ts';
import { labelsOf } from '../features/labels.ts';
import type { Span } from './entries.ts';
import { Evaluator, isFailure } from './evaluate.ts';
import type { Fold } from './folds.ts';
import { baselineTrials } from './propose.ts';
import type { Settings } from './settings.ts';

/** A run of folds that is scored as one: validation, or the holdout. */
export interface Stage {
  readonly panel: Panel;
  readonly folds: readonly Fold[];
  readonly card: Scorecard;
  /** The table of predictions for these values, one for each row of the folds. */
  predictions(values: Float64Array): Predictions;
}

export async function stageOf(settings: Settings, panel: Panel, folds: readonly Fold[]): Promise<Stage> {
  const trials = baselineTrials(settings);
  const results = await new Evaluator(panel, settings.seed).evaluate(trials, folds);
  const labels = labelsOf(panel, trials[0].target);
  const values = labels.values.subarray(folds[0].start, folds[folds.length - 1].end);
  if (results.some(isFailure) || values.every(Number.isNaN)) {
    throw new InputError(
      `The prices have too many gaps: whole stretches have no bar ${settings.horizon} bars after another, and so no ` +
        'outcome. Fill the gaps, or narrow the dates with --from and --to.',
    );
  }
  const baselines = results as Predictions[];
  const named = new Map(trials.map(({ model }, i) => [String(model.params.rule), baselines[i]]));
  const card = scorecardOf({ ...labels, values }, named);
  return { panel, folds, card, predictions: (predicted) => ({ ...baselines[0], values: predicted }) };
}

/** The moves that scoring these folds looks at. It needs their dates only. */
export function spanOf({ times, bar }: Pick<Panel, 'times' | 'bar'>, folds: readonly Fold[]): Span {
  return {
    from: formatTime(times[folds[0].start] + bar),
    to: formatTime(times[folds[folds.length - 1].end - 1] + bar),
  };
}
