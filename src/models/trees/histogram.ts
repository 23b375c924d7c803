// A leaf's histogram has, for each feature and bin, the sums of gradient and of curvature over that bin and all below
// it. These loops are where training spends its time, so all histograms lie in one array, which the compiler checks
// once, and `| 0` spares it the checks for overflow.

export interface Split {
  gain: number;
  feature: number;
  bin: number;
  /** The sums on the left. */
  gradient: number;
  curvature: number;
}

/** What the search for one leaf's split needs. */
export interface Search {
  /** The least curvature on either side. */
  readonly least: number;
  readonly l2: number;
  /** No row's gradient is more than this many times its curvature. */
  readonly steepest: number;
  readonly best: Split;
}

/** How many features are filled in one pass over the rows, which reads each row's slopes only once. */
export const GROUP = 4;
export const FEATURE_CELLS = 2 * 256;
/** The array starts with room for one group's sums per bin. */
export const SCRATCH = GROUP * FEATURE_CELLS;
const BLOCK = 2 * 8;

/** Adds rows to the scratch bins of a group of features. `slopes` has each of these rows' gradient and curvature. */
export function addRows(
  sums: Float64Array,
  [a, b, c, d]: readonly Uint8Array[],
  rows: Int32Array,
  slopes: Float64Array,
): void {
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    const gradient = slopes[i << 1];
    const curvature = slopes[(i << 1) | 1];
    const cellA = a[row] << 1;
    const cellB = (b[row] << 1) | 512;
    const cellC = (c[row] << 1) | 1024;
    const cellD = (d[row] << 1) | 1536;
    sums[cellA] += gradient;
    sums[cellA | 1] += curvature;
    sums[cellB] += gradient;
    sums[cellB | 1] += curvature;
    sums[cellC] += gradient;
    sums[cellC | 1] += curvature;
    sums[cellD] += gradient;
    sums[cellD | 1] += curvature;
  }
}

/** Turns one feature's scratch bins into running totals at `part`, and takes those from the ones at `whole`. */
export function accumulate(sums: Float64Array, scratch: number, part: number, whole: number, cells: number): void {
  let gradient = 0;
  let curvature = 0;
  for (let cell = 0; cell < cells; cell = (cell + 2) | 0) {
    const from = (scratch + cell) | 0;
    const small = (part + cell) | 0;
    const large = (whole + cell) | 0;
    gradient += sums[from];
    curvature += sums[from | 1];
    sums[small] = gradient;
    sums[small | 1] = curvature;
    sums[large] -= gradient;
    sums[large | 1] -= curvature;
  }
}

/** Improves the best split with any of one feature's, whose totals start at `base`. */
export function searchSplits(
  sums: Float64Array,
  base: number,
  cells: number,
  feature: number,
  { least, l2, steepest, best }: Search,
): void {
  const last = (base + cells - 2) | 0;
  const gradient = sums[last];
  const curvature = sums[last | 1];
  const most = curvature - least;
  // The gain is `floor + total (g - slope w)² / (w (total - w))`, where w is the left curvature plus the penalty.
  const total = curvature + 2 * l2;
  const slope = gradient / total;
  const floor = gradient * slope - gradient ** 2 / (curvature + l2);
  const drift = steepest + Math.abs(slope);
  let bar = (best.gain - floor) / total;

  let [weightBefore, excessBefore] = [l2, Math.abs(slope * l2)];
  for (let start = base; start < last && weightBefore - l2 <= most; start = (start + BLOCK) | 0) {
    // Between a block's ends the excess can only drift so far, which rules out most blocks unread.
    const end = Math.min((start + BLOCK - 2) | 0, last);
    const weightAfter = sums[end | 1] + l2;
    const excessAfter = Math.abs(sums[end] - slope * weightAfter);
    const reach = (excessBefore + excessAfter + drift * (weightAfter - weightBefore)) / 2;
    const narrowest = Math.min(weightBefore * (total - weightBefore), weightAfter * (total - weightAfter));
    weightBefore = weightAfter;
    excessBefore = excessAfter;
    if (weightAfter - l2 < least || reach * reach <= bar * narrowest) continue;

    for (let cell = start; cell <= end; cell = (cell + 2) | 0) {
      const left = sums[cell | 1];
      const weight = left + l2;
      const excess = sums[cell] - slope * weight;
      const spread = weight * (total - weight);
      if (excess * excess <= bar * spread || left < least || left > most) continue;
      // The margin keeps rounding from preferring the same split again, past an empty bin.
      bar = ((excess * excess) / spread) * (1 + 1e-9);
      best.gain = floor + total * bar;
      best.feature = feature;
      best.bin = (cell - base) >> 1;
      best.gradient = sums[cell];
      best.curvature = left;
    }
  }
}
