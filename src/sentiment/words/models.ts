// Forecasters that read the words of each bar's posts, and nothing else.
import { range } from '../../core/arrays.ts';
import { oneOf, real, type Space, whole } from '../../core/space.ts';
import type { Params } from '../../core/types.ts';
import type { Rows } from '../../features/rows.ts';
import { type BoostingParams, boosting, type Ensemble } from '../../models/boosting.ts';
import type { Model } from '../../models/model.ts';
import { fitLogistic } from '../ngram/logistic.ts';
import { type EventModel, fitBayes } from './bayes.ts';
import {
  type Classifier,
  countsOf,
  fitCalibrated,
  predictCalibrated,
  pullsOf,
  trainingCounts,
  type VocabularyParams,
  type WordState,
} from './calibrated.ts';
import { fitSvm } from './svm.ts';
import { presence, type Vectors } from './vectors.ts';

/** On each side. */
const TELLING_WORDS = 12;

const vocabulary = (sizes: number[], most: number): Space<VocabularyParams> => ({
  size: whole(sizes, 1, most),
  stop: oneOf(['yes'], ['yes', 'no']),
  stem: oneOf(['yes', 'no']),
});

function calibrated<P extends VocabularyParams & Params>(
  space: Space<P>,
  classifier: Classifier<P>,
): Model<P, WordState<P>> {
  return {
    space,
    async fit(rows, outcomes, attempts, checkpoint) {
      const states: WordState<P>[] = [];
      for (const attempt of attempts) states.push(await fitCalibrated(classifier, rows, outcomes, attempt, checkpoint));
      return states;
    },
    predict: (state, rows) => predictCalibrated(classifier, state, rows),
    leading(state) {
      const pulls = pullsOf(state);
      const sides = [1, -1].flatMap((side) => strongest(pulls.map((pull) => side * pull)));
      return sides
        .sort((a, b) => Math.abs(pulls[b]) - Math.abs(pulls[a]))
        .map((word) => `${pulls[word] > 0 ? '+' : '-'}${state.vocabulary[word]}`);
    },
  };
}

function strongest(pulls: Float64Array): number[] {
  const pulling = [...pulls.keys()].filter((word) => pulls[word] > 0);
  return pulling.sort((a, b) => pulls[b] - pulls[a]).slice(0, TELLING_WORDS);
}

export type BayesParams = VocabularyParams & { event: EventModel; classes: number; alpha: number };

export const encoded = (counts: Vectors, { event }: BayesParams): Vectors =>
  event === 'bernoulli' ? presence(counts) : counts;

const naiveBayes = calibrated<BayesParams>(
  {
    ...vocabulary([100, 500, 2000], 100_000),
    event: oneOf(['bernoulli', 'multinomial']),
    classes: whole([2, 3, 5], 2, 20),
    alpha: real([1], 1e-6, 1e6),
  },
  {
    encode: encoded,
    fit: (posts, classes, { params }) => fitBayes(posts, classes, params.classes, params.event, params.alpha),
  },
);

type LinearParams = VocabularyParams & { c: number };

function linearIn(solve: typeof fitSvm): Model {
  return calibrated<LinearParams>(
    { ...vocabulary([100, 500, 2000], 100_000), c: real([0.01, 0.1, 1], 1e-6, 1e3) },
    {
      encode: (counts) => presence(counts, true),
      fit(posts, classes, { params, random }) {
        const signs = classes.map((own) => 2 * own - 1);
        return [new Float64Array(posts.width + 1), solve(posts, signs, params.c, random)];
      },
    },
  );
}

/** Each bar's mean vector: the share of its posts that hold each word. */
function sharesOf({ bounds, starts, columns, width }: Vectors, names: readonly string[]): Rows {
  const bars = bounds.length - 1;
  const values = new Float32Array(bars * width);
  for (let bar = 0; bar < bars; bar++) {
    for (let entry = starts[bounds[bar]]; entry < starts[bounds[bar + 1]]; entry++)
      values[bar * width + columns[entry]] += 1 / (bounds[bar + 1] - bounds[bar]);
  }
  return { names, values, close: new Float64Array(bars), at: range(0, bars) };
}

const wordBoosting: Model<
  VocabularyParams & BoostingParams,
  { params: VocabularyParams; vocabulary: string[]; ensemble: Ensemble }
> = {
  space: { ...vocabulary([100, 300], 2000), ...boosting.space },
  async fit(rows, outcomes, attempts, checkpoint) {
    const states = [];
    for (const attempt of attempts) {
      const { vocabulary: words, counts } = trainingCounts(rows, attempt.params);
      const [ensemble] = await boosting.fit(sharesOf(counts, words), outcomes, [attempt], checkpoint);
      states.push({ params: attempt.params, vocabulary: words, ensemble });
    }
    return states;
  },
  predict: ({ params, vocabulary: words, ensemble }, rows) =>
    boosting.predict(ensemble, sharesOf(countsOf(rows, words, params), words)),
  leading({ vocabulary: words, ensemble }) {
    const splits = new Float64Array(words.length);
    for (const tree of ensemble.trees) for (const word of tree.features) splits[word]++;
    return strongest(splits).map((word) => words[word]);
  },
};

const TABLE = {
  'naive-bayes': naiveBayes,
  'word-linear': linearIn((posts, signs, c, random) => fitLogistic(posts, signs, c, random).weights),
  'word-svm': linearIn(fitSvm),
  'word-boosting': wordBoosting,
};

export const WORD_MODELS: Record<keyof typeof TABLE, Model> = TABLE;

export const readsWords = (model: string): boolean => Object.hasOwn(WORD_MODELS, model);
