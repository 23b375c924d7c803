// A study's threads, with the flaws of a published protocol swapped in.

import { indexFrom, keep, mapped, mapValues, presentIn } from '../core/arrays.ts';
import { type Outcomes, type Rows, rowsAt } from '../features/rows.ts';
import { cnn, cnnNetwork } from '../models/cnn.ts';
import type { Model } from '../models/model.ts';
import { networkModel } from '../models/network.ts';
import { scalesOf } from '../models/scaling.ts';
import { marginOf } from '../sentiment/text/sparse.ts';
import { fitBayes } from '../sentiment/words/bayes.ts';
import { countsOf, trainingCounts } from '../sentiment/words/calibrated.ts';
import { classesOf } from '../sentiment/words/classes.ts';
import { type BayesParams, encoded, WORD_MODELS } from '../sentiment/words/models.ts';
import fitting, { type FittingJobs, type FittingSetup } from '../study/fitting.ts';
import { loadParts, type Parts } from '../study/parts.ts';

export interface Flaws {
  readonly flaws: readonly (keyof typeof FLAWS)[];
  /** For `preparing`: the row before which the model is fitted. */
  readonly trainedUpTo?: number;
}
type FlawedSetup = FittingSetup & Flaws;

const throughFold: Parts['trainingRows'] = (_bars, labels, { end }) =>
  keep(presentIn(labels.values), (row) => row < end);

function firstOf(rows: Rows, outcomes: Outcomes, count: number): [Rows, Outcomes] {
  return [rowsAt(rows, rows.at.subarray(0, count)), { ...outcomes, values: outcomes.values.subarray(0, count) }];
}

/** Features are selected and differenced before the split, with the test dates in view. */
function preparing(parts: Parts, { folds, trainedUpTo = folds[0].start }: FlawedSetup): Parts {
  const models = mapValues(
    parts.models,
    (model): Model => ({
      ...model,
      fit: (rows, outcomes, ...rest) => model.fit(...firstOf(rows, outcomes, indexFrom(rows.at, trainedUpTo)), ...rest),
    }),
  );
  return { ...parts, models, trainingRows: throughFold };
}

/** The network stops early on the rows that it is scored on. Features are still chosen and scaled, and weights fitted, before them. */
function stopping(parts: Parts, { folds }: FlawedSetup): Parts {
  const scoredFrom = (at: Int32Array): number =>
    indexFrom(at, folds.findLast(({ start }) => start <= at[at.length - 1])?.start ?? Infinity);
  const { select } = parts.preparations;
  const selectEarlier: typeof select.fit = (rows, outcomes, ...rest) =>
    select.fit(...firstOf(rows, outcomes, scoredFrom(rows.at)), ...rest);
  const network = networkModel(cnn.space, cnnNetwork, {
    split: (at) => [scoredFrom(at), scoredFrom(at)],
    scales: (rows) => scalesOf(rowsAt(rows, rows.at.subarray(0, scoredFrom(rows.at)))),
  });
  return {
    ...parts,
    trainingRows: throughFold,
    preparations: { ...parts.preparations, select: { ...select, fit: selectEarlier } },
    models: { ...parts.models, cnn: network },
  };
}

interface Posterior {
  readonly params: BayesParams;
  readonly vocabulary: readonly string[];
  readonly weights: readonly Float64Array[];
  readonly logPriors: readonly number[];
}

/** The prior times the likelihood of every post of the bar, taken at its word. Where a middle class leads, it gives even odds. */
const rawBayes: Model<BayesParams, Posterior> = {
  space: WORD_MODELS['naive-bayes'].space as Model<BayesParams>['space'],
  async fit(rows, outcomes, attempts) {
    return attempts.map(({ params }) => {
      const { vocabulary, counts } = trainingCounts(rows, params);
      const ofPosts = new Int8Array(counts.starts.length - 1);
      for (const [bar, own] of classesOf(rows, outcomes, params.classes).entries())
        ofPosts.fill(own, counts.bounds[bar], counts.bounds[bar + 1]);
      const weights = fitBayes(encoded(counts, params), ofPosts, params.classes, params.event, params.alpha);
      return {
        params,
        vocabulary,
        weights,
        logPriors: weights.map((_, own) => Math.log(1 + ofPosts.filter((each) => each === own).length)),
      };
    });
  },
  async predict({ params, vocabulary, weights, logPriors }, rows) {
    const posts = encoded(countsOf(rows, vocabulary, params), params);
    return mapped(rows.at, (_, bar) => {
      const scores = weights.map((own, i) => {
        let score = logPriors[i];
        for (let post = posts.bounds[bar]; post < posts.bounds[bar + 1]; post++) score += marginOf(posts, post, own);
        return score;
      });
      const [lowest, highest] = [scores[0], scores[scores.length - 1]];
      return Math.max(...scores) > Math.max(lowest, highest) ? 0.5 : 1 / (1 + Math.exp(lowest - highest));
    });
  },
};

const FLAWS = {
  stopping,
  preparing,
  posterior: (parts: Parts): Parts => ({ ...parts, models: { ...parts.models, 'naive-bayes': rawBayes } }),
};

export default function flawedFitting(setup: FlawedSetup): Promise<FittingJobs> {
  return fitting(setup, async () =>
    setup.flaws.reduce((parts, flaw) => FLAWS[flaw](parts, setup), await loadParts(setup)),
  );
}
