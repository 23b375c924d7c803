// Sorting and grouping rows in linear time, which a long table of millions of rows needs.
import { range } from '../../core/arrays.ts';

/** A number under `count` for each row, equal where rows belong together. */
export interface Groups {
  readonly ids: Int32Array;
  readonly count: number;
}

/** Groups rows by their entry in `values`, numbered in rising order. `entries` gives each row's index there. */
export function ranked(values: Float64Array, entries: Int32Array): Groups {
  const ranks = new Int32Array(values.length);
  const order = range(0, values.length);
  if (values.some((value, i) => value < values[i - 1])) order.sort((a, b) => values[a] - values[b]);
  let last = -1;
  for (let i = 0; i < order.length; i++) ranks[order[i]] = values[order[i]] === values[order[i - 1]] ? last : ++last;
  return { ids: entries.map((entry) => ranks[entry]), count: last + 1 };
}

/** The rows by one grouping, then by another, then as they stand. */
export function sortedBy(first: Groups, second: Groups): Int32Array {
  return [second, first].reduce(
    (rows, { ids, count }) => {
      const next = new Int32Array(count + 1);
      for (const id of ids) next[id + 1]++;
      for (let id = 1; id < count; id++) next[id] += next[id - 1];
      const sorted = new Int32Array(rows.length);
      for (const row of rows) sorted[next[ids[row]]++] = row;
      return sorted;
    },
    range(0, first.ids.length),
  );
}

/** Each group of `outer` divided by `inner`, in the same order. */
export function split(outer: Groups, inner: Groups): Groups {
  const ids = new Int32Array(outer.ids.length);
  let count = 0;
  let previous = -1;
  for (const row of sortedBy(outer, inner)) {
    if (previous < 0 || outer.ids[row] !== outer.ids[previous] || inner.ids[row] !== inner.ids[previous]) count++;
    ids[row] = count - 1;
    previous = row;
  }
  return { ids, count };
}
