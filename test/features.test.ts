import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DAY, HOUR } from '../src/core/time.ts';
import { calendar } from '../src/features/calendar.ts';
import { difference } from '../src/features/differencing.ts';
import { rawIndicators, rsi } from '../src/features/indicators.ts';
import { labelsOf } from '../src/features/labels.ts';
import { FEATURE_SETS, featureRows } from '../src/features/matrix.ts';
import { Window, zScore } from '../src/features/running.ts';
import { rankFeatures, select } from '../src/features/selection.ts';
import { smooth } from '../src/features/smoothing.ts';
import { rangeVolatility } from '../src/features/volatility.ts';
import { meaningsIn } from '../src/report/feature-terms.ts';
import { dickeyFuller } from '../src/stats/dickey-fuller.ts';
import { mean, sampleDeviation } from '../src/stats/moments.ts';
import { barsAt, expected, floats, START, tableOf } from './helpers.ts';

const talib = expected('ta-lib');
const sets = Object.values(FEATURE_SETS);
const panelAt = (closes, values = closes) => ({
  ...barsAt(closes),
  coin: 'X',
  columns: [{ name: 'x', family: 'custom', values: floats(...values) }],
});

describe('indicators', () => {
  const { high, low, close, volume } = talib.bars;

  test.each(Object.keys(rawIndicators()))('%s equals TA-Lib, warm-up included', (name) => {
    const indicator = rawIndicators()[name];
    const values = close.map((_, i) => indicator({ high: high[i], low: low[i], close: close[i], volume: volume[i] }));
    expect(values).toBeNear(talib.indicators[name]);
  });

  test('the trailing z-score equals that of pandas, clipped at 5', () => {
    expect(talib.zScore.values.map(zScore(90))).toBeNear(talib.zScore.scores);
    expect(talib.zScore.scores).toContain(5);
  });

  test.each([1, 1e-9])('RSI(2), worked by hand, with prices times %d', (scale) => {
    const closes = [10, 12, 11, 13, 12, 14].map((price) => price * scale);
    expect(closes.map(rsi(2))).toBeNear([NaN, NaN, 66.667, 85.714, 54.545, 81.481], 1e-5);
  });

  test('a flat price has an RSI of 50', () => {
    expect([7, 7, 7, 7].map(rsi(2))).toEqual([NaN, NaN, 50, 50]);
  });

  test('range volatility, by hand: ln 2 / sqrt(4 ln 2) for a high of twice the low', () => {
    expect(rangeVolatility(1)({ high: 2, low: 1 })).toBeCloseTo(0.416277, 6);
  });

  test('the calendar describes the next bar, and the hour only within a day', () => {
    const daily = Object.fromEntries(calendar({ bar: DAY }));
    // START is a Monday.
    expect([3, 4, 5, 6].map((day) => daily.weekend({ time: START + day * DAY }))).toEqual([0, 1, 1, 0]);
    expect(daily).not.toHaveProperty('daySine');
    expect(Object.fromEntries(calendar({ bar: HOUR })).daySine({ time: START + 5 * HOUR })).toBeCloseTo(Math.SQRT2);
  });
});

const wild = fc.oneof(fc.integer({ min: -100, max: 100 }), fc.constantFrom(NaN, 1e15, -36.98, 0));

test('a running window agrees with a fresh computation, past outliers and gaps', () => {
  fc.assert(
    fc.property(fc.array(wild, { minLength: 20, maxLength: 80 }), fc.integer({ min: 2, max: 15 }), (values, size) => {
      const window = new Window(size);
      values.forEach((value, i) => {
        window.add(value);
        const present = floats(...values.slice(Math.max(0, i + 1 - size), i + 1)).filter(Number.isFinite);
        if (present.length < 2) return;
        const deviation = sampleDeviation(present);
        expect([window.sampleDeviation]).toBeNear([deviation], 1e-8);
        expect(Math.abs(window.mean - mean(present))).toBeLessThanOrEqual(
          1e-9 * (1 + deviation + Math.abs(window.mean)),
        );
      });
    }),
  );
});

test('cut at any row, every feature keeps its earlier values, and none is NaN', () => {
  const closes = fc.array(fc.integer({ min: 1, max: 1000 }), { minLength: 120, maxLength: 120 });
  const column = fc.array(wild, { minLength: 120, maxLength: 120 });
  fc.assert(
    fc.property(closes, column, fc.integer({ min: 1, max: 119 }), (prices, values, cut) => {
      const whole = featureRows(panelAt(prices, values), sets).values;
      const part = featureRows(panelAt(prices.slice(0, cut), values.slice(0, cut)), sets).values;
      expect(Buffer.compare(Buffer.from(part.buffer), Buffer.from(whole.buffer, 0, part.byteLength))).toBe(0);
      expect(whole.every(Number.isFinite)).toBe(true);
    }),
  );
});

test('constant prices give zeros, not rounding noise', () => {
  const { values } = featureRows(panelAt(Array(200).fill(0.1)), [
    FEATURE_SETS.returns,
    FEATURE_SETS.volatility,
    FEATURE_SETS.columns,
  ]);
  expect(new Set(values)).toEqual(new Set([0]));
});

test("a column's features do not depend on its units or level", () => {
  const { close } = talib.bars;
  const features = (values) => featureRows(panelAt(close, values), [FEATURE_SETS.columns]).values;
  expect(features(close.map((value) => 1e6 * value - 2e8))).toBeNear(features(close), 1e-5);
  expect(features(close).some((value) => value !== 0)).toBe(true);
});

describe('labels', () => {
  const direction = (bars, horizon) => labelsOf(bars, { name: 'direction', horizon });

  test('look past the row, and an unchanged close is not up', () => {
    expect(direction(barsAt([100, 110, 99, 120]), 1).values).toEqual(floats(1, 0, 1, NaN));
    expect(direction(barsAt([100, 100]), 1).values[0]).toBe(0);
  });

  test('an unknown outcome is no label', () => {
    const { values, knownAt } = direction(barsAt([100, 101, 102, 103]), 2);
    expect(values).toEqual(floats(1, 1, NaN, NaN));
    expect(knownAt).toEqual(floats(START + 3 * DAY, START + 4 * DAY, NaN, NaN));
    expect(direction(barsAt([100, 101], [16, 18]), 1).values).toEqual(floats(NaN, NaN));
  });
});

describe('selection', () => {
  const { x, y } = expected('lightgbm');
  const { rows, outcomes } = tableOf(
    x.map((row) => [7, ...row]),
    y,
  );

  test('split counts find an interaction, correlation a straight link, and both drop a constant', () => {
    const [bySplits, byCorrelation] = ['splits', 'correlation'].map((by) =>
      rankFeatures(rows, outcomes, by, () => {}).map(({ feature }) => feature),
    );
    expect(bySplits.slice(0, 3)).toEqual(expect.arrayContaining([1, 2]));
    expect(byCorrelation[0]).toBe(3);
    expect([bySplits.toSorted(), byCorrelation.toSorted()]).toEqual(Array(2).fill([1, 2, 3, 4, 5]));
  });

  test('keeps the top k', () => {
    const kept = select.apply(
      select.fit(rows, outcomes, { by: 'correlation', keep: 1, threshold: 0 }, () => {}),
      rows,
    );
    expect(kept.names).toEqual(['x3']);
    expect([...kept.values]).toEqual(x.map((row) => row[2]));
  });
});

describe('preparation', () => {
  const { dickeyFuller: series } = expected('statsmodels');
  const prepared = (step, params, { rows, outcomes }) =>
    step.apply(
      step.fit(rows, outcomes, params, () => {}),
      rows,
    );

  test.each(series)(
    'the Dickey-Fuller test equals statsmodels, with $lags lags',
    ({ values, statistic, lags, stationary }) => {
      expect(dickeyFuller(floats(...values))).toMatchObject({
        statistic: expect.closeTo(statistic, 8),
        lags,
        stationary,
      });
    },
  );

  test('a random walk is differenced, and a stationary series is not', () => {
    const [walk, noise] = series.map(({ values }) => values);
    const { names, values } = prepared(
      difference,
      { when: 'adf' },
      tableOf(
        walk.map((value, i) => [value, noise[i]]),
        walk,
      ),
    );
    expect(names).toEqual(['x0.differenced', 'x1']);
    expect(values.subarray(0, 4)).toBeNear([0, noise[0], walk[1] - walk[0], noise[1]], 1e-6);
  });

  test('a moving average, by hand', () => {
    expect([
      ...prepared(
        smooth,
        { window: 2 },
        tableOf(
          [
            [2, 0],
            [4, 2],
            [8, 6],
          ],
          [0, 0, 0],
        ),
      ).values,
    ]).toEqual([2, 0, 3, 1, 6, 4]);
  });

  test('a threshold keeps what is correlated enough, and never nothing', () => {
    // By hand, the correlations with the outcome are 1, 0.58 and 0.
    const table = tableOf(
      [
        [0, 0, 0],
        [0, 0, 1],
        [1, 0, 0],
        [1, 1, 1],
      ],
      [0, 0, 1, 1],
    );
    const kept = (threshold, by = 'correlation') => prepared(select, { by, keep: 9, threshold }, table).names;
    table.rows.close.set([1, 2, 1, 2]);
    expect([kept(0.5), kept(0.6), kept(1), kept(0.9, 'price')]).toEqual([['x0', 'x1'], ['x0'], ['x0'], ['x2']]);
  });
});

test('a report can explain every feature of a study that is not a column as it stands', () => {
  const { levels, candles, ...derived } = FEATURE_SETS;
  const featureSets = { ...derived, 'mine.js': () => ['return', 'range999'].map((name) => [name, () => 0]) };
  const meanings = meaningsIn({
    settings: { features: Object.keys(featureSets) },
    development: { bar: HOUR, columns: [{ name: 'posts.mean' }, { name: 'a.$&' }] },
    parts: { featureSets },
  });
  expect([...meanings.values()].filter((meaning) => /[#*]|undefined/.test(String(meaning)))).toEqual([]);
  expect(Object.fromEntries(meanings)).toMatchObject({
    return: "the last bar's return, against its last 90 bars",
    logReturn1: 'the log return over the last bar, against its last 90 bars',
    range12: 'the high-to-low range of about 12 bars, against recent volatility',
    'posts.mean.z': 'the mean tone of posts, against its last 90 bars',
    'a.$&.longZ': 'a.$&, against its last 365 bars',
    'return (2)': 'from mine.js',
    range999: 'from mine.js',
  });
});
