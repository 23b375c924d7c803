import { mean, sum } from '../stats/moments.ts';
import { pairedT, type TestResult, wilcoxon } from '../stats/paired.ts';
import { rocAuc, rocCurve } from '../stats/ranks.ts';
import { type Example, POLARITIES, type Polarity, type Sentiment } from './scorer.ts';

type Labelled = readonly Pick<Example, 'polarity'>[];

export interface Classification {
  readonly accuracy: number;
  /** The mean F1 of the classes that the examples have. */
  readonly macroF1: number;
  /** Each class against the rest. Null for a class that no example has, or all do. */
  readonly auc: Readonly<Record<Polarity, number | null>>;
  /** A row for each true class and a column for each call, both in the order negative, neutral, positive. */
  readonly confusion: readonly (readonly number[])[];
}

export interface Comparison {
  /** The first scorer's accuracy less the second's. */
  readonly difference: number;
  readonly pairedT: TestResult;
  readonly wilcoxon: TestResult;
}

/** How well the sentiments match the examples' labels, by scikit-learn's definitions. */
export function classificationOf(examples: Labelled, sentiments: readonly Sentiment[]): Classification {
  const calls = callsOn(examples, sentiments);
  const confusion = POLARITIES.map(() => POLARITIES.map(() => 0));
  examples.forEach(({ polarity }, i) => {
    confusion[POLARITIES.indexOf(polarity)][POLARITIES.indexOf(calls[i].polarity)]++;
  });
  const f1 = confusion.flatMap((row, k) =>
    sum(row) > 0 ? (2 * row[k]) / (sum(row) + sum(confusion.map((other) => other[k]))) : [],
  );
  const [negative, neutral, positive] = POLARITIES.map((polarity) => rocAuc(...ranking(examples, calls, polarity)));
  return {
    accuracy: sum(confusion.map((row, k) => row[k])) / examples.length,
    macroF1: mean(f1),
    auc: { negative, neutral, positive },
    confusion,
  };
}

/** One class against the rest, in at most about 200 points. */
export function rocCurveOf(
  examples: Labelled,
  sentiments: readonly Sentiment[],
  polarity: Polarity,
): [number, number][] {
  const points = rocCurve(...ranking(examples, callsOn(examples, sentiments), polarity));
  // A point stays if it is the first or the last in its hundredth of the way along.
  const stretch = (i: number): number => (points[i] ? Math.floor(50 * (points[i][0] + points[i][1])) : NaN);
  return points.filter((_, i) => stretch(i) !== stretch(i - 1) || stretch(i) !== stretch(i + 1));
}

/** The support for a class in each call, and which examples belong to it. */
function ranking(examples: Labelled, calls: readonly Sentiment[], polarity: Polarity): Parameters<typeof rocAuc> {
  const place = POLARITIES.indexOf(polarity);
  return [Float64Array.from(calls, ({ support }) => support[place]), (i) => examples[i].polarity === polarity];
}

/** Tests whether two scorers are right equally often, on the same examples. */
export function compare(examples: Labelled, first: readonly Sentiment[], second: readonly Sentiment[]): Comparison {
  const [a, b] = [first, second].map((sentiments) =>
    Float64Array.from(callsOn(examples, sentiments), ({ polarity }, i) => Number(polarity === examples[i].polarity)),
  );
  const differences = a.map((hit, i) => hit - b[i]);
  return { difference: mean(differences), pairedT: pairedT(differences), wilcoxon: wilcoxon(differences) };
}

/** Where no example is neutral, the score alone decides. A score of exactly 0 takes no side, and so is wrong. */
function callsOn(examples: Labelled, sentiments: readonly Sentiment[]): readonly Sentiment[] {
  if (examples.some(({ polarity }) => polarity === 'neutral')) return sentiments;
  return sentiments.map(({ score }) => ({
    score,
    polarity: POLARITIES[Math.sign(score) + 1],
    support: [-score, 0, score],
  }));
}
