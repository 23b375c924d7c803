import type { Checkpoint } from '../core/errors.ts';
import { lossesOf } from '../stats/loss.ts';
import { mean } from '../stats/moments.ts';
import type { Random } from '../stats/random.ts';
import { type LabelledExamples, predict } from './examples.ts';
import { type Network, needsOf } from './network.ts';
import { Learner, type Lesson, trainEpochs } from './pack.ts';

/**
 * The most weights in a pack, counted once for each step. Larger packs gain little more, leave the processor's cache,
 * and make tasks so long that threads end up idle.
 */
const PACK_WORK = 1_000_000;
const LARGEST_PACK = 16;

export interface Schedule {
  readonly rate: number;
  readonly dropout: number;
  readonly epochs: number;
  /** How many epochs without a new best on the stopping examples end the training. With 0, all epochs run. */
  readonly patience: number;
  readonly random: Random;
}

export interface Task extends Lesson {
  readonly stopping: LabelledExamples;
}

export interface Trained {
  readonly weights: Float32Array;
  /** The epoch that the weights are from, counted from 1. */
  readonly epoch: number;
}

/** How many networks of this shape train best together: a power of two. */
export function packSize(network: Network): number {
  const fitting = Math.min(LARGEST_PACK, PACK_WORK / (needsOf(network).size * network.steps));
  return 2 ** Math.max(0, Math.floor(Math.log2(fitting)));
}

/** Trains one network for each schedule, on shuffled batches. Each ends with the weights of its best epoch. */
export async function train(task: Task, schedules: readonly Schedule[], checkpoint: Checkpoint): Promise<Trained[]> {
  const trained: Trained[] = [];
  const most = packSize(task.network);
  while (trained.length < schedules.length) {
    const size = Math.min(most, 2 ** Math.floor(Math.log2(schedules.length - trained.length)));
    trained.push(...(await trainPack(task, schedules.slice(trained.length, trained.length + size), checkpoint)));
  }
  return trained;
}

async function trainPack(task: Task, schedules: readonly Schedule[], checkpoint: Checkpoint): Promise<Trained[]> {
  const { network, kind, training, stopping } = task;
  const count = training.starts.length;
  const runs = schedules.map((schedule) => {
    const learner = new Learner(initialWeights(network, schedule.random), count, schedule, schedule.random);
    return { ...schedule, learner, best: { weights: learner.weights, epoch: 0 }, loss: Infinity };
  });
  let active = runs;
  for (let epoch = 0; active.length > 0; ) {
    // Without early stopping there is nothing to do between epochs.
    const stretch = Math.min(...active.map(({ epochs, patience }) => (patience > 0 ? 1 : epochs - epoch)));
    await trainEpochs(
      task,
      active.map(({ learner }) => learner),
      stretch,
      checkpoint,
    );
    epoch += stretch;
    for (const run of active) {
      const { weights } = run.learner;
      if (run.patience > 0) {
        const loss = mean(lossesOf(kind, stopping.outcomes, await predict(network, weights, stopping, kind)));
        if (!(loss < run.loss) && epoch > 1) continue;
        run.loss = loss;
      } else if (epoch < run.epochs) continue;
      run.best = { weights: weights.slice(), epoch };
    }
    active = active.filter(
      ({ epochs, patience, best }) => epoch < epochs && (patience === 0 || epoch - best.epoch < patience),
    );
  }
  return runs.map(({ best }) => best);
}

function initialWeights(network: Network, random: Random): Float32Array {
  const needs = needsOf(network);
  const weights = new Float32Array(needs.size);
  let next = 0;
  for (const { rows, columns, bound } of needs.weights) {
    for (const end = next + rows * columns; next < end; next++) weights[next] = (2 * random.uniform() - 1) * bound;
  }
  return weights;
}
