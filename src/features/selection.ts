import { pick } from '../core/arrays.ts';
import type { Checkpoint } from '../core/errors.ts';
import { Memo } from '../core/memo.ts';
import { oneOf, real, whole } from '../core/space.ts';
import { ThreadMemo } from '../core/thread-memo.ts';
import { boost, LIGHTGBM_DEFAULTS } from '../models/boosting.ts';
import { correlation, sampleDeviation, sum } from '../stats/moments.ts';
import { Random } from '../stats/random.ts';
import type { Preparation } from './preparation.ts';
import { columnOf, keepFeatures, type Outcomes, type Rows } from './rows.ts';

const shares = new ThreadMemo<number[]>(import.meta.url);

/** Each feature's share of the splits of a booster with LightGBM's defaults. */
function splitShares(rows: Rows, outcomes: Outcomes, checkpoint: Checkpoint): number[] {
  const counts = rows.names.map(() => 0);
  const { trees } = boost(rows, outcomes, LIGHTGBM_DEFAULTS, new Random(), checkpoint);
  for (const tree of trees) for (const feature of tree.features) counts[feature]++;
  const total = Math.max(1, sum(counts));
  return counts.map((splits) => splits / total);
}

/** Each feature's merit on the training rows, from 0 to 1. */
const MERITS = {
  splits: (rows: Rows, outcomes: Outcomes, checkpoint: Checkpoint): number[] =>
    shares.get([rows.names, rows.values, rows.at, outcomes], () => splitShares(rows, outcomes, checkpoint)),
  correlation: (rows: Rows, outcomes: Outcomes): number[] => correlationsWith(rows, outcomes.values),
  /** With the price of the same bar, as Baroiu, Diaconita and Oprea select. */
  price: (rows: Rows): number[] => correlationsWith(rows, pick(rows.close, rows.at)),
};

function correlationsWith(rows: Rows, values: Float64Array): number[] {
  return rows.names.map((_, feature) => Math.abs(correlation(columnOf(rows, feature), values)));
}

type Selection = { by: keyof typeof MERITS; keep: number; threshold: number };
type Ranked = { readonly feature: number; readonly merit: number };

const rankings = new Memo<Rows, Ranked[]>();

/** The features that vary in these rows, best first. */
export function rankFeatures(rows: Rows, outcomes: Outcomes, by: Selection['by'], checkpoint: Checkpoint): Ranked[] {
  return rankings.get(rows, by, () => {
    const all = MERITS[by](rows, outcomes, checkpoint).map((merit, feature) => ({ feature, merit }));
    const varying = all.filter(({ feature }) => sampleDeviation(columnOf(rows, feature)) > 0);
    return (varying.length > 0 ? varying : all).sort((a, b) => b.merit - a.merit);
  });
}

/** Keeps the top features whose merit reaches the threshold, and always the best one. */
export const select: Preparation<Selection, number[]> = {
  space: {
    by: oneOf(['splits', 'correlation'], Object.keys(MERITS)),
    keep: whole([1, 3, 10, 20, 50], 1, 10_000),
    threshold: real([0], 0, 1),
  },
  isShared: ({ by }) => by === 'splits',
  fit: (rows, outcomes, { by, keep, threshold }, checkpoint) =>
    rankFeatures(rows, outcomes, by, checkpoint)
      .filter(({ merit }, rank) => rank === 0 || (rank < keep && merit >= threshold))
      .map(({ feature }) => feature),
  apply: (features, rows) => keepFeatures(rows, features),
};
