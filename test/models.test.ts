import { expect, test } from 'vitest';
import { range } from '../src/core/arrays.ts';
import { rowsAt } from '../src/features/rows.ts';
import { boost, LIGHTGBM_DEFAULTS } from '../src/models/boosting.ts';
import { MODELS } from '../src/models/models.ts';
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

test('no leaf has fewer rows than the minimum', () => {
  const { x, y } = expected('lightgbm');
  const { rows, outcomes } = tableOf(x, y);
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

test('the network learns a pattern that spans several bars', async () => {
  const random = new Random('pattern');
  const x = Array.from({ length: 1200 }, () => [random.normal(), random.normal()]);
  const y = x.map((_, bar) =>
    Number(x.slice(Math.max(0, bar - 4), bar + 1).reduce((total, row) => total + row[0], 0) > 0),
  );
  const { rows, outcomes } = tableOf(x, y.slice(0, 1000));
  const table = { rows: rowsAt(rows, range(0, 1000)), outcomes };
  const predictions = await fitAndPredict(
    'cnn',
    { lookback: 5, rate: 0.003, epochs: 15 },
    table,
    rowsAt(rows, range(1000, 1200)),
  );
  expect(predictions.filter((p, i) => Number(p > 0.5) === y[1000 + i]).length).toBeGreaterThan(180);
});

test.each(['linear', 'boosting', 'cnn'])('%s copes with constant features and one outcome', async (name) => {
  const table = tableOf(Array(60).fill([0, 3]), Array(60).fill(1));
  const predictions = await fitAndPredict(name, { rate: 0.05 }, table, table.rows);
  expect(predictions.every((p) => p > 0.5 && p <= 1)).toBe(true);
});
