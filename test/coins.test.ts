import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { withPreset } from '../src/commands/options.ts';
import { formatTime } from '../src/core/time.ts';
import { marketCsv, simulateMarket } from '../src/data/simulate.ts';
import { forecast, ledger, reveal, run } from '../src/index.ts';
import { eachCoin } from '../src/study/coins.ts';
import { settingsFrom } from '../src/study/study-file.ts';
import { fileWith, folder, ledgerOf, nopeek } from './helpers.ts';

const markets = {
  BTC: simulateMarket({ seed: 1, days: 1200 }),
  ETH: simulateMarket({ seed: 2, days: 1200, accuracy: 0.66 }),
};
const files = Object.entries(markets).map(([coin, market]) => ({
  prices: fileWith(marketCsv(market).prices, `${coin}USDT.csv`),
  with: { file: fileWith(marketCsv(market).metrics, 'metrics.csv'), coin },
}));
const quick = { models: 'linear', trials: 8, threads: 1, space: { select: { by: 'correlation' } } };
const both = () => ({
  ...quick,
  dir: folder(),
  prices: files.map(({ prices }) => prices),
  with: files.map((each) => each.with),
});

test("each coin gets the study that it would alone, with its p-values doubled, and the group's id opens all", async () => {
  const study = { ...both(), horizon: [1, 3] };
  const result = await run(study);
  expect(result.coins.map(({ coin, verdict, horizons }) => [coin, verdict, horizons.length])).toEqual([
    ['ETH', 'edge', 2],
    ['BTC', 'no-edge', 2],
  ]);
  expect([result.verdict, result.trials, result.summary.headline]).toEqual([
    'edge',
    16,
    expect.stringMatching(/ETH.*all 2 coins/),
  ]);
  const entries = ledgerOf(study).length;
  expect(await run({ dir: study.dir })).toEqual(result);
  expect(ledgerOf(study)).toHaveLength(entries);

  const alone = await run({ ...quick, ...files[1], horizon: [1, 3], dir: folder(), reveal: true });
  const [eth] = (await reveal({ dir: study.dir })).coins;
  expect([eth.study, eth.validation.pValue, eth.holdout.pValue]).toEqual([
    alone.study,
    2 * alone.validation.pValue,
    2 * alone.holdout.pValue,
  ]);
  expect((await ledger(study)).openings).toHaveLength(2);
  // Asking for the lucky coin alone afterwards does not shed the correction.
  expect((await run({ ...quick, ...files[1], horizon: [1, 3], dir: study.dir })).holdout.pValue).toBe(
    eth.holdout.pValue,
  );
  const tuned = await run({ study: result.study, coin: 'eth', fee: 0.002, dir: study.dir });
  expect([tuned.coin, tuned.coins, tuned.tries.coins]).toEqual(['ETH', undefined, 2]);
  expect((await reveal(study)).study).toBe(result.study);
  expect(
    (await forecast({ dir: study.dir, study: result.study, asOf: '2019-01-01' })).coins.map(({ coin }) => coin),
  ).toEqual(['BTC', 'ETH']);
});

test('no holdout is opened if one of them is spent', async () => {
  const study = both();
  await run({ ...quick, ...files[1], dir: study.dir, seed: 2, reveal: true });
  await expect(run({ ...study, reveal: true })).rejects.toThrow('is spent');
  expect((await ledger(study)).openings).toHaveLength(1);
});

test('one table can hold the coins', async () => {
  const { BTC, ETH } = markets;
  const rows = Array.from(BTC.bars.times, (time, day) => [formatTime(time), BTC.bars.close[day], ETH.bars.close[day]]);
  const prices = fileWith(['date,BTC,ETH', ...rows].join('\n'), 'closes.csv');
  const { stdout } = await nopeek(['run', '--prices', prices, '--coin', 'btc,eth', '--models', 'baseline']);
  expect(stdout).toMatch(/^No edge: .* none of the 2 coins[\s\S]*\nBTC +no-edge/);
});

test('presets give each coin its own feeds', async () => {
  const [btc, sol] = await eachCoin(settingsFrom(withPreset('btc,sol', {})), {});
  const feeds = (own) => [own.coin, own.prices, own.with.map(({ file }) => file)];
  expect([feeds(btc), feeds(sol)]).toEqual(['btc', 'sol'].map((name) => feeds(settingsFrom(withPreset(name, {})))));
});

test.each([
  [{ coin: 'btc,sol' }, /No price file is for SOL/],
  [
    { prices: [...files.map(({ prices }) => prices), fileWith(readFileSync(files[0].prices), 'other.csv')] },
    /other.csv names no coin/,
  ],
  [{ prices: fileWith(readFileSync(files[0].prices), 'other.csv'), coin: ['btc', 'eth'] }, /would get the same prices/],
])('%j is refused', async (keys, message) => {
  await expect(run({ ...both(), ...keys })).rejects.toThrow(message);
});
