/** Compressed sparse rows: row i has the entries from `starts[i]` up to `starts[i + 1]`. */
export interface SparseRows {
  readonly width: number;
  readonly starts: Int32Array;
  readonly columns: Int32Array;
  readonly values: Float32Array;
}

/** A row's weighted sum. The last weight is the intercept. */
export function marginOf({ starts, columns, values }: SparseRows, row: number, weights: Float64Array): number {
  let total = weights[weights.length - 1];
  for (let entry = starts[row], end = starts[row + 1]; entry < end; entry++)
    total += weights[columns[entry]] * values[entry];
  return total;
}

/** Adds `step` times a row, and its 1 for the intercept, to the weights. */
export function addRow(
  weights: Float64Array,
  { starts, columns, values }: SparseRows,
  row: number,
  step: number,
): void {
  for (let entry = starts[row], end = starts[row + 1]; entry < end; entry++)
    weights[columns[entry]] += step * values[entry];
  weights[weights.length - 1] += step;
}

/** How many rows have each column. */
export function documentCounts({ width, columns }: Pick<SparseRows, 'width' | 'columns'>): Int32Array {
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
