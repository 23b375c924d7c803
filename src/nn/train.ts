import { range } from '../core/arrays.ts';
import type { Checkpoint } from '../core/errors.ts';
import type { Kind } from '../core/types.ts';
import { LOSSES, lossesOf } from '../stats/loss.ts';
import { mean } from '../stats/moments.ts';
import type { Random } from '../stats/random.ts';
import { Adam } from './adam.ts';
import { type Network, weightSpecs } from './layers.ts';
import { gradientProgram, scoreProgram } from './loaded.ts';
import { sizeOf } from './tensor.ts';

// Always this size, padded if need be: the runtime rounds differently by batch shape, and a prediction must not
// depend on how many rows come after it.
const SCORING_BATCH = 64;

export interface Examples {
  readonly count: number;
  /** Writes one example into a batch, from `offset` on. */
  write(example: number, batch: Float32Array, offset: number): void;
}

export interface LabelledExamples extends Examples {
  readonly outcomes: Float64Array;
}

export interface Schedule {
  readonly kind: Kind;
  readonly rate: number;
  readonly dropout: number;
  readonly batch: number;
  readonly epochs: number;
  /** How many epochs without a new best on the stopping examples end the training. */
  readonly patience: number;
}

export interface Trained {
  readonly weights: Float32Array;
  /** The epoch that the weights are from, counted from 1. */
  readonly epoch: number;
}

export function initialWeights(network: Network, random: Random): Float32Array {
  const draws = weightSpecs(network).flatMap(({ shape, bound }) =>
    Array.from({ length: sizeOf(shape) }, () => (2 * random.uniform() - 1) * bound),
  );
  return Float32Array.from(draws);
}

/** A function that makes one Adam step on `weights`, in place, from the chosen examples. */
export async function optimiser(
  network: Network,
  weights: Float32Array,
  examples: LabelledExamples,
  schedule: Schedule,
  random: Random,
): Promise<(chosen: Int32Array) => Promise<void>> {
  const program = await gradientProgram(network, schedule.batch, schedule.kind);
  const adam = new Adam(weights.length, schedule.rate);
  const size = sizeOf(network.example);
  const batch = new Float32Array(schedule.batch * size);
  const outcomes = new Float32Array(schedule.batch);
  const shares = new Float32Array(schedule.batch);
  const masks = program.maskSizes.map((length) => new Float32Array(length));
  return async (chosen) => {
    for (let i = 0; i < chosen.length; i++) {
      examples.write(chosen[i], batch, i * size);
      outcomes[i] = examples.outcomes[chosen[i]];
    }
    // A short batch keeps the graph's shape, and its spare places count for nothing.
    shares.fill(0).fill(1 / chosen.length, 0, chosen.length);
    for (const mask of masks) drawMask(mask, schedule.dropout, random);
    const [gradient] = await program.run([weights, batch, outcomes, shares, ...masks]);
    adam.step(weights, gradient);
  };
}

/** Trains on shuffled batches, and returns the weights of the epoch that did best on `stopping`. */
export async function train(
  network: Network,
  training: LabelledExamples,
  stopping: LabelledExamples,
  schedule: Schedule,
  random: Random,
  checkpoint: Checkpoint,
): Promise<Trained> {
  const weights = initialWeights(network, random);
  const step = await optimiser(network, weights, training, schedule, random);
  const order = range(0, training.count);
  let best = { weights, epoch: 0, loss: Infinity };
  for (let epoch = 1; epoch <= schedule.epochs && epoch - best.epoch <= schedule.patience; epoch++) {
    random.shuffle(order);
    for (let start = 0; start < order.length; start += schedule.batch) {
      checkpoint();
      await step(order.subarray(start, start + schedule.batch));
    }
    const predictions = await predict(network, weights, stopping, schedule.kind);
    const loss = mean(lossesOf(schedule.kind, stopping.outcomes, predictions));
    if (loss < best.loss) best = { weights: weights.slice(), epoch, loss };
  }
  if (best.epoch === 0) throw new Error('Training diverged: the loss is not a number.');
  return { weights: best.weights, epoch: best.epoch };
}

export async function predict(
  network: Network,
  weights: Float32Array,
  examples: Examples,
  kind: Kind,
): Promise<Float64Array> {
  const program = await scoreProgram(network, SCORING_BATCH);
  const size = sizeOf(network.example);
  const batch = new Float32Array(SCORING_BATCH * size);
  const predictions = new Float64Array(examples.count);
  for (let start = 0; start < examples.count; start += SCORING_BATCH) {
    const count = Math.min(SCORING_BATCH, examples.count - start);
    for (let i = 0; i < count; i++) examples.write(start + i, batch, i * size);
    const [scores] = await program.run([weights, batch]);
    for (let i = 0; i < count; i++) predictions[start + i] = LOSSES[kind].predict(scores[i]);
  }
  return predictions;
}

/** Inverted dropout: what is kept is scaled up, so that predicting needs no mask. */
export function drawMask(mask: Float32Array, rate: number, random: Random): void {
  const kept = 1 / (1 - rate);
  for (let i = 0; i < mask.length; i++) mask[i] = random.uniform() < rate ? 0 : kept;
}
