import { range } from '../core/arrays.ts';
import type { Checkpoint } from '../core/errors.ts';
import type { Kind } from '../core/types.ts';
import { sum } from '../stats/moments.ts';
import type { Random } from '../stats/random.ts';
import { adamFactors } from './adam.ts';
import { type LabelledExamples, writeBatch } from './examples.ts';
import { trainingProgram } from './loaded.ts';
import { type Network, needsOf } from './network.ts';

// One run of the runtime makes many steps, because fetching the weights costs as much as a step. These bound the
// values that it is fed, and its multiplications, which are what Ctrl-C has to wait for.
const VALUES_PER_RUN = 1e6;
const WORK_PER_RUN = 5e9;

export interface Lesson {
  readonly network: Network;
  readonly kind: Kind;
  readonly batch: number;
  readonly training: LabelledExamples;
}

/** One network in training. All of its state is its own, so it learns the same in any pack. */
export class Learner {
  /** The weights, then both of Adam's sums. */
  state: Float32Array;
  steps = 0;
  readonly rate: number;
  readonly random: Random;
  /** The order of the examples in this epoch. */
  readonly order: Int32Array;
  /** A mask's value for each random byte. What is kept is scaled up, so that predicting needs no mask. */
  readonly #maskValues = new Float32Array(256);

  constructor(
    weights: Float32Array,
    examples: number,
    { rate, dropout }: { rate: number; dropout: number },
    random: Random,
  ) {
    this.state = new Float32Array(3 * weights.length);
    this.state.set(weights);
    this.rate = rate;
    this.random = random;
    this.order = range(0, examples);
    const dropped = Math.round(256 * dropout);
    this.#maskValues.fill(256 / (256 - dropped), dropped);
  }

  get weights(): Float32Array {
    return this.state.subarray(0, this.state.length / 3);
  }

  drawMask(mask: Float32Array): void {
    const values = this.#maskValues;
    // A typed array ignores the writes past its end.
    for (let i = 0; i < mask.length; i += 4) {
      const bits = this.random.bits();
      mask[i] = values[bits & 255];
      mask[i + 1] = values[(bits >> 8) & 255];
      mask[i + 2] = values[(bits >> 16) & 255];
      mask[i + 3] = values[bits >>> 24];
    }
  }
}

let scratch = new Float32Array(0);

/**
 * Takes each learner through its examples, freshly shuffled, `epochs` times. They share one graph, with room for a power of two, and so the
 * runtime's cost per operation.
 */
export async function trainEpochs(
  lesson: Lesson,
  learners: readonly Learner[],
  epochs: number,
  checkpoint: Checkpoint,
): Promise<void> {
  const { network, batch, kind, training } = lesson;
  const models = 2 ** Math.ceil(Math.log2(learners.length));
  const program = await trainingProgram(network, models, batch, kind);
  const { size, masks } = needsOf(network);
  const sizes = [
    1,
    1,
    network.features * network.steps * batch,
    batch,
    batch,
    ...masks.map(([rows, steps]) => rows * steps * batch),
  ];
  const perStep = models * sum(sizes);
  const work = models * size * network.steps * batch;
  const stride = Math.max(1, Math.floor(Math.min(VALUES_PER_RUN / perStep, WORK_PER_RUN / work)));
  const batches = Math.ceil(training.starts.length / batch);

  let states = learners[0].state;
  if (models > 1) {
    states = new Float32Array(models * 3 * size);
    for (const [lane, { state }] of learners.entries()) states.set(state, lane * 3 * size);
  }
  for (let first = 0; first < epochs * batches; first += stride) {
    checkpoint();
    const steps = Math.min(stride, epochs * batches - first);
    const feeds = carve(sizes.map((each) => steps * models * each));
    for (let step = 0; step < steps; step++) {
      for (const [lane, learner] of learners.entries()) {
        const at = step * models + lane;
        writeStep(
          lesson,
          learner,
          ((first + step) % batches) * batch,
          feeds.map((all, i) => all.subarray(at * sizes[i], (at + 1) * sizes[i])),
        );
      }
    }
    [states] = await program.run([states, ...feeds]);
  }
  for (const [lane, learner] of learners.entries())
    learner.state = states.subarray(lane * 3 * size, (lane + 1) * 3 * size);
}

/** Zeroed arrays from memory that is used again, since fresh pages cost more than filling them. */
function carve(lengths: readonly number[]): Float32Array[] {
  const total = sum(lengths);
  scratch = scratch.length < total ? new Float32Array(total) : scratch.fill(0, 0, total);
  let end = 0;
  return lengths.map((length) => {
    end += length;
    return scratch.subarray(end - length, end);
  });
}

function writeStep(
  { network, batch, training }: Lesson,
  learner: Learner,
  start: number,
  feeds: readonly Float32Array[],
): void {
  const [stepSize, epsilon, sequence, outcomes, shares, ...masks] = feeds;
  if (start === 0) learner.random.shuffle(learner.order);
  [stepSize[0], epsilon[0]] = adamFactors(learner.rate, ++learner.steps);
  // A short batch keeps the graph's shape, and its spare places count for nothing.
  const count = Math.min(batch, training.starts.length - start);
  const starts = new Int32Array(count);
  for (let place = 0; place < count; place++) {
    const example = learner.order[start + place];
    starts[place] = training.starts[example];
    outcomes[place] = training.outcomes[example];
    shares[place] = 1 / count;
  }
  writeBatch(network, training.table, starts, sequence);
  for (const mask of masks) learner.drawMask(mask);
}
