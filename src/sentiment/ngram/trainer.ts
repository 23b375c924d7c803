import { join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { groupBy, minBy } from '../../core/arrays.ts';
import { stopIfAsked } from '../../core/errors.ts';
import { oneOf, real, whole } from '../../core/space.ts';
import type { Params } from '../../core/types.ts';
import { LOSSES } from '../../stats/loss.ts';
import { mean } from '../../stats/moments.ts';
import { writeWhole } from '../../workspace/atomic.ts';
import { readModelFile } from '../model-folder.ts';
import { classCounts, type Example, POLARITIES, type Sentiment } from '../scorer.ts';
import { Vocabulary } from '../text/vocabulary.ts';
import type { Trainer, Trial } from '../trainer.ts';
import { type Classifier, classify, type Encoding, encode, type Fitted, fitClassifier, fitEncoding } from './model.ts';

const FILE = 'ngram.json';

export const ngram: Trainer = {
  space: {
    words: whole([2], 1, 4),
    letters: whole([4], 0, 8),
    stop: oneOf(['no'], ['no', 'yes']),
    stem: oneOf(['no'], ['no', 'yes']),
    minCount: whole([2], 1, 1000),
    c: real([0.5, 1, 2, 4, 8, 16], 0.001, 100),
  },

  async train({ train, validation, grid, seed, folder }, { signal, onProgress }) {
    const trials: Trial[] = [];
    const report = async (): Promise<void> => {
      onProgress?.({ task: 'Training', done: trials.length, total: grid.length + 1 });
      await breathe();
      stopIfAsked(signal);
    };
    for (const sharing of groupBy(grid, ({ c, ...rest }) => JSON.stringify(rest))) {
      await report();
      const [encoding, rows] = encodingFor(train, sharing[0]);
      const unseen = encode(encoding, validation);
      let classifier: Fitted | undefined;
      for (const params of sharing) {
        classifier = fitClassifier(rows, train, params.c as number, seed, { start: classifier });
        trials.push({ params, loss: logLoss(validation, classify(classifier, unseen)) });
        await report();
      }
    }
    // With the settings chosen, the validation examples can teach too.
    const winner = minBy(trials, ({ loss }) => loss).params;
    const all = train.concat(validation);
    const [encoding, rows] = encodingFor(all, winner);
    const classifier = fitClassifier(rows, all, winner.c as number, seed);
    // A class's share of a labelled set says nothing about the posts to be scored, and a weak model would call little else.
    const counts = Object.values(classCounts(all)).filter((count) => count > 0);
    await writeWhole(join(folder, FILE), serialise(encoding, classifier, counts));
    return { winner, trials };
  },

  async load(folder) {
    const [encoding, classifier, counts] = await readModelFile(folder, FILE, parse);
    return { readsAspect: false, score: async (queries) => classify(classifier, encode(encoding, queries), counts) };
  },
};

function encodingFor(
  train: readonly Example[],
  { words, letters, stop, stem, minCount }: Params,
): ReturnType<typeof fitEncoding> {
  const options = { words: Number(words), letters: Number(letters), stop: stop === 'yes', stem: stem === 'yes' };
  return fitEncoding(train, options, Number(minCount));
}

function logLoss(examples: readonly Example[], sentiments: readonly Sentiment[]): number {
  return mean(
    examples.map(({ polarity }, i) => LOSSES.probability.value(1, sentiments[i].support[POLARITIES.indexOf(polarity)])),
  );
}

function serialise(
  { options, vocabulary, rarity }: Encoding,
  { classes, weights }: Classifier,
  counts: readonly number[],
): string {
  const rounded = (values: Float64Array): number[] => Array.from(values, (value) => Math.round(value * 1e6) / 1e6);
  return JSON.stringify({
    options,
    classes,
    counts,
    terms: vocabulary.terms,
    rarity: rounded(rarity),
    weights: weights.map(rounded),
  });
}

/** A model of format 1 has no counts. */
function parse(text: string): [Encoding, Classifier, number[] | undefined] {
  const { options, classes, counts, terms, rarity, weights } = JSON.parse(text);
  const numbers = (values: number[], length: number): Float64Array => {
    if (values.length !== length || !values.every(Number.isFinite)) throw new Error('its weights do not fit its terms');
    return Float64Array.from(values);
  };
  return [
    { options, vocabulary: new Vocabulary(terms), rarity: numbers(rarity, terms.length) },
    { classes, weights: weights.map((each: number[]) => numbers(each, terms.length + 1)) },
    counts && [...numbers(counts, classes.length)],
  ];
}
