import { describe, expect, test } from 'vitest';
import { DAY } from '../src/core/time.ts';
import { clarkWest } from '../src/evidence/clark-west.ts';
import { priceScores } from '../src/evidence/prices.ts';
import { scorecardOf } from '../src/evidence/scorecard.ts';
import { performanceOf } from '../src/evidence/scores.ts';
import { holdoutScores } from '../src/evidence/significance.ts';
import { meanBlock, SuperiorAbility } from '../src/evidence/spa.ts';
import { verdictOf } from '../src/evidence/verdict.ts';
import { lagsFor } from '../src/stats/newey-west.ts';
import { Random } from '../src/stats/random.ts';
import { expected, floats } from './helpers.ts';

function cardOf(outcomes, chances, horizon = 1) {
  const times = floats(...outcomes.map((_, day) => day * DAY));
  const baselines = new Map(chances.map((chance) => [`always ${chance}`, { times, values: times.map(() => chance) }]));
  return scorecardOf({ kind: 'probability', horizon, values: floats(...outcomes) }, times, baselines);
}

function spa(forecasts, block = 5) {
  const ability = new SuperiorAbility(forecasts[0].length, block, new Random(1));
  return ability.pValue(Math.max(...forecasts.map((gains) => ability.add(floats(...gains)))));
}

test('scores, by hand, leave out unknown outcomes and take the best baseline', () => {
  const scores = performanceOf(cardOf([1, 0, NaN, 1, 1], [0.1, 0.5]), floats(0.8, 0.6, 0.9, 0.4, 0.8));
  const loss = -Math.log(0.8 * 0.4 * 0.4 * 0.8) / 4;
  expect(scores).toMatchObject({
    n: 4,
    accuracy: 0.5,
    baseRate: 0.75,
    baselineAccuracy: 0.5,
    baseline: 'always 0.5',
    to: '1970-01-05',
  });
  expect(scores.confusion).toEqual({ trueUp: 2, falseUp: 1, trueDown: 0, falseDown: 1 });
  expect([scores.loss, scores.skill]).toBeNear([loss, 1 - loss / Math.LN2]);
});

describe('the test for superior predictive ability', () => {
  const { gains, block, pValue } = expected('arch');
  const shifted = (by) => gains.map((series) => series.map((gain) => gain + by));

  test('agrees with arch, within the noise of resampling', () => {
    expect(Math.abs(spa(gains, block) - pValue)).toBeLessThan(3 * Math.sqrt(pValue / 5000));
  });

  test('is studentised: the scale of a forecast does not matter', () => {
    expect(spa(gains.map((series, i) => series.map((gain) => gain * 10 ** -i)))).toBeCloseTo(spa(gains), 3);
  });

  test('gives a result in the degenerate cases', () => {
    expect(spa(shifted(2))).toBeLessThan(0.001);
    expect(spa(shifted(-2))).toBe(1);
    expect(spa([gains[0], gains[0]])).toBe(spa([gains[0]]));
    expect(spa([gains[0].map((gain) => gain * 1e-16)])).toBe(1);
    expect(spa([gains[0].map(() => 0)])).toBe(1);
    expect(spa([gains[0].map(() => 0.1)])).toBeLessThan(0.001);
    expect(spa([[0.1, -0.2]], 1)).toBe(1);
  });

  test('is seldom fooled by the best of 20 useless forecasts, unlike a plain t test', () => {
    const random = new Random('noise');
    const ability = () => new SuperiorAbility(120, 2, random);
    const results = Array.from({ length: 60 }, ability).map((each) => {
      const best = Math.max(
        ...Array.from({ length: 20 }, () => each.add(new Float64Array(120).map(() => random.normal()))),
      );
      return { naive: best > 1.645, corrected: each.pValue(best) < 0.05 };
    });
    expect(results.filter(({ naive }) => naive).length).toBeGreaterThan(30);
    expect(results.filter(({ corrected }) => corrected).length).toBeLessThanOrEqual(7);
  });

  test('uses blocks of 10 days at a horizon of 1, and 28 at 7', () => {
    expect([meanBlock(1500, 1, DAY), meanBlock(1500, 7, DAY)]).toEqual([10, 28]);
  });
});

describe('Clark-West', () => {
  const { y, baseline, model, lags, pValue } = expected('statsmodels');
  const card = cardOf(y, [baseline], 3);

  test('equals the HAC t test of statsmodels', () => {
    expect(lagsFor(y.length, 3)).toBe(lags);
    expect(clarkWest(card, floats(...model))).toBeCloseTo(pValue, 9);
  });

  test('gives 1 for the baseline itself', () => {
    expect(clarkWest(card, card.baseline.values)).toBe(1);
  });

  test('is multiplied by the number of looks', () => {
    const [once, thrice] = [1, 3].map((looks) => holdoutScores(card, floats(...model), looks));
    expect(thrice.pValue).toBeCloseTo(3 * once.pValue, 12);
    expect(thrice.detectableEdge).toBeGreaterThan(once.detectableEdge);
  });
});

test.each([
  ['validation', { pValue: 0.04 }, 'edge'],
  ['validation', { pValue: 0.05 }, 'no-edge'],
  ['holdout', { pValue: 0.04 }, 'no-edge'],
  ['holdout', { pValue: 0.02 }, 'edge'],
  ['holdout', { pValue: 0.001, skill: -0.001 }, 'no-edge'],
  ['holdout', { pValue: 0.001, n: 99 }, 'too-little-data'],
  ['validation', { pValue: 0.001, accuracy: 0.68 }, 'edge'],
  ['validation', { pValue: 0.001, accuracy: 0.9 }, 'suspect'],
  ['validation', { pValue: 0.5, accuracy: 0.9, baseRate: 0.9 }, 'no-edge'],
])('on %s, %o is %s', (basis, scores, verdict) => {
  expect(verdictOf(basis, { n: 600, accuracy: 0.56, baseRate: 0.51, skill: 0.01, ...scores }, 1)).toBe(verdict);
});

describe('prices', () => {
  test("yesterday's price as a forecast, by hand, is no better than the last price", () => {
    const close = floats(100, 102, 101);
    const labels = {
      kind: 'return',
      horizon: 1,
      values: floats(102, 101, 103).map((price, i) => price / close[i] - 1),
    };
    const card = scorecardOf(labels, close, new Map([['martingale', { times: close, values: floats(0, 0, 0) }]]));
    const { price, skill, pValue } = holdoutScores(card, floats(0, 0, 0), 1);
    expect([price.model.rmse, price.model.mae, 100 * price.model.mape]).toBeNear([1.732, 1.667, 1.63], 1e-3);
    expect([skill, pValue, price.dieboldMariano.pValue, price.martingale]).toEqual([0, 1, 1, price.model]);
  });

  test('Diebold-Mariano equals the HAC t test of statsmodels', () => {
    const { model, dieboldMariano } = expected('statsmodels');
    const outcomes = floats(...dieboldMariano.returns);
    const card = { rows: Int32Array.from(outcomes.keys()), close: outcomes.map(() => 1), outcomes, horizon: 3 };
    expect(
      priceScores(
        card,
        floats(...model).map((p) => (p - 0.5) / 10),
      ).dieboldMariano.statistic,
    ).toBeCloseTo(dieboldMariano.statistic, 8);
  });
});
