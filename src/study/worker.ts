// The entry point of a worker thread.
import { workerData } from 'piscina';
import { Interrupted } from '../core/errors.ts';
import type { Panel } from '../data/panel.ts';
import type { Device } from '../nn/engine.ts';
import { useDevice } from '../nn/program.ts';
import { type Evaluation, Evaluator } from './evaluate.ts';
import type { Fold } from './folds.ts';
import { loadParts, type PartList } from './parts.ts';
import type { Trial } from './trial.ts';

export interface WorkerSetup extends PartList {
  readonly panel: Panel;
  readonly folds: readonly Fold[];
  readonly device: Device;
  /** Shared memory. Its first element holds the number of the last round of tasks that has been called off. */
  readonly stop: Int32Array;
}

export interface Task {
  readonly trials: readonly Trial[];
  readonly seed: number;
  readonly round: number;
}

// What a user's module logs must not mix with the result on standard output.
globalThis.console = new console.Console(process.stderr);

const setup: WorkerSetup = workerData;
let evaluator: Evaluator | undefined;

export default async function work({ trials, seed, round }: Task): Promise<Evaluation[]> {
  if (!evaluator) {
    await useDevice(setup.device);
    evaluator = new Evaluator(setup.panel, await loadParts(setup));
  }
  return evaluator.evaluate(trials, setup.folds, seed, () => {
    if (Atomics.load(setup.stop, 0) >= round) throw new Interrupted();
  });
}
