// A leaf's histogram has, for each feature, the sums of gradient and of curvature in each bin, and then in each block
// of eight bins. These loops are where training spends its time, so all histograms lie in one array, which the
// compiler checks once, and `| 0` spares it the checks for overflow.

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
  /** The sums over its rows. */
  readonly gradient: number;
  readonly curvature: number;
  /** The least curvature on either side. */
  readonly least: number;
  readonly l2: number;
  /** No row's gradient is more than this many times its curvature. */
  readonly steepest: number;
  readonly best: Split;
}

/** One feature's part of every histogram. */
export interface Strip {
  readonly feature: number;
  /** Each row's bin. */
  readonly column: Uint8Array;
  /** Where its bins start in a histogram, where its blocks do, and where those end. */
  readonly bins: number;
  readonly blocks: number;
  readonly end: number;
}

/** How many features are filled in one pass over the rows, which reads each row's slopes only once. */
export const GROUP = 4;
const BINS_PER_BLOCK = 8;
const BLOCK = 2 * BINS_PER_BLOCK;

export function stripAt(start: number, feature: number, column: Uint8Array, bins: number): Strip {
  const blocks = Math.ceil(bins / BINS_PER_BLOCK);
  return { feature, column, bins: start, blocks: start + BLOCK * blocks, end: start + (BLOCK + 2) * blocks };
}

/** Adds rows to the bins of a group of features. `slopes` has each of these rows' gradient and curvature. */
export function addRows(
  sums: Float64Array,
  histogram: number,
  group: readonly Strip[],
  rows: Int32Array,
  slopes: Float64Array,
): void {
  const [{ column: a }, { column: b }, { column: c }, { column: d }] = group;
  const startA = (histogram + group[0].bins) | 0;
  const startB = (histogram + group[1].bins) | 0;
  const startC = (histogram + group[2].bins) | 0;
  const startD = (histogram + group[3].bins) | 0;
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    const gradient = slopes[i << 1];
    const curvature = slopes[(i << 1) | 1];
    const cellA = (startA + (a[row] << 1)) | 0;
    const cellB = (startB + (b[row] << 1)) | 0;
    const cellC = (startC + (c[row] << 1)) | 0;
    const cellD = (startD + (d[row] << 1)) | 0;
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

/** Sums the bins of the histogram `part` into its blocks, and takes both from `whole`. */
export function subtractBins(sums: Float64Array, part: number, whole: number, { bins, blocks, end }: Strip): void {
  const apart = (whole - part) | 0;
  let cell = (part + bins) | 0;
  for (let block = (part + blocks) | 0; block < ((part + end) | 0); block = (block + 2) | 0) {
    let gradient = 0;
    let curvature = 0;
    for (const next = (cell + BLOCK) | 0; cell < next; cell = (cell + 2) | 0) {
      const own = sums[cell];
      const weight = sums[cell | 1];
      gradient += own;
      curvature += weight;
      sums[(cell + apart) | 0] -= own;
      sums[(cell + apart) | 1] -= weight;
    }
    sums[block] = gradient;
    sums[block | 1] = curvature;
    sums[(block + apart) | 0] -= gradient;
    sums[(block + apart) | 1] -= curvature;
  }
}

/** Does the work of `addRows` and `subtractBins` row by row, which is quicker where most bins get no row. */
export function moveRows(
  sums: Float64Array,
  part: number,
  whole: number,
  { column, bins, blocks }: Strip,
  rows: Int32Array,
  slopes: Float64Array,
): void {
  const apart = (whole - part) | 0;
  const firstBin = (part + bins) | 0;
  const firstBlock = (part + blocks) | 0;
  for (let i = 0; i < rows.length; i++) {
    const bin = column[rows[i]];
    const gradient = slopes[i << 1];
    const curvature = slopes[(i << 1) | 1];
    const cell = (firstBin + (bin << 1)) | 0;
    const block = (firstBlock + (((bin / BINS_PER_BLOCK) | 0) << 1)) | 0;
    sums[cell] += gradient;
    sums[cell | 1] += curvature;
    sums[block] += gradient;
    sums[block | 1] += curvature;
    sums[(cell + apart) | 0] -= gradient;
    sums[(cell + apart) | 1] -= curvature;
    sums[(block + apart) | 0] -= gradient;
    sums[(block + apart) | 1] -= curvature;
  }
}

/** Improves the best split with any of one feature's. */
export function searchSplits(
  sums: Float64Array,
  histogram: number,
  { feature, bins, blocks, end }: Strip,
  { gradient, curvature, least, l2, steepest, best }: Search,
): void {
  // The gain is `floor + total (g - slope w)² / (w (total - w))`, where w is the left curvature plus the penalty.
  const total = curvature + 2 * l2;
  const slope = gradient / total;
  const floor = gradient * slope - (gradient * gradient) / (curvature + l2);
  const lightest = least + l2;
  const heaviest = total - lightest;
  const drift = steepest + Math.abs(slope);
  let bar = (best.gain - floor) / total;

  const firstBlock = (histogram + blocks) | 0;
  const last = (histogram + end) | 0;
  let weight = l2;
  let excess = -slope * l2;
  for (let block = firstBlock; block < last && weight <= heaviest; block = (block + 2) | 0) {
    let left = weight;
    let leftExcess = excess;
    const added = sums[block | 1];
    weight += added;
    excess += sums[block] - slope * added;
    if (weight < lightest) continue;
    // Between a block's ends the excess can only drift so far, which rules out most blocks unread.
    const reach = (Math.abs(leftExcess) + Math.abs(excess) + drift * added) / 2;
    const outermost = left + weight < total ? left : total - weight;
    if (reach * reach <= bar * outermost * (total - outermost)) continue;

    const first = (histogram + bins + (block - firstBlock) * BINS_PER_BLOCK) | 0;
    for (let cell = first; cell < ((first + BLOCK) | 0); cell = (cell + 2) | 0) {
      left += sums[cell | 1];
      leftExcess += sums[cell] - slope * sums[cell | 1];
      const spread = left * (total - left);
      if (leftExcess * leftExcess <= bar * spread || left < lightest || left > heaviest) continue;
      // The margin keeps rounding from preferring the same split again, past an empty bin.
      bar = ((leftExcess * leftExcess) / spread) * (1 + 1e-9);
      best.gain = floor + total * bar;
      best.feature = feature;
      best.bin = (cell - histogram - bins) >> 1;
      best.gradient = leftExcess + slope * left;
      best.curvature = left - l2;
    }
  }
}
