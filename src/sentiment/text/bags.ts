import { type TermOptions, Terms } from './terms.ts';

/** Compressed sparse rows: row i has the entries from `starts[i]` up to `starts[i + 1]`. */
export interface SparseRows {
  readonly width: number;
  readonly starts: Int32Array;
  readonly columns: Int32Array;
  readonly values: Float32Array;
}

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

/** How many rows have each column. */
export function documentCounts({ width, columns }: SparseRows): Int32Array {
  const counts = new Int32Array(width);
  for (let entry = 0; entry < columns.length; entry++) counts[columns[entry]]++;
  return counts;
}

/** A copy in which column j has moved to `places[j]`, or is gone if that is -1. */
export function withColumns(rows: SparseRows, places: Int32Array, width: number): SparseRows {
  const starts = new Int32Array(rows.starts.length);
  const columns = new Int32Array(rows.columns.length);
  const values = new Float32Array(rows.values.length);
  let end = 0;
  for (let row = 1, entry = 0; row < starts.length; row++) {
    for (; entry < rows.starts[row]; entry++) {
      if (places[rows.columns[entry]] < 0) continue;
      columns[end] = places[rows.columns[entry]];
      values[end++] = rows.values[entry];
    }
    starts[row] = end;
  }
  return { width, starts, columns: columns.subarray(0, end), values: values.subarray(0, end) };
}
