import { indexFrom, mapped, mapValues } from '../core/arrays.ts';
import { YEAR } from '../core/time.ts';
import type { Bars, Predictions } from '../core/types.ts';
import { type Account, type Costs, runAccount } from './account.ts';
import { bandsOf, bollingerPositions } from './bollinger.ts';
import { type Metrics, metricsOf } from './metrics.ts';
import { type Calls, callsOf, POSITION_RULES, positionsOf, type Sizing } from './positions.ts';

export interface Trading extends Omit<Costs, 'borrowing'>, Sizing {
  /** The yearly rate that shorts pay on their value. */
  readonly funding?: number;
  /** A yearly rate, for the Sharpe and Sortino ratios. */
  readonly riskFree: number;
}

export interface Backtest extends Account {
  readonly metrics: Metrics;
}

export type StrategyName = 'model' | 'buyAndHold' | 'bollinger' | 'bollingerLong' | 'bollingerShort';

export type Prices = Pick<Bars, 'bar' | 'times' | 'close'>;

/** The rows that the predictions are for. There is one prediction for each. */
export function rowsOf({ times }: Prices, predictions: Predictions): [number, number] {
  const start = indexFrom(times, predictions.times[0]);
  return [start, start + predictions.times.length];
}

/** A forecast as it is traded. */
export interface Traded {
  readonly close: Float64Array;
  readonly calls: Calls;
  /** The position on a call of "down". */
  readonly down: number;
  readonly costs: Costs;
}

export function tradedOf(prices: Prices, predictions: Predictions, trading: Trading): Traded {
  const [start, end] = rowsOf(prices, predictions);
  const [{ times }, { fee, slippage, funding }] = [predictions, trading];
  const borrowing = funding ? mapped(times, (time, row) => (funding * (time - times[row - 1])) / YEAR) : undefined;
  return {
    close: prices.close.subarray(start, end),
    calls: callsOf(predictions, trading, { bar: prices.bar, close: prices.close.subarray(0, end) }),
    down: POSITION_RULES[trading.position],
    costs: { fee, slippage, borrowing },
  };
}

function backtester(
  { bar }: Prices,
  { times }: Predictions,
  { close, costs }: Traded,
  { riskFree }: Trading,
): (positions: Float64Array) => Backtest {
  return (positions) => {
    const account = runAccount(close, positions, costs);
    return { ...account, metrics: metricsOf(account, times, bar, riskFree) };
  };
}

export function backtestModel(prices: Prices, predictions: Predictions, trading: Trading): Backtest {
  const traded = tradedOf(prices, predictions, trading);
  return backtester(prices, predictions, traded, trading)(positionsOf(traded.calls));
}

/** The model's signal and what it is compared with, all on the dates of the predictions. */
export function backtestAll(
  prices: Prices,
  predictions: Predictions,
  trading: Trading,
): Record<StrategyName, Backtest> {
  const [start, end] = rowsOf(prices, predictions);
  const traded = tradedOf(prices, predictions, trading);
  const { close } = traded;
  const bands = bandsOf(prices.close.subarray(0, end), start);
  const positions = {
    model: positionsOf(traded.calls),
    buyAndHold: close.map(() => 1),
    bollinger: bollingerPositions(close, bands, [1, -1]),
    bollingerLong: bollingerPositions(close, bands, [1]),
    bollingerShort: bollingerPositions(close, bands, [-1]),
  };
  return mapValues(positions, backtester(prices, predictions, traded, trading));
}
