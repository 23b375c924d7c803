import { Random } from '../../stats/random.ts';
import { adamFactors, adamUpdate } from '../adam.ts';
import { gradients } from '../gradients.ts';
import { apply, mul, softmax, sub, sum } from '../ops.ts';
import { compile } from '../program.ts';
import { input, type Tensor } from '../tensor.ts';
import { Batch, type Sequence } from './batch.ts';
import { rowSlopes } from './embeddings.ts';
import { describe, type Transformer } from './encoder.ts';
import { windowMasks } from './masks.ts';

/** The whole gradient is cut to this length, as in BERT's own fine-tuning. */
const LONGEST_GRADIENT = 1;

export interface Lesson {
  readonly sequence: Sequence;
  /** Which of the outputs is right. */
  readonly label: number;
  /** Its weight in the loss. */
  readonly weight: number;
}

export interface Tuner {
  /** All that training changes, by name: the weights, then both of Adam's sums. */
  readonly state: ReadonlyMap<string, readonly Float32Array[]>;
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
  const { builder, tables, embedded, outputs } = describe(
    transformer,
    windowMasks(seed, () => random),
  );
  const variables = [...builder.variables];
  const targets = input(outputs.shape);
  const chances = softmax(outputs, 1);
  const [toEmbedded, ...toWeights] = gradients(
    outputs,
    [embedded, ...variables.map(([, { tensor }]) => tensor)],
    sub(mul(chances, sum(targets, [1])), targets),
  );
  const results = [chances, sumOfSquares(toWeights), toEmbedded, ...toWeights];
  const program = await compile([...builder.inputs, targets], results, threads);

  const withSums = (values: Float32Array): Float32Array[] => [
    values,
    new Float32Array(values.length),
    new Float32Array(values.length),
  ];
  const state = new Map([
    ...variables.map(([name, { values }]) => [name, withSums(values)] as const),
    ...tables.map(({ name, values }) => [name, withSums(values)] as const),
  ]);
  // Adam leaves a row that never had a gradient as it is, so only those that the course uses are visited.
  const visited = tables.map(
    ({ rowOf }) => new Set(course.flatMap(({ sequence }) => sequence.ids.map((_, step) => rowOf(sequence, step)))),
  );
  const unused = new Float32Array(width);

  return {
    state,
    async step(step, lessons, rateOf) {
      random = new Random(seed, 'step', step);
      const batch = new Batch(lessons.map(({ sequence }) => sequence));
      const wanted = new Float32Array(lessons.length * outputs.shape[1]);
      for (const [row, { label, weight }] of lessons.entries())
        wanted[row * outputs.shape[1] + label] = weight / lessons.length;
      const [given, [squares], embeddedSlopes, ...slopes] = await program.run(
        [...builder.valuesFor(batch), wanted],
        batch.lengths,
      );

      const rows = tables.map((table) => rowSlopes(table, batch, embeddedSlopes, width));
      const length = Math.sqrt(rows.flatMap((table) => [...table.values()]).reduce(addSquares, squares));
      const gain = Math.min(1, LONGEST_GRADIENT / length);
      const stateOf = (name: string): Float32Array[] => state.get(name) as Float32Array[];
      for (const [i, [name]] of variables.entries())
        adamUpdate(stateOf(name), slopes[i], gain, adamFactors(rateOf(name), step));
      for (const [i, { name }] of tables.entries()) {
        const factors = adamFactors(rateOf(name), step);
        for (const row of visited[i]) {
          const parts = stateOf(name).map((values) => values.subarray(row * width, (row + 1) * width));
          adamUpdate(parts, rows[i].get(row) ?? unused, gain, factors);
        }
      }
      return wanted.reduce((loss, share, i) => (share > 0 ? loss - share * Math.log(given[i]) : loss), 0);
    },
    release: program.release,
  };
}

function sumOfSquares(tensors: readonly Tensor[]): Tensor {
  return apply(
    'Sum',
    tensors.map((tensor) => ({ ...apply('ReduceSumSquare', [tensor], { keepdims: 0 }), shape: [] })),
  );
}

function addSquares(total: number, values: Float32Array): number {
  let squares = total;
  for (let i = 0; i < values.length; i++) squares += values[i] * values[i];
  return squares;
}
