import { expect, test } from 'vitest';
import { comparisonLegend } from '../src/study/comparison.ts';

test('the legend blames validation only for a coin that passed on the holdout', () => {
  const scores = { n: 600, accuracy: 0.53, baseRate: 0.51, pValue: 0.01 };
  const coin = (coin, skill) => ({ coin, verdict: 'no-edge', horizon: 1, holdout: { ...scores, skill } });
  expect(comparisonLegend([coin('SOL', 0.01), coin('XRP', -0.01)])).toMatch(/hold\. SOL passed on the holdout/);
});
