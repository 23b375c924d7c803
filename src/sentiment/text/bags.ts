import type { SparseRows } from './sparse.ts';
import { type TermOptions, Terms } from './terms.ts';

/** A row for each text, and a column for each term that any of them holds. Nothing is learnt yet. */
export interface Bags extends SparseRows {
  termAt(column: number): string;
}

/** How often each text holds each term. */
export function bagsOf(texts: readonly string[], options: TermOptions = {}): Bags {
  const terms = new Terms(options);
  const starts = new Int32Array(texts.length + 1);
  let [columns, counts] = [new Int32Array(0), new Int32Array(0)];
  /** Where each column's latest entry ends. */
  let latest = new Int32Array(0);
  let end = 0;
  for (const [row, text] of texts.entries()) {
    const found = terms.in(text);
    columns = withRoom(columns, end + found.length);
    counts = withRoom(counts, end + found.length);
    latest = withRoom(latest, terms.size);
    for (const column of found) {
      if (latest[column] <= starts[row]) {
        columns[end++] = column;
        latest[column] = end;
      }
      counts[latest[column] - 1]++;
    }
    starts[row + 1] = end;
  }
  const values = new Float32Array(counts.subarray(0, end));
  return {
    width: terms.size,
    starts,
    columns: columns.subarray(0, end),
    values,
    termAt: (column) => terms.name(column),
  };
}

function withRoom(array: Int32Array<ArrayBuffer>, length: number): Int32Array<ArrayBuffer> {
  if (length <= array.length) return array;
  const larger = new Int32Array(2 * length);
  larger.set(array);
  return larger;
}
