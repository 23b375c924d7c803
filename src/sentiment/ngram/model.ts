// Logistic regression on the presence of n-grams, weighted by their rarity.
import { LOSSES } from '../../stats/loss.ts';
import { sum } from '../../stats/moments.ts';
import { Random } from '../../stats/random.ts';
import {
  classesOf,
  type Example,
  POLARITIES,
  type Polarity,
  type Query,
  type Sentiment,
  sentimentFrom,
} from '../scorer.ts';
import { bagsOf } from '../text/bags.ts';
import { documentCounts, marginOf, type SparseRows } from '../text/sparse.ts';
import type { TermOptions } from '../text/terms.ts';
import { Vocabulary } from '../text/vocabulary.ts';
import { fitLogistic, type Logistic } from './logistic.ts';

/** What turns texts into rows. */
export interface Encoding {
  readonly options: TermOptions;
  readonly vocabulary: Vocabulary;
  /** Each term's inverse document frequency. */
  readonly rarity: Float64Array;
}

/** A regression for each class against the rest. Of two classes, the first needs none. */
export interface Classifier {
  readonly classes: readonly Polarity[];
  readonly weights: readonly Float64Array[];
}

const textsOf = (queries: readonly Query[]): string[] => queries.map(({ text }) => text);

/** The rows are those of scikit-learn's `TfidfVectorizer(binary=True)`. */
export function fitEncoding(train: readonly Query[], options: TermOptions, minCount: number): [Encoding, SparseRows] {
  const { vocabulary, counts } = Vocabulary.fit(bagsOf(textsOf(train), options), minCount);
  const rarity = Float64Array.from(documentCounts(counts), (count) => 1 + Math.log((1 + train.length) / (1 + count)));
  return [{ options, vocabulary, rarity }, weighted(counts, rarity)];
}

export function encode({ options, vocabulary, rarity }: Encoding, queries: readonly Query[]): SparseRows {
  return weighted(vocabulary.counts(bagsOf(textsOf(queries), options)), rarity);
}

/** Replaces counts by rarities, and scales each row to length 1. */
function weighted(rows: SparseRows, rarity: Float64Array): SparseRows {
  const { starts, columns, values } = rows;
  for (let row = 0; row + 1 < starts.length; row++) {
    let squares = 0;
    for (let entry = starts[row]; entry < starts[row + 1]; entry++) squares += rarity[columns[entry]] ** 2;
    const scale = 1 / Math.sqrt(squares);
    for (let entry = starts[row]; entry < starts[row + 1]; entry++) values[entry] = scale * rarity[columns[entry]];
  }
  return rows;
}

export interface Fitted extends Classifier {
  readonly solutions: readonly Logistic[];
}

/** `start` was fitted on the same rows. */
export function fitClassifier(
  rows: SparseRows,
  train: readonly Example[],
  c: number,
  seed: number,
  { tolerance, start }: { tolerance?: number; start?: Fitted } = {},
): Fitted {
  const classes = classesOf(train);
  const solutions = classes.slice(classes.length === 2 ? 1 : 0).map((each, i) => {
    const signs = Int8Array.from(train, ({ polarity }) => (polarity === each ? 1 : -1));
    return fitLogistic(rows, signs, c, new Random('ngram', seed, each), { tolerance, start: start?.solutions[i] });
  });
  return { classes, weights: solutions.map(({ weights }) => weights), solutions };
}

/** With the `counts` of the classes in training, the probabilities are as if all classes had been equally common. */
export function classify({ classes, weights }: Classifier, rows: SparseRows, counts?: readonly number[]): Sentiment[] {
  return Array.from({ length: rows.starts.length - 1 }, (_, row) => {
    const chances = weights.map((each) => LOSSES.probability.predict(marginOf(rows, row, each)));
    if (chances.length < classes.length) chances.unshift(1 - chances[0]);
    const odds = counts ? chances.map((chance, i) => chance / counts[i]) : chances;
    const [negative, neutral, positive] = POLARITIES.map((each) => (odds[classes.indexOf(each)] ?? 0) / sum(odds));
    return sentimentFrom([negative, neutral, positive]);
  });
}
