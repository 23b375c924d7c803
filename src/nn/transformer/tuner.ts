import { Random } from '../../stats/random.ts';
import { gradients } from '../gradients.ts';
import { apply, mul, softmax, sub, sum } from '../ops.ts';
import { compile } from '../program.ts';
import { input, type Tensor } from '../tensor.ts';
import { Batch, type Question } from './batch.ts';
import { rowSlopes } from './embeddings.ts';
import { describe, type Transformer } from './encoder.ts';
import { windowMasks } from './masks.ts';
import { Optimiser } from './optimiser.ts';

export interface Lesson {
  readonly question: Question;
  /** For each output, its weight in the loss. A plain label has a weight under one output only. */
  readonly target: readonly number[];
}

export interface Tuner {
  readonly state: Optimiser['state'];
  /** One Adam step, counted from 1, on the sum of the cross-entropies. Gives that loss. */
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
  const questionsOf = (lessons: readonly Lesson[]): Question[] => lessons.map(({ question }) => question);
  const optimiser = new Optimiser(variables, tables, width, questionsOf(course));

  return {
    state: optimiser.state,
    async step(step, lessons, rateOf) {
      random = new Random(seed, 'step', step);
      const batch = new Batch(questionsOf(lessons));
      const shares = sharesOf(lessons, batch, outputs.shape[1]);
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

function sharesOf(lessons: readonly Lesson[], { questions, places }: Batch, outputs: number): Float32Array {
  const shares = new Float32Array(questions.length * outputs);
  for (const [i, { target }] of lessons.entries())
    for (const [output, weight] of target.entries()) shares[places[i] * outputs + output] += weight;
  return shares;
}

function sumOfSquares(tensors: readonly Tensor[]): Tensor {
  return apply(
    'Sum',
    tensors.map((tensor) => ({ ...apply('ReduceSumSquare', [tensor], { keepdims: 0 }), shape: [] })),
  );
}
