import type { Binned } from './bins.ts';
import type { Tree } from './tree.ts';

export interface Growth {
  readonly leaves: number;
  /** The fewest rows in a leaf. */
  readonly minLeaf: number;
  /** Added to a leaf's curvature, which shrinks its value. */
  readonly l2: number;
}

interface Split {
  gain: number;
  feature: number;
  bin: number;
  /** The sums on the left. */
  gradient: number;
  curvature: number;
}

interface Leaf {
  /** Its rows are `order[start]` up to `order[end]`. */
  readonly start: number;
  readonly end: number;
  readonly gradient: number;
  readonly curvature: number;
  /** Where its parent points to it; -1 at the root. */
  readonly slot: number;
  readonly histogram: Float64Array;
  readonly best: Split;
}

/** A bin holds the sum of gradients, the sum of curvatures and the number of rows. */
const CELL = 3;
const MIN_CURVATURE = 1e-3;

/** Grows trees leaf by leaf, always splitting where the loss falls most (Ke et al., 2017). */
export class Grower {
  readonly #binned: Binned;
  readonly #growth: Growth;
  readonly #stride: number;
  readonly #histograms: Float64Array[] = [];
  readonly #spare: Int32Array;

  constructor(binned: Binned, growth: Growth) {
    this.#binned = binned;
    this.#growth = growth;
    this.#stride = CELL * (1 + Math.max(...binned.edges.map((edges) => edges.length)));
    this.#spare = new Int32Array(binned.count);
  }

  /** Fits one Newton step to the rows in `order`, which it rearranges. `slopes` has each row's gradient and curvature. */
  grow(order: Int32Array, features: Int32Array, slopes: Float64Array): Tree {
    const tree: Tree = { features: [], thresholds: [], children: [], leaves: [] };
    let [gradient, curvature] = [0, 0];
    for (const row of order) {
      gradient += slopes[2 * row];
      curvature += slopes[2 * row + 1];
    }
    const leaves = [newLeaf(0, order.length, gradient, curvature, -1, this.#histogram(0))];
    for (const feature of features) {
      this.#fill(leaves[0], feature, order, slopes);
      this.#search(leaves[0], feature);
    }

    while (leaves.length < this.#growth.leaves) {
      const chosen = leaves.reduce((best, leaf, i) => (leaf.best.gain > leaves[best].best.gain ? i : best), 0);
      const parent = leaves[chosen];
      if (parent.best.gain <= 0) break;
      const [left, right] = this.#split(tree, parent, order, this.#histogram(leaves.length));
      leaves[chosen] = left;
      leaves.push(right);
      const [small, large] = left.histogram === parent.histogram ? [right, left] : [left, right];
      if (leaves.length === this.#growth.leaves || large.end - large.start < 2 * this.#growth.minLeaf) continue;
      for (const feature of features) {
        this.#fill(small, feature, order, slopes);
        this.#subtract(large, small, feature);
        this.#search(small, feature);
        this.#search(large, feature);
      }
    }
    leaves.forEach((leaf, i) => {
      if (leaf.slot >= 0) tree.children[leaf.slot] = ~i;
      tree.leaves.push(-leaf.gradient / (Math.max(leaf.curvature, MIN_CURVATURE) + this.#growth.l2));
    });
    return tree;
  }

  /** The larger child inherits its parent's histogram, from which the smaller one's is then subtracted. */
  #split(tree: Tree, parent: Leaf, order: Int32Array, fresh: Float64Array): [Leaf, Leaf] {
    const { start, end, best, histogram } = parent;
    const node = tree.features.length;
    if (parent.slot >= 0) tree.children[parent.slot] = node;
    tree.features.push(best.feature);
    tree.thresholds.push(this.#binned.edges[best.feature][best.bin]);
    tree.children.push(0, 0);

    const column = this.#binned.columns[best.feature];
    let middle = start;
    let moved = 0;
    for (let i = start; i < end; i++) {
      const row = order[i];
      if (column[row] <= best.bin) order[middle++] = row;
      else this.#spare[moved++] = row;
    }
    order.set(this.#spare.subarray(0, moved), middle);

    const [onLeft, onRight] = middle - start >= moved ? [histogram, fresh] : [fresh, histogram];
    return [
      newLeaf(start, middle, best.gradient, best.curvature, 2 * node, onLeft),
      newLeaf(middle, end, parent.gradient - best.gradient, parent.curvature - best.curvature, 2 * node + 1, onRight),
    ];
  }

  #fill({ start, end, histogram }: Leaf, feature: number, order: Int32Array, slopes: Float64Array): void {
    const column = this.#binned.columns[feature];
    const base = feature * this.#stride;
    histogram.fill(0, base, base + this.#stride);
    for (let i = start; i < end; i++) {
      const row = order[i];
      const cell = base + CELL * column[row];
      histogram[cell] += slopes[2 * row];
      histogram[cell + 1] += slopes[2 * row + 1];
      histogram[cell + 2]++;
    }
  }

  #subtract({ histogram }: Leaf, { histogram: part }: Leaf, feature: number): void {
    const base = feature * this.#stride;
    for (let cell = base; cell < base + this.#stride; cell++) histogram[cell] -= part[cell];
  }

  #search(leaf: Leaf, feature: number): void {
    const { minLeaf, l2 } = this.#growth;
    const { histogram, best } = leaf;
    const most = leaf.end - leaf.start - minLeaf;
    if (most < minLeaf) return;
    const unsplit = leaf.gradient ** 2 / (leaf.curvature + l2);
    let [gradient, curvature, count] = [0, 0, 0];
    for (let bin = 0, cell = feature * this.#stride; ; bin++, cell += CELL) {
      if (histogram[cell + 2] === 0) continue;
      gradient += histogram[cell];
      curvature += histogram[cell + 1];
      count += histogram[cell + 2];
      if (count > most) return;
      const rest = leaf.curvature - curvature;
      if (count < minLeaf || curvature < MIN_CURVATURE || rest < MIN_CURVATURE) continue;
      const gain = gradient ** 2 / (curvature + l2) + (leaf.gradient - gradient) ** 2 / (rest + l2) - unsplit;
      if (gain > best.gain) Object.assign(best, { gain, feature, bin, gradient, curvature });
    }
  }

  #histogram(leaf: number): Float64Array {
    this.#histograms[leaf] ??= new Float64Array(this.#binned.columns.length * this.#stride);
    return this.#histograms[leaf];
  }
}

function newLeaf(
  start: number,
  end: number,
  gradient: number,
  curvature: number,
  slot: number,
  histogram: Float64Array,
): Leaf {
  const best = { gain: 0, feature: 0, bin: 0, gradient: 0, curvature: 0 };
  return { start, end, gradient, curvature, slot, histogram, best };
}
