import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { callsUp } from '../src/backtest/positions.ts';
import { range } from '../src/core/arrays.ts';
import { rowsAt } from '../src/features/rows.ts';
import { boost, LIGHTGBM_DEFAULTS } from '../src/models/boosting.ts';
import { MODELS } from '../src/models/models.ts';
import { searchSplits } from '../src/models/trees/histogram.ts';
import { leafValue } from '../src/models/trees/tree.ts';
import { Random } from '../src/stats/random.ts';
import { expected, floats, tableOf } from './helpers.ts';

const never = () => {};
const firstChoices = (name) =>
  Object.fromEntries(Object.entries(MODELS[name].space).map(([key, { choices }]) => [key, choices[0]]));

async function fitAndPredict(name, params, { rows, outcomes }, scoring) {
  const attempt = { params: { ...firstChoices(name), ...params }, random: new Random(1) };
  const [state] = await MODELS[name].fit(rows, outcomes, [attempt], never);
  // State must be plain data.
  return MODELS[name].predict(structuredClone(state), scoring);
}

test.each([0.001, 1])('linear equals scikit-learn at penalty %d', async (penalty) => {
  const { x, y, predictions } = expected('scikit-learn');
  const table = tableOf(x, y);
  expect(await fitAndPredict('linear', { penalty }, table, rowsAt(table.rows, range(0, 40)))).toBeNear(
    predictions[penalty],
    1e-6,
  );
});

test.each([0, 1])('the booster grows the same trees as LightGBM, in case %i', async (fit) => {
  const { x, y, fits } = expected('lightgbm');
  const { leaves, l2, predictions, splits } = fits[fit];
  const table = tableOf(x, y);
  const params = { ...LIGHTGBM_DEFAULTS, trees: 20, leaves, minLeaf: 1, l2 };
  expect(await fitAndPredict('boosting', params, table, rowsAt(table.rows, range(0, 80)))).toBeNear(predictions, 1e-6);
  const used = boost(table.rows, table.outcomes, params, new Random(), never).trees.flatMap(({ features }) => features);
  expect(splits.map((_, feature) => used.filter((each) => each === feature).length)).toEqual(splits);
});

test('where rows weigh the same, no leaf has fewer than the minimum', () => {
  const { x, y } = expected('lightgbm');
  const { rows, outcomes } = tableOf(x, y, 'return');
  for (const tree of boost(rows, outcomes, { ...LIGHTGBM_DEFAULTS, trees: 10, minLeaf: 30 }, new Random(), never)
    .trees) {
    const numbered = { ...tree, leaves: [...tree.leaves.keys()] };
    const sizes = tree.leaves.map(
      (_, leaf) => x.filter((_, row) => leafValue(numbered, rows.values, 5 * row) === leaf).length,
    );
    expect(sizes.length).toBeGreaterThan(4);
    expect(Math.min(...sizes)).toBeGreaterThanOrEqual(30);
  }
});

test('baselines, by hand', async () => {
  // Bars 1 to 4 follow a rise, a fall, a rise and a rise, and lead to a fall, a rise, a rise and a fall.
  const history = { names: [], values: new Float32Array(0), close: floats(10, 11, 9, 12, 13, 8) };
  const table = {
    rows: rowsAt(history, range(1, 5)),
    outcomes: { kind: 'probability', horizon: 1, values: floats(0, 1, 1, 0) },
  };
  const scoring = rowsAt(history, range(4, 6));
  expect(await fitAndPredict('baseline', { rule: 'last-move' }, table, scoring)).toBeNear([2 / 5, 2 / 3]);
  table.outcomes.values[0] = 1;
  expect(await fitAndPredict('baseline', { rule: 'majority' }, table, scoring)).toBeNear([4 / 6, 4 / 6]);
  expect(await fitAndPredict('baseline', { rule: 'coin-flip' }, table, scoring)).toBeNear([0.5, 0.5]);
});

test('linear equals ridge regression for returns', async () => {
  const { x, y, ridge } = expected('scikit-learn');
  const table = tableOf(x, y, 'return');
  expect(await fitAndPredict('linear', { penalty: 0.1 }, table, rowsAt(table.rows, range(0, 40)))).toBeNear(
    ridge,
    1e-6,
  );
});

describe.each(['probability', 'return'])('predicting a %s', (kind) => {
  const random = new Random('patterns');
  const x = Array.from({ length: 1300 }, () => [random.normal(), random.normal(), random.normal()]);
  const past = (bar, lag) => x[bar - lag]?.[0] ?? 0;
  const PATTERNS = {
    'a sum over five bars': (bar) => [0, 1, 2, 3, 4].reduce((total, lag) => total + past(bar, lag), 0),
    'one value, three bars back': (bar) => past(bar, 3),
    'an interaction': (bar) => x[bar][0] * x[bar][1],
  };
  const network = { lookback: 5, rate: 0.005, epochs: 15, dropout: 0 };

  async function accuracy(name, params, pattern) {
    const signal = x.map((_, bar) => PATTERNS[pattern](bar));
    const { rows, outcomes } = tableOf(
      x,
      signal.slice(0, 1000).map((value) => (kind === 'return' ? value / 100 : Number(value > 0))),
      kind,
    );
    const predictions = await fitAndPredict(
      name,
      params,
      { rows: rowsAt(rows, range(0, 1000)), outcomes },
      rowsAt(rows, range(1000, 1300)),
    );
    return predictions.filter((p, i) => callsUp(kind, p) === signal[1000 + i] > 0).length / 300;
  }

  test.each([
    ['cnn', 'a sum over five bars', network],
    ['lstm', 'one value, three bars back', network],
    ['bigru', 'one value, three bars back', network],
    ['boosting', 'an interaction', { trees: 100, rate: 0.1, leaves: 8, featureShare: 1 }],
    ['forest', 'an interaction', { leaves: 64, featureShare: 0.7 }],
  ])('%s learns %s, which a linear model cannot', async (name, pattern, params) => {
    expect(await accuracy(name, params, pattern)).toBeGreaterThan(0.88);
    expect(await accuracy('linear', {}, pattern)).toBeLessThan(0.7);
  });
});

test('ruling out blocks of bins never changes the best split', () => {
  const bin = fc.tuple(fc.integer({ min: -9, max: 9 }), fc.nat(3));
  fc.assert(
    fc.property(fc.array(bin, { minLength: 30, maxLength: 200 }), fc.constantFrom(0, 5), (bins, l2) => {
      let [gradient, curvature] = [0, 0];
      const totals = bins.map(([slope, rows]) => {
        gradient += slope * rows;
        curvature += rows;
        return [gradient, curvature];
      });
      const gain = ([g, h]) =>
        g ** 2 / (h + l2) + (gradient - g) ** 2 / (curvature - h + l2) - gradient ** 2 / (curvature + l2);
      const best = { gain: 0 };
      searchSplits(Float64Array.from(totals.flat()), 0, 2 * bins.length, 0, { least: 2, l2, steepest: 9, best });
      expect([best.gain]).toBeNear(
        [Math.max(0, ...totals.filter(([, h]) => h >= 2 && h <= curvature - 2).map(gain))],
        1e-5,
      );
    }),
  );
});

test.each(['linear', 'boosting', 'forest', 'cnn', 'lstm', 'bigru'])(
  '%s copes with constant features and one outcome',
  async (name) => {
    const table = tableOf(Array(60).fill([0, 3]), Array(60).fill(1));
    const predictions = await fitAndPredict(name, { rate: 0.05 }, table, table.rows);
    expect(predictions.every((p) => p > 0.5 && p <= 1)).toBe(true);
  },
);
