// Expected values are worked by hand.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { runAccount } from '../src/backtest/account.ts';
import { bollingerPositions } from '../src/backtest/bollinger.ts';
import { metricsOf, sharpeRatio, sortinoRatio } from '../src/backtest/metrics.ts';
import { callsOf, positionsOf } from '../src/backtest/positions.ts';
import { backtestAll } from '../src/backtest/strategies.ts';
import { DAY, HOUR } from '../src/core/time.ts';
import { barsAt, floats } from './helpers.ts';

const FREE = { fee: 0, slippage: 0 };
const FEE = { fee: 0.001, slippage: 0 };
const equityOf = (closes, positions, costs = FREE) => runAccount(floats(...closes), positions, costs).equity;
const metrics = (closes, positions, bar = DAY) =>
  metricsOf(runAccount(floats(...closes), positions, FREE), floats(...closes.map((_, i) => i * bar)), bar, 0);

describe('accounting', () => {
  test('a short holds its quantity', () => {
    expect(equityOf([100, 110, 95], [-1, -1, -1])).toBeNear([1000, 900, 1050]);
  });

  test('ruin is final', () => {
    expect(equityOf([100, 250, 50, 60], [-1, -1, 1, 1])).toEqual(floats(1000, 0, 0, 0));
    expect(metrics([100, 250, 50, 60], [-1, -1, 1, 1])).toMatchObject({
      finalEquity: 0,
      maxDrawdown: -1,
      sharpe: null,
      trades: 1,
      cagr: -1,
    });
  });

  test('every fill pays, the exit too', () => {
    expect(equityOf([100, 110], [1, 1], FEE)).toBeNear([999, 1097.9]);
    expect(equityOf([100, 100, 100], [1, -1, -1], FEE)[2]).toBeCloseTo(996.0, 2);
    expect(equityOf([100, 110], [1, 1], { fee: 0.0004, slippage: 0.0006 })[1]).toBeCloseTo(1097.9, 9);
  });

  test('a change of size pays on the difference only, and is one trade', () => {
    const { equity, trades } = runAccount(floats(100, 100, 100), [1, 0.5, 0.5], FEE);
    expect(equity).toBeNear([999, 998.4995, 998]);
    expect(trades).toHaveLength(1);
  });

  test('the profits of the trades add up to the change in equity', () => {
    const row = fc.tuple(fc.integer({ min: 20, max: 200 }), fc.constantFrom(-1, -0.5, 0, 0.25, 1));
    fc.assert(
      fc.property(fc.array(row, { minLength: 2 }), (rows) => {
        const { equity, trades } = runAccount(
          floats(...rows.map(([price]) => price)),
          rows.map(([, position]) => position),
          FEE,
        );
        expect([trades.reduce((total, { profit }) => total + profit, 1000)]).toBeNear([equity.at(-1)]);
        expect(Math.min(...equity)).toBeGreaterThanOrEqual(0);
      }),
    );
  });
});

describe('metrics', () => {
  const returns = floats(0.01, -0.005, 0.02, -0.01);

  test('a year has 365 days, or 8,760 hours', () => {
    expect(sharpeRatio(returns, 365)).toBeCloseTo(5.2033, 4);
    const closes = [100, 101, 100.495, 102.5049, 101.479851];
    expect(metrics(closes, [1, 1, 1, 1, 1], HOUR).sharpe).toBeCloseTo(5.2033 * Math.sqrt(24), 3);
  });

  test('Sortino divides by the downside deviation of all bars', () => {
    expect(sortinoRatio(returns, 365)).toBeCloseTo((0.00375 * Math.sqrt(365)) / Math.sqrt(0.000125 / 4), 9);
  });

  test('a loss on the first bar is a drawdown', () => {
    expect(metrics([100, 50, 55], [1, 1, 1]).maxDrawdown).toBeCloseTo(-0.5);
  });

  test('without variance, Sharpe is undefined', () => {
    expect(sharpeRatio(new Float64Array(300).fill(0.01), 365)).toBeNull();
    expect(metrics([1, 2, 3], [0, 0, 0])).toMatchObject({
      sharpe: null,
      sortino: null,
      calmar: null,
      winRate: null,
      profitFactor: null,
    });
  });

  test('growth, Calmar and trades over two years', () => {
    const result = metrics([100, 80, 80, 144, 144], [1, 0, 1, 0, 0], (365 * DAY) / 2);
    expect([result.finalEquity, result.cagr, result.calmar, result.profitFactor, result.winRate]).toBeNear([
      1440, 0.2, 1, 3.2, 0.5,
    ]);
  });
});

describe('strategies', () => {
  test('buy and hold starts with the first decision, like an always-long model', () => {
    const bars = barsAt([50, 80, 100, 110, 121]);
    const predictions = { kind: 'probability', horizon: 1, times: bars.times.subarray(2), values: floats(1, 1, 1) };
    const { model, buyAndHold } = backtestAll(bars, predictions, { ...FREE, position: 'long-short', riskFree: 0 });
    expect(buyAndHold.metrics.totalReturn).toBeCloseTo(0.21);
    expect(model).toEqual(buyAndHold);
  });

  test('the position is the mean of the last h calls', () => {
    const predictions = { kind: 'probability', horizon: 3, values: floats(0.9, 0.2, 0.6, 0.1, 0.3) };
    expect(positionsOf(callsOf(predictions, { position: 'long-short' }, {}))).toBeNear([1, 0, 1 / 3, -1 / 3, -1 / 3]);
    expect(positionsOf(callsOf(predictions, { position: 'long-only' }, {}))).toBeNear([1, 1 / 2, 2 / 3, 1 / 3, 1 / 3]);
  });

  test('Bollinger leaves at the stop or the middle, and not to re-enter that day', () => {
    const close = floats(100, 89, 86, 85, 95, 101, 111, 99);
    const bands = { lower: close.map(() => 90), middle: close.map(() => 100), upper: close.map(() => 110) };
    expect(bollingerPositions(close, bands, [1, -1])).toEqual(floats(0, 1, 0, 1, 1, 0, -1, 0));
    expect(bollingerPositions(close, bands, [-1])).toEqual(floats(0, 0, 0, 0, 0, 0, -1, 0));
  });
});
