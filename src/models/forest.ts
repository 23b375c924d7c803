import { range } from '../core/arrays.ts';
import { real, whole } from '../core/space.ts';
import type { Kind } from '../core/types.ts';
import { LOSSES } from '../stats/loss.ts';
import { mean } from '../stats/moments.ts';
import type { Model } from './model.ts';
import { binRows } from './trees/bins.ts';
import { Grower } from './trees/grower.ts';
import { leafValue, type Tree } from './trees/tree.ts';

type ForestParams = {
  trees: number;
  leaves: number;
  minLeaf: number;
  /** The share of the features that each split may choose from. */
  featureShare: number;
  bins: number;
};

export interface Forest {
  readonly kind: Kind;
  /** The mean outcome, from which each leaf holds its own rows' departure. */
  readonly centre: number;
  readonly trees: readonly Tree[];
}

/** Breiman's (2001) random forest: the mean of trees grown on bootstrap samples, with random features at each split. */
export const forest: Model<ForestParams, Forest> = {
  space: {
    trees: whole([100], 1, 10_000),
    leaves: whole([4, 16, 64], 2, 1024),
    minLeaf: whole([10, 30, 100], 1, 1e6),
    featureShare: real([0.2, 0.5], 0.01, 1),
    bins: whole([63], 2, 255),
  },

  async fit(rows, { kind, values }, attempts, checkpoint) {
    const [count, width] = [rows.at.length, rows.names.length];
    const centre = mean(values);
    // Under squared error, a leaf's Newton step is the mean of its rows, for outcomes of 0 and 1 too.
    const slopes = Float64Array.from({ length: 2 * count }, (_, i) => (i % 2 === 0 ? centre - values[i / 2] : 1));
    return attempts.map(({ params, random }) => {
      const eligible = (): Uint8Array => {
        const flags = new Uint8Array(width);
        for (const feature of random.sample(width, params.featureShare)) flags[feature] = 1;
        return flags;
      };
      const grower = new Grower(binRows(rows, params.bins), { ...params, l2: 0, eligible });
      const trees = Array.from({ length: params.trees }, () => {
        checkpoint();
        return grower.grow(
          new Int32Array(count).map(() => random.below(count)),
          range(0, width),
          slopes,
        );
      });
      return { kind, centre, trees };
    });
  },

  async predict({ kind, centre, trees }, { names, values, at }) {
    const [least, most] = LOSSES[kind].range;
    return Float64Array.from(at, (bar) => {
      const departure = trees.reduce((total, tree) => total + leafValue(tree, values, bar * names.length), 0);
      // A unanimous forest can round to just past 0 or 1.
      return Math.min(most, Math.max(least, centre + departure / trees.length));
    });
  },
};
