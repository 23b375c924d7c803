import { describe, expect, test } from 'vitest';
import { DAY, formatTime } from '../src/core/time.ts';
import { marketCsv, simulateMarket } from '../src/data/simulate.ts';
import { audit, ledger, run } from '../src/index.ts';
import { Random } from '../src/stats/random.ts';
import { fileWith, folder, nopeek, simulatedStudy } from './helpers.ts';

const market = simulateMarket({ days: 900 });
const { times, close } = market.bars;
const prices = fileWith(marketCsv(market).prices, 'prices.csv');
const rises = (day, bars = 1) => close[day + bars] > close[day];
const random = new Random('audit');
const skilled = Array.from(times, (_, day) => rises(day) === random.uniform() < 0.6);
const guessed = Array.from(times, () => random.uniform() < 0.5);

function fileOf(value, { header = 'date,close,prediction', days = [...times.keys()] } = {}) {
  const cells = (day) => [formatTime(times[day]), ...(header.includes('close') ? [close[day]] : []), value(day) ?? ''];
  return fileWith(`${header}\n${days.map((day) => `${cells(day)}\n`).join('')}`, 'calls.csv');
}
const audited = (value, keys = {}, layout = undefined) =>
  audit({ dir: folder(), file: fileOf(value, layout), ...keys });
const codes = ({ findings }) => findings.map(({ code }) => code);
const right = skilled.slice(0, -1).filter((up, day) => up === rises(day)).length;

describe('the same calls, however they are written', () => {
  test.each([
    ['call', [0, 1]],
    ['call', [-1, 1]],
    ['call', ['Down', ' UP']],
    ['call', ['sell', 'buy']],
    ['call', ['False', 'True']],
    ['probability', [0.42, 0.58]],
    ['probability', [42, 58]],
    ['return', [-0.003, 0.003]],
    ['position', [-0.5, 0.5]],
  ])('as a %s of %j', async (kind, spellings) => {
    const { prediction, verdict, scores } = await audited((day) => spellings[Number(skilled[day])]);
    expect([prediction.kind, verdict, scores.n, scores.accuracy]).toEqual([kind, 'edge', 899, right / 899]);
  });

  test('as prices', async () => {
    const { prediction, verdict, scores } = await audited((day) => close[day] * (skilled[day] ? 1.003 : 0.997));
    expect([prediction.kind, verdict, scores.accuracy]).toEqual(['price', 'edge', right / 899]);
  });

  test('dated by their target, in words alone, with the prices in another file', async () => {
    const plain = await audited((day) => Number(skilled[day]));
    const layout = { header: 'Day,My Call', days: [...times.keys()].slice(1) };
    const other = await audited(
      (day) => (skilled[day - 1] ? 'up' : 'down'),
      { prices, dated: 'target', prediction: 'my call' },
      layout,
    );
    expect(other.scores).toEqual(plain.scores);
    expect(other.strategies.model.finalEquity / plain.strategies.model.finalEquity).toBeCloseTo(1, 4);
  });
});

test('positions are traded as they are, and beside shorts a 0 is no call', async () => {
  const file = fileWith(
    'date,close,position\n2024-01-01,100,0.5\n2024-01-02,110,0\n2024-01-03,100,-1\n2024-01-04,90,0\n',
  );
  const { scores, strategies, verdict } = await audit({
    dir: folder(),
    file,
    prediction: 'position',
    fee: 0,
    slippage: 0,
  });
  expect([verdict, scores.n, scores.accuracy]).toEqual(['too-little-data', 2, 1]);
  expect(strategies.model.finalEquity).toBeCloseTo(1000 * 1.05 * 1.1, 8);
});

test('weekly calls at a horizon of 7 do not overlap, and each is held for its week', async () => {
  const days = [...times.keys()].filter((day) => day % 7 === 0);
  const { scores, verdict, luck, strategies } = await audited(
    () => 1,
    { prices, horizon: 7 },
    { header: 'date,prediction', days },
  );
  expect([verdict, scores.n, luck.binomial.calls]).toEqual(['no-edge', 128, 128]);
  expect(strategies.model).toEqual(strategies.buyAndHold);
});

test('probabilities stay probabilities at a long horizon, and under a name like a weight', async () => {
  const chance = (day) => (skilled[day] ? 0.56 : 0.44);
  expect((await audited(chance, { horizon: 120 })).prediction.kind).toBe('probability');
  expect(
    (await audited(chance, { prediction: 'weighted_prob' }, { header: 'date,close,weighted_prob' })).prediction.kind,
  ).toBe('probability');
});

test('a weekly position is held for its week, and other columns of words do no harm', async () => {
  const layout = { header: 'date,position,regime', days: [...times.keys()].filter((day) => day % 7 === 0) };
  const { strategies } = await audited(
    (day) => `1,${['bull', 'bear', 'sideways'][day % 3]}`,
    { prices, prediction: 'position', horizon: 7 },
    layout,
  );
  expect(strategies.model).toEqual(strategies.buyAndHold);
});

test("a call on Tokyo's days is not traded before it was made", async () => {
  // Tokyo's day D ends at 15:00 UTC on D, so its call may know the close of D - 1 and most of D.
  const rows = Array.from(times, (time, day) => `${formatTime(time)} 00:00:00+09:00,${Number(rises(day - 1))}`);
  const { verdict, scores, findings } = await audit({
    dir: folder(),
    prices,
    file: fileWith(['date,prediction', ...rows].join('\n')),
  });
  expect([verdict, scores.from, findings.at(-1).code]).toEqual(['no-edge', '2016-01-01', 'other-zone']);
});

test("a file's own closes show that the prices are another coin's", async () => {
  const rows = Array.from(times, (time, day) => `${formatTime(time)},${close[day] / 16}`);
  const other = fileWith(['date,close', ...rows].join('\n'), 'other.csv');
  const against = (prices) => audited((day) => Number(skilled[day]), { prices });
  expect((await against(other)).findings).toContainEqual(
    expect.objectContaining({ code: 'other-prices', message: expect.stringContaining('16 times') }),
  );
  expect(codes(await against(prices))).not.toContain('other-prices');
});

test('rounded prices earn no edge from their flicker', async () => {
  const flicker = (day) => 10 + Number(guessed[day]) + Number(day % 200 < 100);
  const rows = Array.from(times, (time, day) => `${formatTime(time)},${flicker(day)},${guessed[day] ? 0.02 : 0.48}`);
  const { verdict, scores } = await audit({
    dir: folder(),
    file: fileWith(['date,close,prediction', ...rows].join('\n')),
  });
  expect([verdict, scores.pValue < 0.001, scores.skill > 0]).toEqual(['too-little-data', true, true]);
});

test('admitted trials multiply the p-value, and can cost the edge', async () => {
  const modest = (day) => Number(day % 2 ? skilled[day] : guessed[day]);
  const [one, many] = [await audited(modest), await audited(modest, { trials: 1000 })];
  expect([one.verdict, many.verdict]).toEqual(['edge', 'no-edge']);
  expect(many.scores.pValue).toBeCloseTo(Math.min(1, 1000 * one.scores.pValue), 10);
  expect(many.assumes.join()).toContain('best of 1,000');
});

test.each([
  ['persistent calls', 1, (state) => Number(state > 0)],
  ['timid probabilities', 7, (state) => 0.5 + 0.002 * state],
])('of 60 files of %s that know nothing, at most 5 get an edge', async (_, horizon, write) => {
  let [edges, state] = [0, 0];
  const drifting = () => {
    state = 0.9 * state + random.normal();
    return write(state);
  };
  for (let i = 0; i < 60; i++)
    edges += Number((await audited(drifting, { horizon, to: formatTime(times[400]) })).verdict === 'edge');
  expect(edges).toBeLessThanOrEqual(5);
});

test('of 60 random walks, at most 4 give an edge to a slow forecast that fades the trend', async () => {
  let edges = 0;
  for (let i = 0; i < 60; i++) {
    let [level, average] = [0, 0];
    const rows = Array.from(times, (time) => {
      level += 0.03 * random.normal();
      average += (level - average) / 200;
      return `${formatTime(time)},${100 * Math.exp(level)},${0.5 - 0.2 * Math.tanh(level - average)}`;
    });
    const file = fileWith(['date,close,prediction', ...rows].join('\n'));
    edges += Number((await audit({ dir: folder(), file, horizon: 25, kind: 'probability' })).verdict === 'edge');
  }
  expect(edges).toBeLessThanOrEqual(4);
});

describe('it recognises', () => {
  test.each([
    ['the outcome itself', (day) => Number(rises(day)), 'suspect', /shifted 1 bar early/],
    ['the move after it', (day) => Number(rises(day + 1)), 'suspect', /1 bar later on 100.0%/],
    [
      'a trend filter that is a bar early',
      (day) => Number(20 * close[day + 1] > close.subarray(Math.max(0, day - 18), day + 2).reduce((a, b) => a + b)),
      'suspect',
      /Its turns call the next bar/,
    ],
    ['the move just ended', (day) => Number(rises(day - 1)), 'no-edge', /had just ended on 100.0%.*--dated target/],
    ['real skill, dated by its target', (day) => Number(skilled[day - 1] ?? 1), 'no-edge', /--dated target/],
  ])('%s as a shift', async (_, value, verdict, message) => {
    const result = await audited(value);
    expect(result.verdict).toBe(verdict);
    expect(result.findings[0]).toEqual({ code: 'shifted', message: expect.stringMatching(message) });
  });

  test.each([
    ['the last close', (day) => close[day]],
    ['a mean of the last three', (day) => (close[day] + close[Math.max(0, day - 1)] + close[Math.max(0, day - 2)]) / 3],
  ])('a price forecast that is %s', async (_, value) => {
    const result = await audited(value);
    expect([result.verdict, codes(result)]).toEqual(['no-edge', expect.arrayContaining(['repeats-last-price'])]);
  });

  test('a near-constant call, and probabilities that are too bold', async () => {
    expect(codes(await audited((day) => Number(day % 20 > 0)))).toContain('near-constant');
    const bold = (day) => (skilled[day] ? 0.95 : 0.05);
    expect(codes(await audited(bold))).toContain('overconfident');
    expect((await audited(bold, { kind: 'call' })).verdict).toBe('edge');
  });

  test('nothing in honest guesses', async () => {
    const result = await audited((day) => Number(guessed[day]));
    expect([result.verdict, codes(result)]).toEqual(['no-edge', []]);
  });

  test('calls that were published after their decision', async () => {
    const known = (day) => new Date(times[day] + (day < 10 ? 2 : 1) * DAY).toISOString();
    const result = await audited(
      (day) => `${Number(guessed[day])},${known(day)}`,
      {},
      { header: 'date,close,prediction,known_at' },
    );
    expect([result.scores.n, codes(result)]).toEqual([889, ['late']]);
  });
});

test.each([
  [() => 1, {}, { header: 'date,close,signal' }, /no column named "prediction".*--prediction: it has close, signal/],
  [() => 1, {}, { header: 'date,prediction' }, /no column of closing prices.*--prices/],
  [(day) => day % 3, {}, undefined, /runs from 0 to 2, and it is unclear/],
  [(day) => (day === 5 ? 'maybe' : 'up'), {}, undefined, /row 7: "maybe"/],
  [
    (day) => (day === 5 ? 1.2 : 0.5),
    { kind: 'probability' },
    undefined,
    /1.2 .* for 2016-01-06, which is not a probability/,
  ],
  [(day) => (skilled[day] ? 'buy' : ''), {}, undefined, /Every row calls "up"/],
  [(day) => `${(day % 50) / 100 - 0.25}%`, {}, undefined, /it is unclear/],
  [() => 1, { from: '2030-01-01' }, undefined, /under two predictions/],
  [() => 1, { horizon: 5000 }, undefined, /Check --horizon/],
  [() => 1, { dated: 'today' }, undefined, /"dated" is "today"/],
  [() => 1, { prices, bar: '1w' }, undefined, /every 1d, but the prices have 7d bars/],
])('bad input %# is refused with its cause', async (value, keys, layout, message) => {
  await expect(audited(value, keys, layout)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  });
});

test('it is noted once, and spends no holdout', async () => {
  const study = { ...simulatedStudy({ days: 900 }), coin: 'BTC' };
  await run(study);
  const file = fileOf((day) => Number(skilled[day]));
  const { status, stdout } = await nopeek(['audit', file, '--coin', 'btc', '--dir', study.dir, '--json']);
  expect([status, JSON.parse(stdout)]).toEqual([0, await audit({ file, coin: 'btc', dir: study.dir })]);
  const { studies, notes } = await ledger(study);
  expect([studies[0].holdout, notes.map(({ command, verdict }) => [command, verdict])]).toEqual([
    'sealed',
    [['audit', 'edge']],
  ]);
});

test("a study's own export is judged at its horizon, for its coin, and is refused for risk", async () => {
  const study = { ...simulatedStudy(), coin: 'SIM', trials: 1, seeds: 1 };
  const weekly = await run({ ...study, horizon: 7 });
  const { horizon, coin, scores } = await audit({ dir: folder(), file: weekly.predictions });
  expect([horizon, coin, scores.n, scores.accuracy]).toEqual([
    7,
    'SIM',
    weekly.validation.n,
    weekly.validation.accuracy,
  ]);
  const risk = await run({ ...study, target: 'volatility' });
  await expect(audit({ dir: folder(), file: risk.predictions })).rejects.toThrow('forecasts volatility');
});
