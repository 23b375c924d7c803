import { groupBy } from '../../core/arrays.ts';
import { compile } from '../program.ts';
import { Batch, bySequence, type Question } from './batch.ts';
import type { Precision } from './builder.ts';
import { describe, type Transformer } from './encoder.ts';

/** Enough to keep the products efficient, and few enough that activations stay in the processor's cache. */
const BATCH_TOKENS = 512;

export interface Predictor {
  /** Each question's outputs. `onBatch` hears how many are done, and may throw to stop. */
  predict(questions: readonly Question[], onBatch?: (done: number) => void): Promise<Float32Array[]>;
  release(): Promise<void>;
}

export async function loadPredictor(
  transformer: Transformer,
  precision: Precision,
  threads: number,
): Promise<Predictor> {
  const { builder, outputs } = describe(transformer, precision);
  const program = await compile(builder.inputs, [outputs], { threads, on: 'cpu' });
  const width = outputs.shape[1];
  return {
    async predict(questions, onBatch) {
      const results = Array<Float32Array>(questions.length);
      let done = 0;
      for (const members of batchesOf(questions)) {
        const batch = new Batch(members.map((i) => questions[i]));
        const [values] = await program.run(builder.valuesFor(batch), batch.lengths);
        for (const [i, row] of batch.places.entries())
          results[members[i]] = values.subarray(row * width, (row + 1) * width);
        done += members.length;
        onBatch?.(done);
      }
      return results;
    },
    release: program.release,
  };
}

/** Only sequences of one length share a batch. Without padding, each is computed to the last bit as it is alone. */
function* batchesOf(questions: readonly Question[]): Generator<number[]> {
  const lengthOf = ([first]: readonly number[]): number => questions[first].ids.length;
  for (const group of groupBy(bySequence(questions), (sequence) => String(lengthOf(sequence)))) {
    const batches = Math.ceil((group.length * lengthOf(group[0])) / BATCH_TOKENS);
    const size = Math.ceil(group.length / batches);
    for (let first = 0; first < group.length; first += size) yield group.slice(first, first + size).flat();
  }
}
