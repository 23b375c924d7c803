import type { Labels } from '../core/types.ts';
import { type BarPosts, postsUpTo } from '../data/post-words.ts';

/** What a model is shown: some rows to fit or predict, and the history up to the last of them. */
export interface Rows {
  readonly names: readonly string[];
  /** One value per name for each bar of the history, bar after bar. All are finite. */
  readonly values: Float32Array;
  /** The close of each bar of the history. */
  readonly close: Float64Array;
  /** The bars to fit or predict, ascending. */
  readonly at: Int32Array;
  /** The posts of each bar of the history, where a model reads their words. */
  readonly posts?: BarPosts;
}

/** The outcomes of the rows in `Rows.at`. All are known. */
export type Outcomes = Omit<Labels, 'knownAt'>;

/** The given bars, with the history cut off after the last. */
export function rowsAt({ names, values, close, posts }: Omit<Rows, 'at'>, at: Int32Array): Rows {
  const end = at.length > 0 ? at[at.length - 1] + 1 : 0;
  return {
    names,
    values: values.subarray(0, end * names.length),
    close: close.subarray(0, end),
    at,
    posts: posts && postsUpTo(posts, end),
  };
}

/** One feature at each of the rows. */
export function columnOf({ names, values, at }: Rows, feature: number): Float64Array {
  const column = new Float64Array(at.length);
  for (let i = 0; i < at.length; i++) column[i] = values[at[i] * names.length + feature];
  return column;
}

/** The same rows with only the given features. */
export function keepFeatures(rows: Rows, features: readonly number[]): Rows {
  const width = rows.names.length;
  const values = new Float32Array(rows.close.length * features.length);
  for (let bar = 0, next = 0; bar < rows.close.length; bar++) {
    for (let i = 0; i < features.length; i++) values[next++] = rows.values[bar * width + features[i]];
  }
  return { ...rows, names: features.map((feature) => rows.names[feature]), values };
}
