import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { DAY, formatTime } from '../src/core/time.ts';
import { readDataset } from '../src/data/files/read.ts';
import { withMovesScaled } from '../src/data/mirror.ts';
import { marketCsv, simulateMarket } from '../src/data/simulate.ts';
import { traitOf } from '../src/data/traits.ts';
import { lookAheadTest } from '../src/evidence/look-ahead.ts';
import { calibrate, ledger, reveal, run } from '../src/index.ts';
import { mean, sampleDeviation } from '../src/stats/moments.ts';
import { Random } from '../src/stats/random.ts';
import { asSeenBefore, asSeenWhole } from '../src/study/caution.ts';
import { editLines, fileWith, folder, ledgerOf, simulatedStudy } from './helpers.ts';

const { bars } = simulateMarket({ days: 700 });
const columnFile = (name, value, { times } = bars) =>
  fileWith(
    `date,${name}\n${Array.from(times, (time, day) => `${formatTime(time)},${value(day) ?? ''}\n`).join('')}`,
    `${name}.csv`,
  );
const messages = ({ findings }, code) => findings.filter((each) => each.code === code).map(({ message }) => message);
const answers = ({ contributions }) => Object.fromEntries(contributions.map(({ name, answer }) => [name, answer]));

describe('the leak check', () => {
  test('passes honest models, at three dates before the holdout', async () => {
    const { leakCheck, dates } = await run({ ...simulatedStudy(), models: ['linear', 'examples/neighbours.js'] });
    expect(leakCheck.models).toContainEqual({ model: 'neighbours.js', outcome: 'passed' });
    expect(leakCheck.cuts.filter((cut) => cut < dates.holdout)).toHaveLength(3);
  });

  test('names a model that remembers later bars from another trial, whether or not it wins', async () => {
    const source = `const seen = (globalThis.seen ??= []);
      export default { space: { round: [1, 2] }, fit() {}, predict(_, { close }) {
        seen[close.length - 1] = close.at(-1);
        return 0.3 + 1e-3 * (close.length % 5 === 0 && seen[close.length] > close.at(-1));
      } };`;
    const study = { ...simulatedStudy(), models: ['linear', fileWith(source, 'peek.mjs')] };
    const result = await run(study);
    expect([result.verdict, result.winner.model]).toEqual(['suspect', 'linear']);
    expect(result.summary.headline).toBe('Suspect: the model peek.mjs reads the future.');
    expect((await reveal({ dir: study.dir })).verdict).toBe('suspect');
    expect((await ledger(study)).openings[0].verdict).toBe('suspect');
  });

  test("the buffers that a user's model is given hold nothing past its bar", async () => {
    const source = `export default { fit() {}, predict: (_, { close, values }) =>
      new Float64Array(close.buffer)[close.length] || new Float32Array(values.buffer)[values.length] ? 2 : 0.5 };`;
    const { findings, winner } = await run({ ...simulatedStudy(), models: fileWith(source, 'past.mjs'), trials: 1 });
    expect([winner.model, findings]).toEqual(['past.mjs', []]);
  });

  test('gives no edge to a model that cannot be repeated, and does not call it a leak', async () => {
    const source = `export default { fit() {}, predict: (_, { values, names, at }) =>
      (values[at[0] * names.length] > 0 ? 0.62 : 0.38) + 0.01 * Math.random() };`;
    const keys = { models: fileWith(source, 'dice.mjs'), trials: 1, space: { select: { by: 'correlation', keep: 1 } } };
    const [rule, noise] = [
      await run({ ...simulatedStudy({ days: 1500, accuracy: 0.66 }), ...keys }),
      await run({ ...simulatedStudy(), ...keys }),
    ];
    expect([rule.verdict, noise.verdict]).toEqual(['suspect', 'no-edge']);
    expect(messages(noise, 'unchecked')).toEqual([expect.stringMatching(/^dice.mjs cannot be checked/)]);
  });

  test('refuses a feature that remembers later bars, before any try is counted', async () => {
    const source = `const seen = new Map();
      export default () => ({ gap: (now) => now.close - now.open, next(now) { seen.set(now.time, now.close); return seen.get(now.time + 864e5) ?? 0; } });`;
    const study = { ...simulatedStudy(), features: ['returns', fileWith(source, 'memory.mjs')] };
    await expect(run(study)).rejects.toThrow(/The feature "next" in .*memory.mjs fails the leak check/);
    expect((await ledger(study)).studies).toEqual([]);
  });
});

describe('what foretells the outcome is named', () => {
  // A row is first used at the next day's close.
  const random = new Random('noise');
  test.each([
    ['tomorrow', 1, (day) => bars.close[day + 2], /calls the next bar right on (99|100)/],
    [
      'blurred',
      1,
      (day) => Math.log(bars.close[day + 2] / bars.close[day + 1]) + 0.01 * random.normal() || 0,
      /the next bar/,
    ],
    ['weekly', 1, (day) => bars.close[day + 8] / bars.close[day + 1] || 1, /the next 7 bars/],
    [
      'partly',
      1,
      (day) => (day < 330 ? bars.close[day + 2] / bars.close[day + 1] - 1 : 0.03 * random.normal()),
      /the next bar, from 2016/,
    ],
    ['later', 7, (day) => Number(bars.close[day + 4] > bars.close[day + 3]), /the bar 3 ahead right on 100.0%/],
  ])('the column %s, at horizon %i', async (name, horizon, value, how) => {
    const result = await run({ ...simulatedStudy(), with: columnFile(name, value), horizon });
    expect(result.summary.headline).toBe(
      `Suspect: the column "${name}.${name}" foretells the outcome too well to be true.`,
    );
    expect(messages(result, 'too-good')).toEqual([expect.stringMatching(how)]);
  });

  test('a centred moving average of the price, which calls no single bar too well', async () => {
    const ratio = (day) => mean(bars.close.subarray(Math.max(0, day - 4), day + 5)) / bars.close[day + 1] || 1;
    const average = (day) => mean(bars.close.subarray(Math.max(0, day - 7), day + 8));
    const result = await run({ ...simulatedStudy(), with: [columnFile('ratio', ratio), columnFile('level', average)] });
    expect(result.verdict).toBe('suspect');
    expect(messages(result, 'too-good').join()).toMatch(/"level.level" seems to be computed from later prices/);
  });

  test('but no trailing average, honest forecast or slow wave is taken for one', () => {
    const market = simulateMarket({ seed: 3, days: 1500 }).bars;
    const returns = market.close.map((close, row) => Math.log(close / market.close[row - 1]));
    const test = lookAheadTest(returns, 0.8);
    const average = (back, ahead) =>
      returns.map((_, row) => (row < back ? NaN : mean(returns.subarray(row - back, row + ahead + 1))));
    // Noise as large as the move leaves a rule that is right three times in four.
    const deviation = sampleDeviation(returns.subarray(1));
    const forecast = returns.map((_, row) => returns[row + 1] + deviation * random.normal());
    const innocent = [average(4, 0), average(19, 0), forecast, returns.map((_, row) => Math.sin(row / 200))];
    expect(innocent.map(test)).toEqual([undefined, undefined, undefined, undefined]);
    expect([average(3, 1), average(15, 15)].map((series) => test(series) > 0.8)).toEqual([true, true]);
  });

  test('a column that leaks in the holdout alone, once that is opened', async () => {
    const leak = (day) => (day < 560 ? random.normal() : Math.sign(bars.close[day + 2] - bars.close[day + 1]) || 0);
    const study = { ...simulatedStudy(), with: columnFile('late', leak) };
    expect([(await run(study)).verdict, (await reveal({ dir: study.dir })).verdict]).toEqual(['no-edge', 'suspect']);
  });

  test("a user's feature that reads the prices for itself", async () => {
    const source = `const close = ${JSON.stringify([...bars.close])};
      export default () => ({ oracle: (now) => close[(now.time - ${bars.times[0]}) / 864e5 + 1] / now.close - 1 });`;
    const { summary } = await run({ ...simulatedStudy(), features: ['returns', fileWith(source, 'oracle.mjs')] });
    expect(summary.headline).toMatch(/^Suspect: the feature "oracle"/);
  });
});

describe('does it help', () => {
  test('the file with the rule does, and junk beside it does not', async () => {
    const market = { days: 2000, accuracy: 0.65 };
    const random = new Random('junk');
    const study = simulatedStudy(market);
    const junk = columnFile('junk', () => random.normal(), simulateMarket(market).bars);
    const result = await run({ ...study, with: [junk, study.with], trials: 10 });
    expect(result.verdict).toBe('edge');
    expect(answers(result)).toEqual({ 'junk.csv': expect.not.stringMatching('helps'), 'metrics.csv': 'helps' });
    const { gain, low, high, ...skill } = result.contributions[1];
    expect([skill.with, gain]).toBeNear([result.validation.skill, skill.with - skill.without]);
    expect(0 < low && low < gain && gain < high).toBe(true);
    expect(result.importance[0]).toMatchObject({
      feature: expect.stringMatching(/^metrics.whale_flow/),
      low: expect.toSatisfy((each) => each > 0),
    });
  });

  test.each([1, 2, 3])('junk gets no credit for an edge that prices earned, in market %i', async (seed) => {
    const market = simulateMarket({ seed, days: 1500 });
    const random = new Random(seed);
    // Two days in three, Mondays to Wednesdays rise and the other days fall.
    const wanted = (row) => (new Date(market.bars.times[row]).getUTCDay() % 7 < 4 === random.uniform() < 0.67 ? 1 : -1);
    const moved = withMovesScaled(
      market.bars,
      0,
      (row) => wanted(row) * Math.sign(market.bars.close[row] - market.bars.close[row - 1]),
    );
    const prices = fileWith(marketCsv({ ...market, bars: moved }).prices, 'prices.csv');
    const result = await run({
      ...simulatedStudy({ seed, days: 1500 }),
      prices,
      trials: 8,
      space: { select: { by: 'correlation', keep: [20, 50] } },
    });
    expect([result.verdict, result.contributions[0].used]).toEqual(['edge', true]);
    expect(result.contributions[0].answer).not.toBe('helps');
  });

  test.each(['linear', 'naive-bayes'])('each file of posts is weighed apart, by %s', async (models) => {
    const market = { days: 1200, accuracy: 0.68, carrier: 'posts' };
    const [telling, idle] = [market, { ...market, seed: 2 }].map((each) => marketCsv(simulateMarket(each)).posts);
    const few = idle
      .split('\n')
      .filter((_, line) => line % 10 === 0)
      .join('\n');
    const posts = [fileWith(few, 'idle.csv'), fileWith(telling, 'telling.csv')];
    const result = await run({ ...simulatedStudy(market), with: [], posts, models });
    expect(answers(result)).toEqual({ 'idle.csv': expect.not.stringMatching('helps'), 'telling.csv': 'helps' });
  });

  test('a file that is given another name is answered for under that name', async () => {
    const study = simulatedStudy();
    const first = await run(study);
    const second = await run({ ...study, with: fileWith(readFileSync(study.with), 'renamed.csv') });
    expect([second.study, second.contributions[0].name]).toEqual([first.study, 'renamed.csv']);
  });
});

test('controls break a real edge, find a planted one, count as no tries, and are not run twice', async () => {
  const study = { ...simulatedStudy({ days: 4000, accuracy: 0.62 }), trials: 10 };
  const result = await run({ ...study, controls: true, rounds: 2 });
  expect([result.verdict, result.tries.trials]).toEqual(['edge', 10]);
  expect(result.controls.map(({ planted, edge }) => [planted, edge])).toEqual([
    [null, false],
    [0.58, true],
    [null, false],
    [0.58, true],
  ]);
  const entries = ledgerOf(study).length;
  expect(await run({ ...study, rounds: 2 })).toEqual(result);
  expect(ledgerOf(study)).toHaveLength(entries);
});

test('a column that turns weekly in the holdout changes nothing in the search, and waits in the holdout', async () => {
  const random = new Random('weekly');
  const weekly = Array.from({ length: 100 }, () => random.normal());
  // Alone, the first 80% are too few changes to show a pattern.
  const file = () => columnFile('slow', (day) => weekly[Math.max(70, Math.floor(day / 7))]);
  const [whole, cut] = [
    { ...simulatedStudy(), with: file() },
    { ...simulatedStudy(), with: file() },
  ];
  editLines(cut.with, (lines) => lines.slice(0, 561));
  const { study, findings } = await run(whole);
  expect(study).toBe((await run(cut)).study);
  expect(findings.map(({ code }) => code)).not.toContain('spread-columns');
  const read = await readDataset(whole.with);
  const [opened] = asSeenWhole(asSeenBefore({ with: [read] }, bars.times[560])).with;
  expect(traitOf(opened, 'slow').spread.period).toBe(7 * DAY);
});

test('calibrate counts verdicts by scenario, the same on any number of threads', async () => {
  const keys = { markets: 1, days: 1200, models: 'linear', trials: 4 };
  const { falseAlarms, power } = await calibrate({ ...keys, dir: folder(), threads: 1 });
  expect(falseAlarms.map(({ horizon, search, run, suspect }) => [horizon, search, run, suspect])).toEqual([
    [1, 'random', 0, 0],
    [1, 'tpe', 0, 0],
    [7, 'random', 0, 0],
    [7, 'tpe', 0, 0],
  ]);
  expect(power.find(({ accuracy }) => accuracy === 0.65)).toMatchObject({ run: 1, naive: 1, suspect: 0 });
  expect(await calibrate({ ...keys, dir: folder(), threads: 2 })).toMatchObject({ falseAlarms, power });
});

test('a feature that never gives a number is refused, with the names of the columns', async () => {
  const source = "export default () => ({ flow: (now) => now.columns['metrics.whale_flow'], zero: () => 0 });";
  await expect(run({ ...simulatedStudy(), features: [fileWith(source, 'mine.mjs')] })).rejects.toThrow(
    /"flow" in .* never gives a number.*metrics\.whale_flow/,
  );
});

test('a model that carries a weight from fold to fold is weighed alike on any number of threads', async () => {
  const model = fileWith(
    `let weight = 0;
    export default {
      fit: () => (weight += 0.1),
      predict: (slope, rows) => 1 / (1 + Math.exp(-slope * rows.values[rows.at[0] * rows.names.length])),
    };`,
    'warm.mjs',
  );
  const on = (threads) => run({ ...simulatedStudy(), models: [model], features: ['zscores'], seeds: 1, threads });
  const [one, two] = [await on(1), await on(2)];
  expect(one.contributions[0].with).toBeCloseTo(one.validation.skill, 9);
  expect([two.contributions, two.importance]).toEqual([one.contributions, one.importance]);
});
