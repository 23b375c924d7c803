import { expect, test } from 'vitest';
import { autopsy, ledger, run } from '../src/index.ts';
import { editLines, simulatedStudy } from './helpers.ts';

const keys = { models: 'boosting', seeds: 2, space: { boosting: { trees: 30, rate: 0.1, leaves: 16, minLeaf: 10 } } };

test('on a market with no edge, the bugs that see the outcome manufacture accuracy, and the honest run has none', async () => {
  const { bugs } = await autopsy({ ...simulatedStudy({ days: 1500 }), ...keys });
  const accuracy = Object.fromEntries(
    bugs.map(({ bug, horizon, models }) => [`${bug} ${horizon}`, models[0].accuracy]),
  );
  expect(Object.keys(accuracy)).toHaveLength(10);
  // With 750 calls, a coin stays within 4 points of one half.
  for (const arm of ['honest 1', 'scaler 1', 'shuffled 1', 'publication 1']) expect(accuracy[arm]).toBeCloseTo(0.5, 1);
  expect(accuracy['label 1']).toBeGreaterThan(0.9);
  expect(accuracy['smoothing 1']).toBeGreaterThan(0.58);
  expect(accuracy['shuffled 7']).toBeGreaterThan(accuracy['honest 7'] + 0.08);
  expect(accuracy['picking 1']).toBeGreaterThan(accuracy['honest 1']);
  for (const arm of ['selection 1', 'scaler 1']) expect(accuracy[arm]).not.toBe(accuracy['honest 1']);
});

test('a value that is used before its publication gives away what it describes', async () => {
  const study = simulatedStudy();
  const closes = [];
  editLines(study.prices, (lines) => lines.filter((line) => closes.push(line.split(','))));
  // Each week's return, dated by its first day.
  const weeks = closes
    .slice(2, -7)
    .flatMap(([date], i) => (i % 7 ? [] : `${date},${closes[i + 8][4] / closes[i + 1][4] - 1}`));
  editLines(study.with, () => ['date,weekly', ...weeks]);
  const { bugs } = await autopsy({ ...study, models: 'linear', seeds: 1, bugs: ['publication'] });
  expect(bugs.map(({ bug }) => bug)).toEqual(['honest', 'publication']);
  expect(bugs[1].models[0].gain).toBeGreaterThan(0.05);
});

test('it never touches a holdout, its own or that of an earlier study, and spends nothing', async () => {
  const short = { ...keys, seeds: 1, bugs: ['shuffled', 'smoothing', 'selection', 'publication'] };
  const [plain, inflated] = [simulatedStudy(), simulatedStudy()];
  const inflate = (line) => line.replace(/,([^,]+)/g, (_, value) => `,${value * 1000}`);
  for (const file of [inflated.prices, inflated.with])
    editLines(file, (lines) => lines.map((line, i) => (i > 560 ? inflate(line) : line)));
  expect((await autopsy({ ...inflated, ...short })).bugs).toEqual((await autopsy({ ...plain, ...short })).bugs);

  await run({ ...plain, target: 'price', holdoutFrom: '2017-01-01' });
  expect((await autopsy({ ...plain, ...short, bugs: [] })).dates).toMatchObject({
    to: '2016-12-31',
    holdout: '2017-01-01',
  });
  await expect(autopsy({ ...plain, from: '2017-02-01' })).rejects.toThrow('sealed holdout');
  const { studies, trials, notes } = await ledger(plain);
  expect([studies[0].holdout, trials, notes.length]).toEqual(['sealed', 4, 2]);
});
