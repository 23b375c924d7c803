import type { Binned } from './bins.ts';
import {
  addRows,
  GROUP,
  moveRows,
  type Search,
  type Split,
  type Strip,
  searchSplits,
  stripAt,
  subtractBins,
} from './histogram.ts';
import type { Tree } from './tree.ts';

export interface Growth {
  readonly leaves: number;
  /** The fewest rows in a leaf. As in LightGBM, rows are counted by their share of the curvature. */
  readonly minLeaf: number;
  /** Added to a leaf's curvature, which shrinks its value. */
  readonly l2: number;
  /** Draws the features that one leaf may split on, as flags. Without it, all may. */
  readonly eligible?: () => Uint8Array;
}

interface Leaf {
  /** Its rows are `order[start]` up to `order[end]`. */
  readonly start: number;
  readonly end: number;
  readonly gradient: number;
  readonly curvature: number;
  /** Where its parent points to it; -1 at the root. */
  readonly slot: number;
  /** Where its histogram starts. */
  readonly histogram: number;
  readonly best: Split;
}

const MIN_CURVATURE = 1e-3;
/** Moving one row takes about as long as subtracting this many cells. */
const CELLS_PER_MOVE = 5;

/** Grows trees leaf by leaf, always splitting where the loss falls most (Ke et al., 2017). */
export class Grower {
  readonly #binned: Binned;
  readonly #growth: Growth;
  readonly #strips: Strip[] = [];
  /** Fills up the last group of features. Nothing reads it. */
  readonly #filler: Strip;
  /** Histograms that no leaf needs any more. */
  readonly #free: number[] = [];
  readonly #sums: Float64Array;
  #used = 0;
  readonly #spareRows: Int32Array;
  readonly #leafSlopes: Float64Array;
  #leaves: Leaf[] = [];

  constructor(binned: Binned, growth: Growth) {
    this.#binned = binned;
    this.#growth = growth;
    let end = 0;
    for (const [feature, column] of binned.columns.entries()) {
      this.#strips.push(stripAt(end, feature, column, binned.edges[feature].length + 1));
      end = this.#strips[feature].end;
    }
    this.#filler = stripAt(end, -1, new Uint8Array(binned.count), 1);
    // A leaf keeps its histogram only while it can split, and two more are being filled.
    const histograms = Math.min(growth.leaves, Math.floor(binned.count / (2 * growth.minLeaf))) + 2;
    this.#sums = new Float64Array(histograms * this.#filler.end);
    this.#spareRows = new Int32Array(binned.count);
    this.#leafSlopes = new Float64Array(2 * binned.count);
  }

  /** Fits one Newton step to the rows in `order`, which it rearranges. `slopes` has each row's gradient and curvature. */
  grow(order: Int32Array, features: Int32Array, slopes: Float64Array): Tree {
    const tree: Tree = { features: [], thresholds: [], children: [], leaves: [] };
    let [gradient, curvature] = [0, 0];
    for (let i = 0; i < order.length; i++) {
      gradient += slopes[2 * order[i]];
      curvature += slopes[2 * order[i] + 1];
    }
    const groups = Array.from({ length: Math.ceil(features.length / GROUP) }, (_, group) =>
      Array.from({ length: GROUP }, (_, i) => this.#strips[features[GROUP * group + i]] ?? this.#filler),
    );
    const leaves = [newLeaf(0, order.length, gradient, curvature, -1, this.#histogram())];
    const nothing = newLeaf(0, 0, 0, 0, -1, this.#histogram());
    this.#examine(leaves[0], nothing, order, groups, slopes);

    while (leaves.length < this.#growth.leaves) {
      const chosen = leaves.reduce((best, leaf, i) => (leaf.best.gain > leaves[best].best.gain ? i : best), 0);
      const parent = leaves[chosen];
      if (parent.best.gain <= 0) break;
      const [left, right] = this.#split(tree, parent, order);
      leaves[chosen] = left;
      leaves.push(right);
      const [small, large] = left.histogram === parent.histogram ? [right, left] : [left, right];
      if (leaves.length < this.#growth.leaves && this.#canSplit(large))
        this.#examine(small, large, order, groups, slopes);
      else this.#free.push(small.histogram, large.histogram);
    }
    leaves.forEach((leaf, i) => {
      if (leaf.slot >= 0) tree.children[leaf.slot] = ~i;
      if (leaf.best.gain > 0) this.#free.push(leaf.histogram);
      tree.leaves.push(-leaf.gradient / (Math.max(leaf.curvature, MIN_CURVATURE) + this.#growth.l2));
    });
    this.#leaves = leaves;
    return tree;
  }

  /** Adds the last tree's values, times `rate`, to the scores of the rows that it was grown on. */
  addLeaves(tree: Tree, order: Int32Array, scores: Float64Array, rate: number): void {
    for (const [leaf, { start, end }] of this.#leaves.entries()) {
      for (let i = start; i < end; i++) scores[order[i]] += rate * tree.leaves[leaf];
    }
  }

  /** The larger child inherits its parent's histogram. */
  #split(tree: Tree, parent: Leaf, order: Int32Array): [Leaf, Leaf] {
    const { start, end, best, histogram } = parent;
    const node = tree.features.length;
    if (parent.slot >= 0) tree.children[parent.slot] = node;
    tree.features.push(best.feature);
    tree.thresholds.push(this.#binned.edges[best.feature][best.bin]);
    tree.children.push(0, 0);

    const [column, spare] = [this.#binned.columns[best.feature], this.#spareRows];
    let middle = start;
    let moved = 0;
    for (let i = start; i < end; i++) {
      const row = order[i];
      // Written to both sides and kept on one, since a branch here could not be predicted.
      const goesRight = (best.bin - column[row]) >>> 31;
      order[middle] = spare[moved] = row;
      middle += 1 - goesRight;
      moved += goesRight;
    }
    order.set(spare.subarray(0, moved), middle);

    const [onLeft, onRight] = middle - start >= moved ? [histogram, this.#histogram()] : [this.#histogram(), histogram];
    return [
      newLeaf(start, middle, best.gradient, best.curvature, 2 * node, onLeft),
      newLeaf(middle, end, parent.gradient - best.gradient, parent.curvature - best.curvature, 2 * node + 1, onRight),
    ];
  }

  /** Builds the small leaf's histogram from its rows, takes it from the large one's, and finds the best split of each. */
  #examine(small: Leaf, large: Leaf, order: Int32Array, groups: readonly Strip[][], slopes: Float64Array): void {
    const [sums, own] = [this.#sums, this.#leafSlopes];
    const rows = order.subarray(small.start, small.end);
    for (let i = 0; i < rows.length; i++) {
      own[2 * i] = slopes[2 * rows[i]];
      own[2 * i + 1] = slopes[2 * rows[i] + 1];
    }
    const searches = [small, large]
      .filter((leaf) => this.#canSplit(leaf))
      .map((leaf) => this.#searchOf(leaf, order, slopes));
    const isSparse = rows.length * CELLS_PER_MOVE * this.#strips.length < this.#filler.end;
    // Moved rows leave the small leaf's sums unread, unless it can split.
    if (!isSparse || this.#canSplit(small)) sums.fill(0, small.histogram, small.histogram + this.#filler.end);
    for (const group of groups) {
      if (!isSparse) addRows(sums, small.histogram, group, rows, own);
      for (const strip of group) {
        if (strip === this.#filler) break;
        if (isSparse) moveRows(sums, small.histogram, large.histogram, strip, rows, own);
        else subtractBins(sums, small.histogram, large.histogram, strip);
        for (const search of searches) {
          if (search.allowed?.[strip.feature] !== 0) searchSplits(sums, search.histogram, strip, search);
        }
      }
    }
    for (const leaf of [small, large]) if (leaf.best.gain <= 0) this.#free.push(leaf.histogram);
  }

  #searchOf(
    { start, end, gradient, curvature, histogram, best }: Leaf,
    order: Int32Array,
    slopes: Float64Array,
  ): Search & { histogram: number; allowed?: Uint8Array } {
    const { minLeaf, l2, eligible } = this.#growth;
    let steepest = 0;
    for (let i = start; i < end; i++) {
      const pull = Math.abs(slopes[2 * order[i]]);
      if (pull > steepest * slopes[2 * order[i] + 1]) steepest = pull / slopes[2 * order[i] + 1];
    }
    const least = Math.max(MIN_CURVATURE, ((minLeaf - 0.5) * curvature) / (end - start));
    return { gradient, curvature, least, l2, steepest, best, histogram, allowed: eligible?.() };
  }

  #canSplit({ start, end, curvature }: Leaf): boolean {
    return end - start >= 2 * this.#growth.minLeaf && curvature > 2 * MIN_CURVATURE;
  }

  #histogram(): number {
    return this.#free.pop() ?? this.#used++ * this.#filler.end;
  }
}

function newLeaf(
  start: number,
  end: number,
  gradient: number,
  curvature: number,
  slot: number,
  histogram: number,
): Leaf {
  const best = { gain: 0, feature: 0, bin: 0, gradient: 0, curvature: 0 };
  return { start, end, gradient, curvature, slot, histogram, best };
}
