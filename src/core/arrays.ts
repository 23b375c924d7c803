/** The indices from `start` up to, not including, `end`. */
export function range(start: number, end: number): Int32Array {
  const indices = new Int32Array(Math.max(0, end - start));
  for (let i = 0; i < indices.length; i++) indices[i] = start + i;
  return indices;
}

/** The values at the given indices. */
export function pick(values: ArrayLike<number>, indices: ArrayLike<number>): Float64Array {
  const picked = new Float64Array(indices.length);
  for (let i = 0; i < picked.length; i++) picked[i] = values[indices[i]];
  return picked;
}

/** The arrays, one after another. */
export function joined(parts: readonly ArrayLike<number>[]): Float64Array {
  const whole = new Float64Array(parts.reduce((length, part) => length + part.length, 0));
  let end = 0;
  for (const part of parts) {
    whole.set(part, end);
    end += part.length;
  }
  return whole;
}

/** The first item with the lowest score. */
export function minBy<T>(items: readonly T[], score: (item: T) => number): T {
  return items.reduce((best, item) => (score(item) < score(best) ? item : best));
}

/** Items with equal keys, in order of first appearance. */
export function groupBy<T>(items: Iterable<T>, key: (item: T) => string): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const name = key(item);
    const group = groups.get(name);
    if (group) group.push(item);
    else groups.set(name, [item]);
  }
  return [...groups.values()];
}

/** A table with the same keys and other values. */
export function mapValues<K extends string, A, B>(table: Record<K, A>, to: (value: A, key: K) => B): Record<K, B> {
  const entries = Object.entries(table) as [K, A][];
  return Object.fromEntries(entries.map(([key, value]) => [key, to(value, key)])) as Record<K, B>;
}

/** The first index of a sorted array that holds `value` or more; its length if there is none. */
export function indexFrom(sorted: ArrayLike<number>, value: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** As `filter`, which on typed arrays is several times slower and needs far more memory. */
export function keep(indices: Int32Array, test: (index: number, position: number) => boolean): Int32Array {
  const kept = new Int32Array(indices.length);
  let count = 0;
  for (let i = 0; i < indices.length; i++) if (test(indices[i], i)) kept[count++] = indices[i];
  return kept.subarray(0, count);
}

/** As `map`, which on typed arrays is several times slower. */
export function mapped(values: ArrayLike<number>, to: (value: number, index: number) => number): Float64Array {
  const results = new Float64Array(values.length);
  for (let i = 0; i < results.length; i++) results[i] = to(values[i], i);
  return results;
}

/** The indices of the values that are not NaN. */
export function presentIn(values: Float64Array): Int32Array {
  const indices = new Int32Array(values.length);
  let count = 0;
  for (let i = 0; i < values.length; i++) if (!Number.isNaN(values[i])) indices[count++] = i;
  return indices.subarray(0, count);
}

/** Adds an item to a set, and says whether it was not there before. */
export function isNew<T>(seen: Set<T>, item: T): boolean {
  return !seen.has(item) && Boolean(seen.add(item));
}

/** One item stands for a list of one. */
export type Several<Item> = Item | readonly Item[];

export const listOf = <Item>(items: Several<Item> | undefined): Item[] => [items ?? []].flat() as Item[];
