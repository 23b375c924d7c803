import type { Checkpoint } from '../../core/errors.ts';
import type { Rows } from '../../features/rows.ts';
import { Random } from '../../stats/random.ts';
import type { Evaluator } from '../evaluate.ts';
import type { Fold } from '../folds.ts';
import type { Trial } from '../trial.ts';

/** In each fold, the best so many. */
const MOST_FEATURES = 50;

export interface Shuffled {
  readonly predictions: Float64Array;
  /** Every feature that some fold gave the model. */
  readonly used: readonly string[];
  /** The predictions of the same fits, with one feature's values taken from other dates. */
  readonly without: ReadonlyMap<string, Float64Array>;
}

export async function withEachShuffled(
  evaluator: Evaluator,
  trial: Trial,
  folds: readonly Fold[],
  seed: number,
  checkpoint: Checkpoint,
): Promise<Shuffled> {
  const predictions = new Float64Array(folds[folds.length - 1].end - folds[0].start);
  const used = new Set<string>();
  const without = new Map<string, Float64Array>();
  const random = new Random(seed, 'shuffle');
  for await (const { model, states, scoring, offset } of evaluator.fits([trial], folds, seed, checkpoint)) {
    predictions.set(await model.predict(states[0], scoring), offset);
    for (const name of scoring.names) used.add(name);
    for (const [feature, name] of scoring.names.slice(0, MOST_FEATURES).entries()) {
      checkpoint();
      const own = without.get(name) ?? new Float64Array(predictions.length).fill(NaN);
      own.set(await model.predict(states[0], rotated(scoring, feature, random)), offset);
      without.set(name, own);
    }
  }
  // A fold that did not use a feature forecasts the same without it.
  for (const own of without.values())
    for (let row = 0; row < own.length; row++) if (Number.isNaN(own[row])) own[row] = predictions[row];
  return { predictions, used: [...used], without };
}

/** Moves a feature by a quarter to a half of the history. Unlike a shuffle of single rows, that keeps its windows real. */
function rotated(rows: Rows, feature: number, random: Random): Rows {
  const [width, bars] = [rows.names.length, rows.close.length];
  const shift = Math.floor((bars * (1 + random.uniform())) / 4);
  const values = rows.values.slice();
  for (let bar = 0; bar < bars; bar++)
    values[bar * width + feature] = rows.values[((bar + bars - shift) % bars) * width + feature];
  return { ...rows, values };
}
