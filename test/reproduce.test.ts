import { existsSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { formatTime } from '../src/core/time.ts';
import { postsOfBars } from '../src/data/post-words.ts';
import { marketCsv, simulateMarket } from '../src/data/simulate.ts';
import { ledger, reproduce } from '../src/index.ts';
import flawedFitting from '../src/leaks/flawed-fitting.ts';
import { RECIPES } from '../src/reproduce/recipes.ts';
import { influencersIn } from '../src/sentiment/posts/influencers.ts';
import { Posts } from '../src/sentiment/posts/post.ts';
import { readPosts } from '../src/sentiment/posts/read.ts';
import { Corpus } from '../src/sentiment/words/corpus.ts';
import { rocAuc, rocCurve } from '../src/stats/ranks.ts';
import { readStudyFile, settingsFrom } from '../src/study/study-file.ts';
import { trialOf } from '../src/study/trial.ts';
import { barsAt, editLines, fileWith, folder, ledgerOf, nopeek, ROOT } from './helpers.ts';
import { mockServices } from './mocks/server.ts';
import { simulatedWorld } from './mocks/world.ts';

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
  // Its holdout has been scored by now.
  expect((await ledger({ dir })).notes).toMatchObject([{ subject: 'direction-cnn', report: null }]);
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
  expect(tables.map(({ rows }) => rows.length)).toEqual([saved.length, 4, 1]);
});

test('onchain-lstm fetches its series, trains and keeps its scorer, and gives the honest side fewer trials', async () => {
  const mock = await mockServices(simulatedWorld());
  const { space } = RECIPES['onchain-lstm'].study(false);
  const words = ['zorp', 'blick'];
  const lines = Array.from(
    { length: 200 },
    (_, i) => `${words[i % 2]} ${'ab'.repeat(1 + (i >> 1))},${i % 2 ? 'negative' : 'positive'}`,
  );
  const options = {
    name: 'onchain-lstm',
    trials: 12,
    space: { ...space, lstm: { ...space.lstm, units: 8, epochs: 2 } },
    labelled: fileWith(`text,label\n${lines.join('\n')}`),
    network: mock.network,
    threads: 1,
    dir: folder(),
  };
  vi.spyOn(RECIPES['onchain-lstm'], 'honestTrials', 'get').mockReturnValue(6);
  onTestFinished(() => vi.restoreAllMocks());
  const { honest, gap, tables, charts } = await reproduce(options);
  expect(honest).toMatchObject({ coin: 'BTC', trials: 6, dates: { first: '2021-07-01', holdout: '2022-05-07' } });
  expect(honest.inputs.map(({ source }) => source)).toEqual([
    'Binance',
    'Coin Metrics',
    'Bitview',
    'Wikimedia',
    'Fear & Greed',
  ]);
  expect(gap.steps.slice(0, 2).map(({ change }) => change)).toEqual([
    'The best of 12 on the test, as published',
    'Trying only the first 6',
  ]);
  // One made-up word tells each class, and VADER knows neither.
  expect(tables.at(-1).rows.map(({ values }) => values.slice(2))).toEqual([
    [1, 0.83],
    [0.5, 0.67],
  ]);
  expect(charts[0].curves[0].points).toContainEqual([0, 1]);

  // The study of the whole history has seen dates past the authors'.
  expect(ledgerOf(options).at(-1).scored.to).toBe('2024-01-05');

  const [calls, tasks] = [mock.calls.length, []];
  const again = await reproduce({ ...options, offline: true, onProgress: ({ task }) => tasks.push(task) });
  expect([again.tables, mock.calls.length, tasks.filter((task) => /search|train/i.test(task))]).toEqual([
    tables,
    calls,
    [],
  ]);
});

const SMALL_HBA = {
  select: { by: 'correlation', keep: 10 },
  bigru: { lookback: 1, units: 8, rate: 0.01, dropout: 0, batch: 64, epochs: 15 },
};

test('influencer-trend finds the edge that later likes make, on a market that has none', async () => {
  const { figures, gap, tables, charts, honest } = await reproduce({
    name: 'influencer-trend',
    simulated: true,
    space: SMALL_HBA,
    threads: 1,
    dir: folder(),
  });
  const [published, known] = gap.steps.map(({ value }) => value);
  expect([published > 0.7, known < published - 0.1, honest.verdict]).toEqual([
    true,
    true,
    expect.not.stringMatching(/^edge|suspect/),
  ]);
  // The likes know one day ahead.
  expect([figures[2].asPublished, tables[0].rows[0].values[0], charts[0].curves[0].points[0]]).toEqual([
    1,
    published,
    [1, published],
  ]);
});

test("influencer-trend takes each coin's daily scores from its own file, however short, and notes each coin", async () => {
  const files = ['btc', 'eth'].map((coin, i) => {
    const market = simulateMarket({ seed: i + 1, days: 400 });
    const { times, close } = market.bars;
    // The score gives away the next day, and the prices beside it are under the wrong names.
    const rows = Array.from(
      times.subarray(238, 399),
      (time, row) => `${formatTime(time)},3,1,2,2,${Math.sign(close[239 + row] - close[238 + row])}`,
    );
    return {
      prices: fileWith(marketCsv(market).prices, `${coin}.csv`),
      with: fileWith(`date,close,high,low,open,compound\n${rows.join('\n')}`, `${coin}_scores.csv`),
    };
  });
  const dir = folder();
  const [prices, scores] = ['prices', 'with'].map((key) => files.map((each) => each[key]));
  const options = { name: 'influencer-trend', prices, space: SMALL_HBA, threads: 1, dir };
  const { tables, honest } = await reproduce({ ...options, with: scores });
  expect(tables[0].rows.map(({ name, values }) => [name, values[0] > 0.9])).toEqual([
    ['BTC', true],
    ['ETH', true],
  ]);
  // The last fifth of 161 days starts at the 129th.
  expect(honest).toMatchObject({
    verdict: 'too-little-data',
    dates: { holdout: formatTime(Date.UTC(2016, 0, 1 + 238 + 128)) },
  });
  expect((await ledger({ dir })).notes.map(({ coin }) => coin).sort()).toEqual(['BTC', 'ETH']);
  await expect(reproduce({ ...options, with: scores[0] })).rejects.toThrow('No file has the sentiment of ETH');
  await expect(reproduce({ ...options, prices: prices[0], with: scores[1] })).rejects.toThrow(
    'is for ETH, and the prices are for BTC',
  );

  // A corrected price among the test dates must not meet stale results.
  const one = { ...options, prices: prices[0], with: scores[0], trials: 1 };
  const holding = async () => {
    const { asPublished, honest } = await reproduce(one);
    return [asPublished, honest].map(({ strategies }) => strategies.buyAndHold.finalEquity);
  };
  const [before] = await holding();
  editLines(prices[0], (lines) =>
    lines.map((line, row) => (row > 390 ? line.replace(/,([\d.]+)/g, (_, value) => `,${1.2 * value}`) : line)),
  );
  const [theirs, ours] = await holding();
  expect([theirs / before, ours / before]).toBeNear([1.2, 1.2], 1e-3);
});

test('the influencers are the regular authors with the most followers', async () => {
  const rows = ['ann,5', 'Bob,-1', 'cy,7', 'bob,9', 'dee,7', 'eve,'].flatMap((row) =>
    ['01', '03'].map((month) => `2024-${month}-01T10:00Z,hello,${row}`),
  );
  rows.push('2024-02-01T10:00Z,hello,star,1000');
  const posts = new Posts();
  await readPosts(fileWith(`time,text,username,followers\n${rows.join('\n')}`), posts, {});
  expect([2, 9].map((most) => influencersIn(posts, most).accounts)).toEqual([
    ['bob', 'cy'],
    ['bob', 'cy', 'dee', 'ann'],
  ]);
});

test('influencers chosen before a date owe nothing to later posts, or to followers counted later', async () => {
  const chosen = async (counted, ...later) => {
    const rows = ['ann,5', 'ann,5', 'bob,9', 'cy,7', 'cy,7', 'cy,7'].map((row) => `2024-01-01T10:00Z,hello,${row}`);
    const posts = new Posts();
    const lines = [...rows, ...later.map((row) => `2024-02-01T10:00Z,hello,${row}`)].map((row) => `${row},${counted}`);
    await readPosts(fileWith(`time,text,username,followers,scraped_at\n${lines.join('\n')}`), posts, {});
    return influencersIn(posts, 2, { before: Date.UTC(2024, 1) });
  };
  expect(await chosen('2024-01-02T00:00Z')).toEqual({ accounts: ['bob', 'cy'], byFollowers: true });
  expect(await chosen('2024-06-01T00:00Z', ...Array(5).fill('star,1000'))).toEqual({
    accounts: ['cy', 'ann'],
    byFollowers: false,
  });
});

test('the area under a ROC curve is the AUC, with ties too', () => {
  const cases = fc.array(fc.tuple(fc.integer({ min: 0, max: 5 }), fc.boolean()), { maxLength: 30 });
  fc.assert(
    fc.property(cases, (some) => {
      const all = [...some, [2, true], [3, false]];
      const ranking = [Float64Array.from(all, ([score]) => score), (i) => all[i][1]];
      const points = rocCurve(...ranking);
      const area = points.slice(1).reduce((sum, [x, y], i) => sum + ((x - points[i][0]) * (y + points[i][1])) / 2, 0);
      expect(area).toBeCloseTo(rocAuc(...ranking), 12);
    }),
  );
});

test.each(Object.keys(RECIPES))('the example study of %s is its full recipe', async (name) => {
  const { unsure, ...recipe } = RECIPES[name].study(true);
  expect(settingsFrom(await readStudyFile(join(ROOT, `examples/${name}.yaml`)), { prices: 'x' })).toEqual(
    settingsFrom(recipe, { prices: 'x' }),
  );
});

test.each([
  [{ name: 'other' }, /Choose from onchain-lstm, influencer-trend, direction-cnn, naive-bayes/],
  [{ name: 'naive-bayes' }, /--posts FILE.*CrypTop12/],
  [{ name: 'influencer-trend' }, /--posts FILE.*CrypTop12.*daily scores.*--with FILE/],
  [{ name: 'onchain-lstm', prices: 'btc.csv' }, /needs series besides the prices.*coin-metrics:BTC/],
  [{ name: 'onchain-lstm', coin: 'eth' }, /Bitcoin only/],
  [{ name: 'onchain-lstm', bar: '2d' }, /studies days/],
  [{ name: 'naive-bayes', simulated: true, prices: 'btc.csv' }, /Leave out --prices, or --simulated/],
  [{ name: 'naive-bayes', simulated: true, labelled: 'a.csv' }, /trains no scorer. Leave out --labelled/],
])('%j is refused', async (options, message) => {
  await expect(reproduce({ ...options, dir: folder() })).rejects.toThrow(message);
});
