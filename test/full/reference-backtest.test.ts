// The backtest that Aldo Flores Mendoza published, under our accounting.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runAccount } from '../../src/backtest/account.ts';
import { bandsOf, bollingerPositions } from '../../src/backtest/bollinger.ts';
import { metricsOf } from '../../src/backtest/metrics.ts';
import { backtestAll } from '../../src/backtest/strategies.ts';
import { barsOf } from '../../src/data/bars.ts';
import { readDataset } from '../../src/data/files/read.ts';
import { audit } from '../../src/index.ts';
import { folder, MARKET } from '../helpers.ts';

const reference = await readDataset(join(MARKET, 'reference-backtest/best_test_dataset.csv'));
// Binance's closes equal the reference's, and reach back far enough to warm up our own bands.
const { bars } = barsOf(await readDataset(join(MARKET, 'ohlcv/Binance_BTCUSDT_d.csv')));
const trading = { fee: 0.001, slippage: 0, riskFree: 0.04, position: 'long-short' };
const column = (name) => reference.columns.get(name);

function backtestFrom(row) {
  const predictions = {
    kind: 'probability',
    horizon: 1,
    times: reference.times.subarray(row),
    values: column('Predicted_Target').subarray(row),
  };
  return backtestAll(bars, predictions, trading);
}

// The reference books a trade's entry fee at its exit. We book it when it is paid, so a trough inside a trade is lower
// by that fee: 0.1% of the 88% of the peak that is left.
const OPEN_FEE = 0.00088;

test.each([
  ['model', 1, { finalEquity: 1989.96, sharpe: 1.44, trades: 2, winRate: 1, maxDrawdown: -0.281 }],
  ['model', 0, { finalEquity: 1919.83, sharpe: 1.36, trades: 2, maxDrawdown: -0.281 }],
  ['buyAndHold', 0, { finalEquity: 1747.56, sharpe: 1.17, maxDrawdown: -0.281 }],
  [
    'bollinger',
    0,
    {
      finalEquity: 1712.8,
      sharpe: 1.65,
      trades: 23,
      winRate: 15 / 23,
      maxDrawdown: -0.1204 - OPEN_FEE,
      profitFactor: 2.58,
    },
  ],
  [
    'bollingerLong',
    0,
    { finalEquity: 1530.69, sharpe: 1.56, trades: 10, winRate: 0.8, maxDrawdown: -0.067, profitFactor: 6.52 },
  ],
  [
    'bollingerShort',
    0,
    {
      finalEquity: 1118.97,
      sharpe: 0.42,
      trades: 13,
      winRate: 7 / 13,
      maxDrawdown: -0.1204 - OPEN_FEE,
      profitFactor: 1.44,
    },
  ],
])('%s from row %i', (strategy, row, figures) => {
  const near = Object.entries(figures).map(([name, value]) => [
    name,
    expect.closeTo(value, name === 'maxDrawdown' ? 3 : 2),
  ]);
  expect(backtestFrom(row)[strategy].metrics).toMatchObject(Object.fromEntries(near));
});

test('our bands equal the published ones, and those give the same trades', () => {
  const published = { lower: column('bb_low'), middle: column('bb_mid'), upper: column('bb_high') };
  const ours = bandsOf(bars.close, bars.times.indexOf(reference.times[0]));
  for (const band of ['lower', 'middle', 'upper']) expect(ours[band].subarray(0, 433)).toBeNear(published[band]);
  const account = runAccount(column('close'), bollingerPositions(column('close'), published, [1, -1]), trading);
  expect(metricsOf(account, reference.times, bars.bar, 0.04)).toEqual(backtestFrom(0).bollinger.metrics);
});

const audited = (keys) =>
  audit({
    dir: folder(),
    file: join(MARKET, 'reference-backtest/best_test_dataset.csv'),
    prediction: 'Predicted_Target',
    slippage: 0,
    ...keys,
  });

test('an audit finds no edge in it, and that one trade is its whole lead', async () => {
  const { verdict, luck, strategies, findings } = await audited({});
  expect([verdict, luck.binomial.right, luck.binomial.calls]).toEqual(['no-edge', 225, 432]);
  expect(strategies.model.finalEquity).toBeCloseTo(1919.83, 2);
  expect(findings.map(({ code }) => code)).toEqual(['near-constant', 'one-trade']);
});

test('from the second row, the audit gives the published robustness figures', async () => {
  const { flipSweep, random, slices } = (await audited({ from: '2024-07-19' })).luck;
  expect(flipSweep).toMatchObject({
    beatingAlwaysLong: 80,
    alwaysLong: expect.closeTo(1677.47, 2),
    median: expect.closeTo(652.67, 2),
  });
  expect(1 - flipSweep.asGood).toBeCloseTo(0.899, 2);
  expect(slices.map(({ model, buyAndHold }) => model - buyAndHold > 0.001)).toEqual([true, false, false, false, false]);
  // Each side's median of 1,000 draws has a standard error of 2%.
  expect(Math.abs(random.coinFlip.median / 608 - 1)).toBeLessThan(0.08);
  expect(random.sameShare.median / 1450).toBeCloseTo(1, 1);
  expect(Math.abs(random.sameShare.asGood - 0.063)).toBeLessThan(0.02);
});
