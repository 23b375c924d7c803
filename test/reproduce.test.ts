import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { postsOfBars } from '../src/data/post-words.ts';
import { simulateMarket } from '../src/data/simulate.ts';
import { ledger, reproduce } from '../src/index.ts';
import flawedFitting from '../src/leaks/flawed-fitting.ts';
import { RECIPES } from '../src/reproduce/recipes.ts';
import { Corpus } from '../src/sentiment/words/corpus.ts';
import { readStudyFile, settingsFrom } from '../src/study/study-file.ts';
import { trialOf } from '../src/study/trial.ts';
import { barsAt, folder, nopeek, ROOT } from './helpers.ts';

const figure = ({ figures }, name) => figures.find((each) => each.name === name);

test('the published naive Bayes multiplies the odds of every post', async () => {
  // Worked by hand. Two rises follow "moon" and two falls "dump", so a post of either word has odds of (3/4)² to (1/4)².
  const bars = barsAt([1, 2, 1, 2, 1, 1]);
  const corpus = new Corpus();
  for (const [day, text] of [
    [0, 'moon'],
    [1, 'dump'],
    [2, 'moon'],
    [3, 'dump'],
    [4, 'moon'],
    [4, 'moon'],
    [5, 'dump'],
  ])
    corpus.add([bars.times[day], text]);
  const panel = { ...bars, coin: 'X', columns: [], posts: postsOfBars(corpus.words, bars.times, bars.bar) };
  const settings = settingsFrom({ prices: 'x' });
  const { evaluate } = await flawedFitting({ ...settings, panel, folds: [{ start: 4, end: 6 }], flaws: ['posterior'] });
  const params = { size: 10, stop: 'no', stem: 'no', event: 'bernoulli', classes: 2, alpha: 1 };
  const [{ values }] = await evaluate(
    { trials: [trialOf(settings, { model: 'naive-bayes', params })], seed: 1 },
    () => {},
  );
  expect(values).toBeNear([81 / 82, 1 / 10]);
});

test("stopping on the scored rows lets their outcomes shape the forecast, which an honest network's never do", async () => {
  const { bars } = simulateMarket({ days: 400 });
  const settings = settingsFrom({ prices: 'x', features: 'calendar' });
  const params = {
    lookback: 3,
    filters1: 8,
    filters2: 8,
    kernel: 3,
    units: 8,
    rate: 0.02,
    dropout: 0,
    batch: 32,
    epochs: 15,
    patience: 15,
  };
  const firstForecast = async (flaws, close) => {
    const { evaluate } = await flawedFitting({
      ...settings,
      panel: { ...bars, close, coin: 'X', columns: [] },
      folds: [{ start: 300, end: 400 }],
      flaws,
    });
    return (await evaluate({ trials: [trialOf(settings, { model: 'cnn', params })], seed: 1 }, () => {}))[0].values[0];
  };
  const [rising, falling] = [1, -1].map((side) =>
    bars.close.map((price, day) => (day > 300 ? bars.close[300] * 1.01 ** (side * (day - 300)) : price)),
  );
  expect(await firstForecast([], rising)).toBe(await firstForecast([], falling));
  expect(await firstForecast(['stopping'], rising)).not.toBe(await firstForecast(['stopping'], falling));
});

test('naive-bayes runs offline on the simulator, says so, and spends nothing', async () => {
  const dir = folder();
  const { status, stdout } = await nopeek(['reproduce', 'naive-bayes', '--simulated', '--json', '--dir', dir]);
  const result = JSON.parse(stdout);
  expect([status, result.simulated, result.honest.verdict, existsSync(result.report)]).toEqual([
    0,
    true,
    'no-edge',
    true,
  ]);
  const [raw, calibrated] = result.gap.steps.map(({ value }) => value);
  expect([raw < -0.1, calibrated > -0.02, result.tables[0].rows.length]).toEqual([true, true, 4]);
  const { studies, notes } = await ledger({ dir });
  expect([studies, notes.map(({ subject, report }) => [subject, report])]).toEqual([
    [],
    [['naive-bayes', result.report]],
  ]);
});

test('direction-cnn sets both protocols on the same test dates, finds the leak, and resumes to the same figures', async () => {
  const cnn = { lookback: 5, filters1: 8, filters2: 8, units: 8, epochs: 4 };
  const options = {
    name: 'direction-cnn',
    simulated: true,
    trials: 3,
    threads: 1,
    space: { select: { by: 'correlation', keep: 20 }, cnn },
  };
  const result = await reproduce({ ...options, dir: folder() });
  for (const name of ['Test base rate', 'Buy and hold'])
    expect(figure(result, name).asPublished).toBe(figure(result, name).honest);
  expect(result.gap.steps[0].value).toBeGreaterThan(result.gap.steps[1].value);
  const accuracies = result.tables[0].rows.map(({ values }) => values[1]);
  expect([accuracies.length, accuracies[1] < 0.6, accuracies[4] > 0.9]).toEqual([5, true, true]);

  const [dir, controller] = [folder(), new AbortController()];
  const onProgress = ({ task, done }) => task.startsWith('As published') && done > 0 && controller.abort();
  await expect(reproduce({ ...options, dir, onProgress, signal: controller.signal })).rejects.toThrow('Interrupted');
  expect(await reproduce({ ...options, dir })).toMatchObject({
    figures: result.figures,
    gap: result.gap,
    tables: result.tables,
  });
});

test('onchain-lstm looks better when it picks on the test, on a market that nothing forecasts', async () => {
  const { space } = RECIPES['onchain-lstm'].study(false);
  const small = { ...space, lstm: { ...space.lstm, units: 8, epochs: 5, rate: 0.01 } };
  const { figures, gap, tables, honest, exploration } = await reproduce({
    name: 'onchain-lstm',
    simulated: true,
    trials: 24,
    space: small,
    threads: 1,
    dir: folder(),
  });
  expect([honest.verdict, existsSync(exploration)]).toEqual(['too-little-data', true]);
  expect(gap.steps[0].value).toBeGreaterThan(gap.steps[1].value);
  // Each winner's MAPE against the last price's is the error saved at its horizon.
  const saved = tables[0].rows.map(({ values }) => 1 - values[4] / values[5]);
  expect(saved).toBeNear(figures.slice(1).flatMap(({ asPublished }) => asPublished ?? []));
  expect(tables.map(({ rows }) => rows.length)).toEqual([saved.length, 3, 1]);
});

test.each(Object.keys(RECIPES))('the example study of %s is its full recipe', async (name) => {
  const { unsure, ...recipe } = RECIPES[name].study(true);
  expect(settingsFrom(await readStudyFile(join(ROOT, `examples/${name}.yaml`)), { prices: 'x' })).toEqual(
    settingsFrom(recipe, { prices: 'x' }),
  );
});

test.each([
  [{ name: 'other' }, /Choose from onchain-lstm, direction-cnn, naive-bayes/],
  [{ name: 'naive-bayes' }, /--posts FILE.*CrypTop12/],
])('%j is refused', async (options, message) => {
  await expect(reproduce({ ...options, dir: folder() })).rejects.toThrow(message);
});
