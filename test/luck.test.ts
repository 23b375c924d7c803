// Expected values are from bench/peers/luck_expected.py (SciPy, statsmodels and arch), or else worked by hand.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { positionsOf } from '../src/backtest/positions.ts';
import { foresightOf } from '../src/evidence/foresight.ts';
import { binomialTail, pesaranTimmermann } from '../src/evidence/luck/calls.ts';
import { luckOf } from '../src/evidence/luck/luck.ts';
import { overfittingOf } from '../src/evidence/luck/overfitting.ts';
import { luckiestSharpe, probabilisticSharpe } from '../src/evidence/luck/sharpe.ts';
import { periodOf } from '../src/evidence/period.ts';
import { reliabilityOf } from '../src/evidence/reliability.ts';
import { scorecardOf } from '../src/evidence/scorecard.ts';
import { holdoutScores } from '../src/evidence/significance.ts';
import { labelsOf } from '../src/features/labels.ts';
import { Random } from '../src/stats/random.ts';
import { barsAt, expected, floats } from './helpers.ts';

const reference = expected('luck');

/** The last close needs no call. The baseline is a coin flip. */
function periodFor(closes, chances, keys = {}) {
  const { horizon = 1, ...costs } = keys;
  const prices = barsAt(closes);
  const predictions = { kind: 'probability', horizon, times: prices.times, values: floats(...chances, 1) };
  const coin = { ...predictions, values: prices.times.map(() => 0.5) };
  const card = scorecardOf(
    labelsOf(prices, { name: 'direction', horizon }),
    prices.close,
    new Map([['coin-flip', coin]]),
  );
  const trading = { fee: 0, slippage: 0, riskFree: 0, position: 'long-short', ...costs };
  return periodOf({ prices, predictions, card, scores: holdoutScores(card, predictions.values, 1), trading });
}
const luckFor = (...given) => luckOf(periodFor(...given), { tries: 1 });

describe('against the references', () => {
  const luck = luckFor(reference.close, reference.chances, { position: 'long-only' });

  test('the binomial test equals SciPy, also on the published 226 of 433', () => {
    expect(luck.binomial.pValue).toBeCloseTo(reference.binomial, 10);
    expect(binomialTail(226, 433, 223 / 433)).toBeCloseTo(reference.published, 10);
    expect(reference.published).toBeCloseTo(0.405, 3);
  });

  test('Pesaran-Timmermann equals statsmodels, and is undefined for a constant call', () => {
    expect(Object.values(luck.pesaranTimmermann)).toBeNear(Object.values(reference.pesaranTimmermann));
    expect(pesaranTimmermann({ trueUp: 5, falseUp: 4, trueDown: 0, falseDown: 0 })).toBeNull();
  });

  test.each(['accuracy', 'skill', 'sharpe'])("the interval of the %s is arch's, to within resampling", (name) => {
    const [low, high] = reference[name];
    expect(Math.abs(luck.intervals[name].low - low)).toBeLessThan(0.05 * (high - low));
    expect(Math.abs(luck.intervals[name].high - high)).toBeLessThan(0.05 * (high - low));
  });

  test("the probabilistic Sharpe ratio follows from SciPy's moments", () => {
    expect(luck.sharpe.probabilistic).toBeCloseTo(reference.probabilistic, 8);
  });

  test("the deflated one gives its authors' example, with the plain kurtosis", () => {
    const record = { sharpe: 2.5 / Math.sqrt(250), returns: 1250, skewness: -3, kurtosis: 10 };
    expect(probabilisticSharpe(record, luckiestSharpe(100, 0.5 / 250))).toBeCloseTo(0.9004, 4);
  });

  test('the chance of overfitting equals the longhand count over all 12,870 splits', () => {
    const { probability, loss } = overfittingOf(reference.blocks.map((gains) => floats(...gains)));
    expect([probability, loss]).toBeNear([reference.overfitting.probability, reference.overfitting.loss]);
  });
});

test('overfitting is undefined for one trial, one half for equal ones, and none for one that always wins', () => {
  const flat = (gain) => new Float64Array(16).fill(gain);
  expect(overfittingOf([flat(1)])).toBeNull();
  expect(overfittingOf([flat(1), flat(1), flat(1)]).probability).toBe(0.5);
  expect(overfittingOf([flat(-1), flat(1), flat(0)])).toEqual({ probability: 0, loss: 0, trials: 3 });
});

test('calls that overlap count once', () => {
  const { binomial } = luckFor(reference.close, reference.chances, { horizon: 7 });
  expect(binomial.calls).toBe(Math.ceil(394 / 7));
});

describe('short from 100 to 80, then long to 120', () => {
  // 1,000 becomes 1,200 and then 1,800. Holding gives 1,200.
  const luck = luckFor([100, 90, 80, 100, 120], [0, 0, 1, 1]);

  test('the long trade makes three quarters of the profit, and the short is the whole lead', () => {
    expect(luck.bestTrade).toMatchObject({
      side: 'long',
      from: '2024-01-03',
      profit: expect.closeTo(600),
      share: expect.closeTo(0.75),
    });
    expect(luck.bestDeparture).toEqual({ from: '2024-01-01', to: '2024-01-03', without: 1200, wholeEdge: true });
  });

  test('of the five days to turn long on, it took the best', () => {
    // They end at 1,200, 1,466.67, 1,800, 1,200 and 800.
    expect(luck.flipSweep).toMatchObject({
      strategies: 5,
      median: 1200,
      asGood: 0.2,
      alwaysLong: 1200,
      beatingAlwaysLong: 2,
    });
  });

  test('its own calls on other dates never do as well', () => {
    expect(luck.random.sameTurnover.asGood).toBe(0);
    // One coin in 16 makes all four calls.
    expect(luck.random.coinFlip.asGood).toBeCloseTo(1 / 16, 1);
  });
});

test('the cost that ends the profit of one long trade from 100 to 102 is 2 / 202', () => {
  expect(luckFor([100, 101, 102], [1, 1]).breakEven).toEqual({ profit: expect.closeTo(2 / 202, 7), lead: 0 });
});

test('slices, and regimes, compound to the whole return and hold every call', () => {
  const moves = fc.array(fc.tuple(fc.double({ min: 0.7, max: 1.4, noNaN: true }), fc.boolean()), {
    minLength: 3,
    maxLength: 300,
  });
  const property = fc.property(moves, (days) => {
    const closes = [100];
    for (const [factor] of days) closes.push(closes.at(-1) * factor);
    const period = periodFor(
      closes,
      days.map(([, up]) => (up ? 0.6 : 0.4)),
      { fee: 0.001 },
    );
    const { slices, regimes } = luckOf(period, { tries: 1 });
    for (const parts of [slices, Object.values(regimes)]) {
      expect(parts.reduce((total, { model }) => total * (1 + model), 1000)).toBeCloseTo(
        period.backtests.model.metrics.finalEquity,
        4,
      );
      expect(parts.reduce((total, { calls }) => total + calls, 0)).toBe(days.length);
    }
    expect(slices).toHaveLength(Math.ceil(days.length / 90));
  });
  fc.assert(property, { seed: 1, numRuns: 15 });
});

test('a bar is in a bull market if the close before it was above its trailing mean', () => {
  const { bull, bear } = luckFor([100, 110, 121, 60, 30], [1, 1, 1, 1]).regimes;
  expect([bull.calls, bull.buyAndHold, bear.calls, bear.buyAndHold]).toBeNear([2, 60 / 110 - 1, 2, 1.1 * 0.5 - 1]);
});

test('a call stands for its horizon, and with none standing the position is flat', () => {
  expect(positionsOf({ sizes: floats(1, NaN, -1, NaN, NaN, NaN, 1), bars: 3 })).toBeNear([1, 1, 0, -1, -1, 0, 1]);
});

test('reliability groups keep equal forecasts together', () => {
  const closes = Array.from({ length: 301 }, (_, day) => 100 + (day % 3));
  const { card, predictions } = periodFor(
    closes,
    closes.slice(1).map((_, day) => (day % 3 === 2 ? 0.3 : 0.7)),
  );
  expect(
    reliabilityOf(card, predictions.values).flatMap(({ calls, forecast, observed }) => [calls, forecast, observed]),
  ).toBeNear([100, 0.3, 0, 200, 0.7, 1]);
});

describe('one series against the outcome', () => {
  const random = new Random('foresight');
  const moves = { values: Float64Array.from({ length: 1500 }, () => Number(random.uniform() < 0.5)), horizon: 1 };
  const rightOn = (share, size = () => Math.abs(random.normal())) =>
    moves.values.map((rose) => size() * (random.uniform() < share === rose > 0 ? 1 : -1));

  test('a 65% rule is never too good, in 200 tries', () => {
    expect(Array.from({ length: 200 }, () => foresightOf(rightOn(0.65), [moves])).filter(Boolean)).toEqual([]);
  });

  test.each([
    ['a noisy sign', rightOn(0.8), 0.8],
    ['a reversed flag', rightOn(0, () => 1), 1],
    ['a column that is mostly empty', rightOn(1).map((value, row) => (row < 100 ? value : NaN)), 1],
  ])('%s is', (_, series, accuracy) => {
    expect(foresightOf(series, [moves]).accuracy).toBeCloseTo(accuracy, 1);
  });
});
