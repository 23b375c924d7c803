// The entry point of a worker thread.
import { workerData } from 'piscina';
import { Interrupted } from '../core/errors.ts';
import type { Panel } from '../data/panel.ts';
import { type Evaluation, Evaluator } from './evaluate.ts';
import type { Fold } from './folds.ts';
import type { Trial } from './trial.ts';

export interface WorkerSetup {
  readonly panel: Panel;
  readonly folds: readonly Fold[];
  readonly seed: number;
  /** Shared memory. Its first element turns 1 when work should end. */
  readonly stop: Int32Array;
}

const { panel, folds, seed, stop }: WorkerSetup = workerData;
const evaluator = new Evaluator(panel, seed);

function checkpoint(): void {
  if (Atomics.load(stop, 0) === 1) throw new Interrupted();
}

export default function work(trials: readonly Trial[]): Promise<Evaluation[]> {
  return evaluator.evaluate(trials, folds, checkpoint);
}
