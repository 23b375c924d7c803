import type { Kind } from '../core/types.ts';
import { LOSSES } from '../stats/loss.ts';
import { scoreProgram } from './loaded.ts';
import type { Network } from './network.ts';

// Always this size, padded if need be: the runtime rounds differently by batch shape, and a prediction must not
// depend on how many rows come after it.
const SCORING_BATCH = 64;

/** Windows over a table. Each example is the network's number of consecutive rows. */
export interface Examples {
  /** Row after row, one value for each of the network's features. */
  readonly table: Float32Array;
  /** Each example's first row. */
  readonly starts: Int32Array;
}

export interface LabelledExamples extends Examples {
  readonly outcomes: Float64Array;
}

/** Writes the examples that start at these rows into one model's sequence, as the first of each step's batch. */
export function writeBatch(
  { steps, features }: Network,
  table: Float32Array,
  starts: Int32Array,
  sequence: Float32Array,
): void {
  const columns = sequence.length / features;
  const batch = (columns / steps) | 0;
  const count = starts.length;
  for (let step = 0; step < steps; step++) {
    for (let feature = 0; feature < features; feature++) {
      const from = step * features + feature;
      const to = (feature * columns + step * batch) | 0;
      for (let place = 0; place < count; place++)
        sequence[to + place] = table[Math.imul(starts[place], features) + from];
    }
  }
}

export async function predict(
  network: Network,
  weights: Float32Array,
  { table, starts }: Examples,
  kind: Kind,
): Promise<Float64Array> {
  const program = await scoreProgram(network, SCORING_BATCH);
  const sequence = new Float32Array(network.features * network.steps * SCORING_BATCH);
  const predictions = new Float64Array(starts.length);
  for (let first = 0; first < starts.length; first += SCORING_BATCH) {
    const count = Math.min(SCORING_BATCH, starts.length - first);
    writeBatch(network, table, starts.subarray(first, first + count), sequence);
    const [scores] = await program.run([weights, sequence]);
    for (let i = 0; i < count; i++) predictions[first + i] = LOSSES[kind].predict(scores[i]);
  }
  return predictions;
}
