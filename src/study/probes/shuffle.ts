import { joined } from '../../core/arrays.ts';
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
  fold: Fold,
  seed: number,
  checkpoint: Checkpoint,
): Promise<Shuffled> {
  const { model, states, scoring } = await evaluator.fit([trial], fold, seed, checkpoint);
  const predictions = await model.predict(states[0], scoring);
  const without = new Map<string, Float64Array>();
  const random = new Random(seed, 'shuffle', fold.start);
  for (const [feature, name] of scoring.names.slice(0, MOST_FEATURES).entries()) {
    checkpoint();
    without.set(name, await model.predict(states[0], rotated(scoring, feature, random)));
  }
  return { predictions, used: scoring.names, without };
}

/** Folds that follow one another, as one. A fold that did not use a feature forecasts the same without it. */
export function joinShuffled(folds: readonly Shuffled[]): Shuffled {
  const shuffled = new Set(folds.flatMap(({ without }) => [...without.keys()]));
  const along = (name: string): Float64Array => joined(folds.map((fold) => fold.without.get(name) ?? fold.predictions));
  return {
    predictions: joined(folds.map(({ predictions }) => predictions)),
    used: [...new Set(folds.flatMap(({ used }) => used))],
    without: new Map([...shuffled].map((name) => [name, along(name)])),
  };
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
