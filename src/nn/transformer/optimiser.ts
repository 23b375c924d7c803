import { adamFactors, adamUpdate } from '../adam.ts';
import type { Sequence } from './batch.ts';
import type { Table } from './embeddings.ts';

/** The whole gradient is cut to this length, as in BERT's own fine-tuning. */
const LONGEST_GRADIENT = 1;

export interface Gradient {
  /** By the weight's name. */
  readonly dense: ReadonlyMap<string, Float32Array>;
  /** The sum of the squares of all those. */
  readonly denseSquares: number;
  /** For each table, the rows that have a gradient. */
  readonly rows: readonly ReadonlyMap<number, Float32Array>[];
}

/** Adam with clipping, in place. */
export class Optimiser {
  /** All that training changes, by name: the weights, then both of Adam's sums. */
  readonly state: ReadonlyMap<string, readonly Float32Array[]>;
  readonly #tables: readonly { readonly name: string; readonly used: ReadonlySet<number> }[];
  readonly #zeros: Float32Array;

  /** Adam leaves a row that never had a gradient as it is, so only the rows that `sequences` use are visited. */
  constructor(
    dense: readonly Pick<Table, 'name' | 'values'>[],
    tables: readonly Table[],
    width: number,
    sequences: readonly Sequence[],
  ) {
    const sumsFor = ({ length }: Float32Array): Float32Array[] => [new Float32Array(length), new Float32Array(length)];
    this.state = new Map([...dense, ...tables].map(({ name, values }) => [name, [values, ...sumsFor(values)]]));
    this.#tables = tables.map(({ name, rowOf }) => {
      const used = new Set<number>();
      for (const sequence of sequences) for (const step of sequence.ids.keys()) used.add(rowOf(sequence, step));
      return { name, used };
    });
    this.#zeros = new Float32Array(width);
  }

  update(step: number, { dense, denseSquares, rows }: Gradient, rateOf: (name: string) => number): void {
    const squares = rows.flatMap((table) => [...table.values()]).reduce(addSquares, denseSquares);
    const gain = Math.min(1, LONGEST_GRADIENT / Math.sqrt(squares));
    const stateOf = (name: string): readonly Float32Array[] => this.state.get(name) ?? [];
    for (const [name, slopes] of dense) adamUpdate(stateOf(name), slopes, gain, adamFactors(rateOf(name), step));

    const width = this.#zeros.length;
    for (const [i, { name, used }] of this.#tables.entries()) {
      const factors = adamFactors(rateOf(name), step);
      for (const row of used) {
        const parts = stateOf(name).map((values) => values.subarray(row * width, (row + 1) * width));
        adamUpdate(parts, rows[i].get(row) ?? this.#zeros, gain, factors);
      }
    }
  }
}

function addSquares(total: number, values: Float32Array): number {
  let squares = total;
  for (let i = 0; i < values.length; i++) squares += values[i] * values[i];
  return squares;
}
