import { basename } from 'node:path';
import { InputError } from '../core/errors.ts';
import { quote } from '../core/format.ts';
import type { Params } from '../core/types.ts';
import { BUILT_IN, openModel } from '../sentiment/scorers.ts';
import type { Trial } from '../sentiment/trainer.ts';
import { type EvaluatedSet, evaluate } from './sentiment-eval.ts';
import { controlsOf, type SetSummary, summaryOf } from './sentiment-options.ts';
import { planTraining, type TrainOptions } from './sentiment-plan.ts';
import type { Resemblance } from './sentiment-sets.ts';

export type { TrainOptions };

export interface TrainResult {
  /** What `--scorer` takes. */
  readonly scorer: string;
  readonly folder: string;
  readonly model: string;
  readonly sets: readonly SetSummary[];
  /** The sets by how much they are like the posts of `like`. */
  readonly ranking: readonly Resemblance[];
  /** Those that are `seen` were held out, but are no test, since the encoder or the teacher learnt from them. */
  readonly examples: Readonly<Record<'train' | 'validation' | 'test' | 'seen', number>>;
  readonly params: Params;
  readonly trials: readonly Trial[];
  readonly test: EvaluatedSet | null;
}

/** Trains a scorer on labelled files, and tests it on texts that played no part in any choice. */
export async function sentimentTrain(options: TrainOptions): Promise<TrainResult> {
  const { model = 'ngram', name = model, out } = options;
  if (!/^\w[\w-]{0,63}$/.test(name) || BUILT_IN.has(name)) {
    throw new InputError(
      `A model cannot be named ${quote(name)}. Use letters, digits and dashes, or give --out a folder.`,
    );
  }
  const { sets, ranking, train, validation, test, seen, into } = await planTraining({ ...options, model });
  const { folder, winner, trials } = await into(name, out);
  const tested = async (): Promise<EvaluatedSet> =>
    evaluate(
      { name: 'test', examples: test, skipped: 0 },
      new Map([[basename(folder), await openModel(folder)]]),
      controlsOf(options),
    );
  return {
    scorer: out === undefined ? name : folder,
    folder,
    model,
    sets: sets.map(summaryOf),
    ranking,
    examples: { train: train.length, validation: validation.length, test: test.length, seen },
    params: winner,
    trials,
    test: test.length > 0 ? await tested() : null,
  };
}
