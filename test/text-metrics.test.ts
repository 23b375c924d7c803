import fc from 'fast-check';
import { expect, test } from 'vitest';
import { classificationOf, compare } from '../src/sentiment/metrics.ts';
import { POLARITIES, sentimentFrom } from '../src/sentiment/scorer.ts';
import { pairedT, wilcoxon } from '../src/stats/paired.ts';
import { ranksOf, rocAuc } from '../src/stats/ranks.ts';
import { expected, floats } from './helpers.ts';

const reference = expected('text');
const labelled = (labels) => labels.map((label) => ({ polarity: POLARITIES[label] }));

test.each(reference.paired)('the paired tests equal SciPy on $differences.length pairs', (each) => {
  for (const [name, run] of Object.entries({ pairedT, wilcoxon })) {
    expect(Object.values(run(floats(...each.differences)))).toBeNear(each[name]);
  }
});

test('degenerate comparisons give a result', () => {
  for (const differences of [floats(), floats(0, 0, 0), floats(1)]) {
    expect([pairedT(differences).pValue, wilcoxon(differences).pValue]).toEqual([1, 1]);
  }
  expect(pairedT(floats(1, 1, 1))).toEqual({ statistic: null, pValue: 0 });
  // Two of the eight patterns of signs are as one-sided.
  expect(wilcoxon(floats(1, 1, 1)).pValue).toBe(0.25);
});

test('accuracy, macro-F1, AUC and confusion equal scikit-learn', () => {
  const { labels, support, accuracy, macroF1, auc, confusion } = reference.metrics;
  const ours = classificationOf(labelled(labels), support.map(sentimentFrom));
  expect([ours.accuracy, ours.macroF1, ...Object.values(ours.auc)]).toBeNear([accuracy, macroF1, ...auc]);
  expect(ours.confusion).toEqual(confusion);
});

test('without neutral examples the sign decides, and a score of 0 is wrong', () => {
  const examples = labelled([0, 2, 2]);
  const leaning = [sentimentFrom([0.2, 0.7, 0.1]), sentimentFrom([0.1, 0.7, 0.2]), sentimentFrom([0, 1, 0])];
  // By hand: F1 is 1 for negative, and 2/3 for positive.
  expect(classificationOf(examples, leaning)).toMatchObject({
    accuracy: 2 / 3,
    macroF1: (1 + 2 / 3) / 2,
    auc: { negative: 1, neutral: null, positive: 1 },
  });
  const always = examples.map(() => sentimentFrom([1, 0, 0]));
  expect(compare(examples, leaning, always).difference).toBe(1 / 3);
});

test('AUC is the share of pairs in the right order, and ranks sum as without ties', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.integer({ min: -3, max: 3 }), fc.boolean())), (items) => {
      const scores = Float64Array.from(items, ([score]) => score);
      const wins = items.flatMap(([a, member]) =>
        items.filter(([, other]) => member && !other).map(([b]) => (Math.sign(a - b) + 1) / 2),
      );
      expect([rocAuc(scores, (i) => items[i][1])]).toBeNear([wins.reduce((a, b) => a + b, 0) / wins.length]);
      expect(ranksOf(scores).reduce((a, b) => a + b, 0)).toBe((items.length * (items.length + 1)) / 2);
    }),
  );
});
