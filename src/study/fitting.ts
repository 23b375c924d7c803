// What a study's threads do.
import type { Checkpoint } from '../core/errors.ts';
import type { Panel } from '../data/panel.ts';
import type { Device } from '../nn/engine.ts';
import { useDevice } from '../nn/program.ts';
import { type Evaluation, Evaluator, type Failure, failureOf } from './evaluate.ts';
import type { Fold } from './folds.ts';
import { loadParts, type PartList } from './parts.ts';
import { type Shuffled, withEachShuffled } from './probes/shuffle.ts';
import type { Trial } from './trial.ts';

/** What trials are walked over. */
export interface Ground {
  readonly panel: Panel;
  readonly folds: readonly Fold[];
}

export interface FittingSetup extends PartList, Ground {
  readonly device: Device;
}

interface Job {
  readonly trials: readonly Trial[];
  readonly seed: number;
  /** In place of the setup's. */
  readonly ground?: Ground;
}

interface Shuffling {
  readonly trial: Trial;
  readonly folds: readonly Fold[];
  readonly seed: number;
}

export type FittingJobs = {
  evaluate(job: Job, checkpoint: Checkpoint): Promise<Evaluation[]>;
  prepare(job: { trial: Trial; fold: Fold }, checkpoint: Checkpoint): Promise<void>;
  shuffle(job: Shuffling, checkpoint: Checkpoint): Promise<Shuffled[] | Failure>;
};

export default async function fitting(setup: FittingSetup, partsOf = loadParts): Promise<FittingJobs> {
  await useDevice(setup.device);
  const usual = new Evaluator(setup.panel, await partsOf(setup));
  return {
    async evaluate({ trials, seed, ground }, checkpoint) {
      // A user's modules are loaded afresh for other data, so that they remember nothing of the real.
      const evaluator = ground ? new Evaluator(ground.panel, await partsOf(setup)) : usual;
      return evaluator.evaluate(trials, (ground ?? setup).folds, seed, checkpoint);
    },
    prepare: async ({ trial, fold }, checkpoint) => usual.prepare(trial, fold, checkpoint),
    async shuffle({ trial, folds, seed }, checkpoint) {
      const shuffled: Shuffled[] = [];
      try {
        for (const fold of folds) shuffled.push(await withEachShuffled(usual, trial, fold, seed, checkpoint));
        return shuffled;
      } catch (error) {
        return failureOf(error);
      }
    },
  };
}
