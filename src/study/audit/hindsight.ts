// The baselines for an audited file. It may come with no history to fit them on, so they are fitted on its own dates.
// That also keeps a constant forecast from beating them.

import { pick, presentIn } from '../../core/arrays.ts';
import { InputError } from '../../core/errors.ts';
import type { Bars, Predictions } from '../../core/types.ts';
import { againstChance } from '../../evidence/clark-west.ts';
import { type Scorecard, scorecardOf } from '../../evidence/scorecard.ts';
import type { Scores } from '../../evidence/scores.ts';
import { holdoutScores } from '../../evidence/significance.ts';
import { labelsOf, type Target } from '../../features/labels.ts';
import { baseline } from '../../models/baseline.ts';
import { lossesOf } from '../../stats/loss.ts';
import { sum } from '../../stats/moments.ts';
import { Random } from '../../stats/random.ts';

/** The log loss that one more parameter saves by chance, one time in twenty: half of chi-squared's 3.84. */
const BY_CHANCE = 1.92;

const SPARSE = 0.9;

export function medianStep(rows: Int32Array): number {
  const steps = rows.subarray(1).map((row, i) => row - rows[i]);
  return steps.sort()[steps.length >> 1];
}

/** The predictions are for the bars from `start` on. */
export async function hindsightCard(
  bars: Bars,
  start: number,
  predictions: Predictions,
  target: Target,
  bare: boolean,
): Promise<Scorecard> {
  const { kind, horizon } = predictions;
  const end = start + predictions.times.length;
  const values = labelsOf(bars, target)
    .values.subarray(start, end)
    .map((outcome, row) => (Number.isNaN(predictions.values[row]) ? NaN : outcome));
  const scored = presentIn(values);
  if (scored.length < 2)
    throw new InputError(
      `Under two calls have a price ${horizon} bars later, and so an outcome. Check --horizon, or give prices that reach further.`,
    );
  const calls = pick(predictions.values, scored);
  if (bare && calls.every((call) => call === calls[0]) && scored.length * horizon < SPARSE * values.length) {
    throw new InputError(
      `Every row calls "${calls[0] > 0 ? 'up' : 'down'}", and most dates have none, so there is nothing to set the calls against. Add the other dates, with the opposite call.`,
    );
  }
  const outcomes = { kind, horizon, values: pick(values, scored) };
  const rows = { names: [], values: new Float32Array(0), close: bars.close, at: scored.map((row) => start + row) };
  const fitted = async (rule: 'majority' | 'last-move' | 'drift') => {
    const [state] = await baseline.fit(rows, outcomes, [{ params: { rule }, random: new Random() }], () => {});
    const own = await baseline.predict(state, rows);
    const all = values.slice();
    for (const [i, row] of scored.entries()) all[row] = own[i];
    return { rule, predictions: { ...predictions, values: all }, loss: sum(lossesOf(kind, outcomes.values, own)) };
  };
  const [constant, following] = [await fitted(kind === 'return' ? 'drift' : 'majority'), await fitted('last-move')];
  // Calls that are further apart than a bar overlap less.
  const overlap = Math.ceil(horizon / medianStep(scored));
  const best = kind === 'probability' && following.loss < constant.loss - overlap * BY_CHANCE ? following : constant;
  return scorecardOf(
    { kind, horizon: overlap, values, bare },
    bars.close.subarray(start, end),
    new Map([[best.rule, best.predictions]]),
  );
}

/**
 * Any random walk turns back toward its own mean of hindsight, which flatters a forecast that fades the trend. So the
 * forecast must also beat pure chance.
 */
export function hindsightScores(card: Scorecard, values: Float64Array, trials: number): Scores {
  const scores = holdoutScores(card, values, trials, 'audit');
  return { ...scores, pValue: Math.min(1, Math.max(scores.pValue, trials * againstChance(card, values))) };
}
