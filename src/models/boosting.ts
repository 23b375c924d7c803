import type { Checkpoint } from '../core/errors.ts';
import { real, whole } from '../core/space.ts';
import type { Kind } from '../core/types.ts';
import type { Outcomes, Rows } from '../features/rows.ts';
import { LOSSES } from '../stats/loss.ts';
import { mean } from '../stats/moments.ts';
import type { Random } from '../stats/random.ts';
import type { Model } from './model.ts';
import { binRows } from './trees/bins.ts';
import { Grower } from './trees/grower.ts';
import { leafValue, type Tree } from './trees/tree.ts';

export type BoostingParams = {
  trees: number;
  rate: number;
  leaves: number;
  minLeaf: number;
  l2: number;
  /** The share of the rows, and of the features, that each tree sees. */
  rowShare: number;
  featureShare: number;
  bins: number;
};

export interface Ensemble {
  readonly kind: Kind;
  /** The score before any tree. */
  readonly start: number;
  readonly rate: number;
  readonly trees: readonly Tree[];
}

export const LIGHTGBM_DEFAULTS: BoostingParams = {
  trees: 100,
  rate: 0.1,
  leaves: 31,
  minLeaf: 20,
  l2: 0,
  rowShare: 1,
  featureShare: 1,
  bins: 255,
};

export function boost(
  rows: Rows,
  outcomes: Outcomes,
  params: BoostingParams,
  random: Random,
  checkpoint: Checkpoint,
): Ensemble {
  const loss = LOSSES[outcomes.kind];
  const [count, width] = [rows.at.length, rows.names.length];
  const grower = new Grower(binRows(rows, params.bins), params);
  const start = loss.score(mean(outcomes.values));
  const scores = new Float64Array(count).fill(start);
  const slopes = new Float64Array(2 * count);
  const trees: Tree[] = [];
  while (trees.length < params.trees) {
    checkpoint();
    for (let i = 0; i < count; i++) {
      const prediction = loss.predict(scores[i]);
      slopes[2 * i] = loss.gradient(outcomes.values[i], prediction);
      slopes[2 * i + 1] = loss.curvature(outcomes.values[i], prediction);
    }
    const order = random.sample(count, params.rowShare);
    const tree = grower.grow(order, random.sample(width, params.featureShare), slopes);
    if (params.rowShare === 1) grower.addLeaves(tree, order, scores, params.rate);
    else for (let i = 0; i < count; i++) scores[i] += params.rate * leafValue(tree, rows.values, rows.at[i] * width);
    trees.push(tree);
  }
  return { kind: outcomes.kind, start, rate: params.rate, trees };
}

/** Gradient-boosted trees. The default space is small and heavily shrunk, as noisy targets need. */
export const boosting: Model<BoostingParams, Ensemble> = {
  space: {
    trees: whole([25, 50, 100, 200], 1, 10_000),
    rate: real([0.01, 0.02, 0.05], 1e-5, 1),
    leaves: whole([2, 4, 8, 16], 2, 1024),
    minLeaf: whole([20, 50, 100], 1, 1e6),
    l2: real([1, 10, 100], 0, 1e6),
    rowShare: real([0.5, 0.8, 1], 0.01, 1),
    featureShare: real([0.5, 1], 0.01, 1),
    bins: whole([63], 2, 255),
  },

  async fit(rows, outcomes, attempts, checkpoint) {
    return attempts.map(({ params, random }) => boost(rows, outcomes, params, random, checkpoint));
  },

  async predict({ kind, start, rate, trees }, { names, values, at }) {
    return Float64Array.from(at, (bar) =>
      LOSSES[kind].predict(
        trees.reduce((score, tree) => score + rate * leafValue(tree, values, bar * names.length), start),
      ),
    );
  },
};
