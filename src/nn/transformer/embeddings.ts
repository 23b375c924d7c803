// Embeddings are looked up outside the graph: a batch touches a few hundred of their tens of thousands of rows.
import type { Batch, Sequence } from './batch.ts';
import type { Weights } from './builder.ts';
import type { Architecture } from './families.ts';

export interface Table {
  readonly name: string;
  readonly values: Float32Array;
  rowOf(sequence: Sequence, step: number): number;
}

export function embeddingTables(
  { width, vocabulary, positions, firstPosition, types }: Architecture,
  weights: Weights,
): Table[] {
  const table = (kind: string, rows: number, rowOf: Table['rowOf']): Table[] => {
    const name = `embeddings.${kind}_embeddings.weight`;
    return rows > 0 ? [{ name, values: weights(name, [rows, width]), rowOf }] : [];
  };
  return [
    ...table('word', vocabulary, ({ ids }, step) => ids[step]),
    ...table('position', positions, (_, step) => firstPosition + step),
    ...table('token_type', types, ({ second }, step) => (step < second || types === 1 ? 0 : 1)),
  ];
}

/** For each token, the sum of its rows in all tables. */
export function embed(tables: readonly Table[], batch: Batch, width: number): Float32Array {
  const sums = new Float32Array(batch.tokens * width);
  for (const { values, rowOf } of tables) {
    for (const [token, row] of batch.perToken(rowOf).entries()) addRow(sums, token, values, row, width);
  }
  return sums;
}

/** The gradient of each row of a table that the batch used, from the gradient of those sums. */
export function rowSlopes(
  { rowOf }: Table,
  batch: Batch,
  slopes: Float32Array,
  width: number,
): Map<number, Float32Array> {
  const rows = new Map<number, Float32Array>();
  for (const [token, row] of batch.perToken(rowOf).entries()) {
    const total = rows.get(row) ?? new Float32Array(width);
    addRow(total, 0, slopes, token, width);
    rows.set(row, total);
  }
  return rows;
}

function addRow(target: Float32Array, targetRow: number, source: Float32Array, sourceRow: number, width: number): void {
  const [to, from] = [(targetRow * width) | 0, (sourceRow * width) | 0];
  for (let i = 0; i < width; i++) target[to + i] += source[from + i];
}
