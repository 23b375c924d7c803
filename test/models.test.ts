import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { callsUp } from '../src/backtest/positions.ts';
import { range } from '../src/core/arrays.ts';
import { rowsAt } from '../src/features/rows.ts';
import { boost, LIGHTGBM_DEFAULTS } from '../src/models/boosting.ts';
import { MODELS } from '../src/models/models.ts';
import { binRows } from '../src/models/trees/bins.ts';
import { Grower } from '../src/models/trees/grower.ts';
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

test('each split of a tree is the best that trying every edge finds', () => {
  const shape = fc.record({
    seed: fc.nat(),
    count: fc.integer({ min: 10, max: 400 }),
    width: fc.integer({ min: 1, max: 6 }),
    bins: fc.integer({ min: 2, max: 255 }),
    l2: fc.constantFrom(0, 5),
  });
  fc.assert(
    fc.property(shape, ({ seed, count, width, bins, l2 }) => {
      const random = new Random(seed);
      const x = Array.from({ length: count }, () => Array.from({ length: width }, () => random.below(1000)));
      const binned = binRows(tableOf(x, Array(count).fill(0)).rows, bins);
      const slopes = Float64Array.from({ length: 2 * count }, (_, i) => (i % 2 === 0 ? random.normal() : 1));
      const tree = new Grower(binned, { leaves: 12, minLeaf: 2, l2 }).grow(range(0, count), range(0, width), slopes);

      const merit = (rows) => rows.reduce((total, row) => total + slopes[2 * row], 0) ** 2 / (rows.length + l2);
      const sides = (rows, feature, edge) =>
        [true, false].map((left) => rows.filter((row) => x[row][feature] <= edge === left));
      const after = (parts) => (parts.every(({ length }) => length >= 2) ? merit(parts[0]) + merit(parts[1]) : 0);
      const check = (node, rows) => {
        const all = binned.edges.flatMap((edges, feature) => edges.map((edge) => after(sides(rows, feature, edge))));
        const best = Math.max(merit(rows), ...all);
        if (node < 0) return expect(tree.leaves.length === 12 || best < merit(rows) + 1e-6).toBe(true);
        const parts = sides(rows, tree.features[node], tree.thresholds[node]);
        expect([after(parts)]).toBeNear([best], 1e-6);
        for (const side of [0, 1]) check(tree.children[2 * node + side], parts[side]);
      };
      check(tree.features.length > 0 ? 0 : -1, [...x.keys()]);
    }),
    { numRuns: 40 },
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
