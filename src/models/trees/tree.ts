/** A binary tree as parallel arrays over its splits. A child below 0 is the leaf `~child`. */
export interface Tree {
  readonly features: number[];
  /** A value at or under the threshold goes left. */
  readonly thresholds: number[];
  /** Each split's left child, then its right. */
  readonly children: number[];
  readonly leaves: number[];
}

/** The value of the leaf that a row reaches. The row's features start at `offset`. */
export function leafValue(
  { features, thresholds, children, leaves }: Tree,
  values: Float32Array,
  offset: number,
): number {
  let node = features.length > 0 ? 0 : ~0;
  while (node >= 0) node = children[2 * node + (values[offset + features[node]] <= thresholds[node] ? 0 : 1)];
  return leaves[~node];
}
