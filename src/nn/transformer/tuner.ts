import { Random } from '../../stats/random.ts';
import { gradients } from '../gradients.ts';
import { apply, mul, softmax, sub, sum } from '../ops.ts';
import { compile } from '../program.ts';
import { input, type Tensor } from '../tensor.ts';
import { Batch, type Sequence } from './batch.ts';
import { rowSlopes } from './embeddings.ts';
import { describe, type Transformer } from './encoder.ts';
import { windowMasks } from './masks.ts';
import { Optimiser } from './optimiser.ts';

export interface Lesson {
  readonly sequence: Sequence;
  /** Which of the outputs is right. */
  readonly label: number;
  /** Its weight in the loss. */
  readonly weight: number;
}

export interface Tuner {
  readonly state: Optimiser['state'];
  /** One Adam step, counted from 1, on the mean cross-entropy. Gives that loss. */
  step(step: number, lessons: readonly Lesson[], rateOf: (name: string) => number): Promise<number>;
  release(): Promise<void>;
}

/** Trains a transformer's weights in place. Its steps take their lessons from the `course`. */
export async function loadTuner(
  transformer: Transformer,
  course: readonly Lesson[],
  seed: unknown,
  threads: number,
): Promise<Tuner> {
  const { width } = transformer.architecture;
  let random: Random;
  const masks = windowMasks(seed, () => random);
  const { builder, tables, embedded, outputs } = describe(transformer, masks);
  const { variables } = builder;
  // Each row has its lesson's share of the loss under the right output.
  const targets = input(outputs.shape);
  const chances = softmax(outputs, 1);
  const toOutputs = sub(mul(chances, sum(targets, [1])), targets);
  const [toEmbedded, ...toWeights] = gradients(
    outputs,
    [embedded, ...variables.map(({ tensor }) => tensor)],
    toOutputs,
  );
  const results = [chances, sumOfSquares(toWeights), toEmbedded, ...toWeights];
  const program = await compile([...builder.inputs, targets], results, { threads, on: 'cpu' });
  const sequencesOf = (lessons: readonly Lesson[]): Sequence[] => lessons.map(({ sequence }) => sequence);
  const optimiser = new Optimiser(variables, tables, width, sequencesOf(course));

  return {
    state: optimiser.state,
    async step(step, lessons, rateOf) {
      random = new Random(seed, 'step', step);
      const batch = new Batch(sequencesOf(lessons));
      const shares = sharesOf(lessons, outputs.shape[1]);
      const values = [...builder.valuesFor(batch), shares];
      const [given, [denseSquares], embeddedSlopes, ...slopes] = await program.run(values, batch.lengths);
      const dense = new Map(variables.map(({ name }, i) => [name, slopes[i]]));
      const rows = tables.map((table) => rowSlopes(table, batch, embeddedSlopes, width));
      optimiser.update(step, { dense, denseSquares, rows }, rateOf);
      return shares.reduce((loss, share, i) => (share > 0 ? loss - share * Math.log(given[i]) : loss), 0);
    },
    release: program.release,
  };
}

function sharesOf(lessons: readonly Lesson[], outputs: number): Float32Array {
  const shares = new Float32Array(lessons.length * outputs);
  for (const [row, { label, weight }] of lessons.entries()) shares[row * outputs + label] = weight / lessons.length;
  return shares;
}

function sumOfSquares(tensors: readonly Tensor[]): Tensor {
  return apply(
    'Sum',
    tensors.map((tensor) => ({ ...apply('ReduceSumSquare', [tensor], { keepdims: 0 }), shape: [] })),
  );
}
