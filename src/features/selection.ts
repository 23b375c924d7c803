import type { Checkpoint } from '../core/errors.ts';
import { Memo } from '../core/memo.ts';
import { oneOf, whole } from '../core/space.ts';
import { boost, LIGHTGBM_DEFAULTS } from '../models/boosting.ts';
import { correlation, sampleDeviation } from '../stats/moments.ts';
import { Random } from '../stats/random.ts';
import type { Preparation } from './preparation.ts';
import { columnOf, keepFeatures, type Outcomes, type Rows } from './rows.ts';

/** Each feature's merit on the training rows. */
const MERITS = {
  /** How often a booster with LightGBM's defaults splits on it. */
  splits(rows: Rows, outcomes: Outcomes, checkpoint: Checkpoint): number[] {
    const counts = rows.names.map(() => 0);
    const { trees } = boost(rows, outcomes, LIGHTGBM_DEFAULTS, new Random(), checkpoint);
    for (const tree of trees) for (const feature of tree.features) counts[feature]++;
    return counts;
  },
  correlation(rows: Rows, outcomes: Outcomes): number[] {
    return rows.names.map((_, feature) => Math.abs(correlation(columnOf(rows, feature), outcomes.values)));
  },
};

type Selection = { by: keyof typeof MERITS; keep: number };

const rankings = new Memo<Rows, number[]>();

/** The features that vary in these rows, best first. */
export function rankFeatures(rows: Rows, outcomes: Outcomes, by: Selection['by'], checkpoint: Checkpoint): number[] {
  return rankings.get(rows, by, () => {
    const merits = MERITS[by](rows, outcomes, checkpoint);
    const varying = [...merits.keys()].filter((feature) => sampleDeviation(columnOf(rows, feature)) > 0);
    return (varying.length > 0 ? varying : [0]).sort((a, b) => merits[b] - merits[a]);
  });
}

/** Keeps the top features. */
export const select: Preparation<Selection, number[]> = {
  space: { by: oneOf(...Object.keys(MERITS)), keep: whole([1, 3, 10, 20, 50], 1, 10_000) },
  fit: (rows, outcomes, { by, keep }, checkpoint) => rankFeatures(rows, outcomes, by, checkpoint).slice(0, keep),
  apply: (features, rows) => keepFeatures(rows, features),
};
