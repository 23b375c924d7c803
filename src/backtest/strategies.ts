import { indexFrom, mapValues } from '../core/arrays.ts';
import type { Bars, Predictions } from '../core/types.ts';
import { type Account, type Costs, runAccount } from './account.ts';
import { bandsOf, bollingerPositions } from './bollinger.ts';
import { type Metrics, metricsOf } from './metrics.ts';
import { modelPositions, type PositionRule } from './positions.ts';

export interface Trading extends Costs {
  readonly position: PositionRule;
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

function backtest(prices: Prices, predictions: Predictions, positions: Float64Array, trading: Trading): Backtest {
  const account = runAccount(prices.close.subarray(...rowsOf(prices, predictions)), positions, trading);
  return { ...account, metrics: metricsOf(account, predictions.times, prices.bar, trading.riskFree) };
}

export function backtestModel(prices: Prices, predictions: Predictions, trading: Trading): Backtest {
  return backtest(prices, predictions, modelPositions(predictions, trading.position), trading);
}

/** The model's signal and what it is compared with, all on the dates of the predictions. */
export function backtestAll(
  prices: Prices,
  predictions: Predictions,
  trading: Trading,
): Record<StrategyName, Backtest> {
  const [start, end] = rowsOf(prices, predictions);
  const close = prices.close.subarray(start, end);
  const bands = bandsOf(prices.close.subarray(0, end), start);
  const positions = {
    model: modelPositions(predictions, trading.position),
    buyAndHold: close.map(() => 1),
    bollinger: bollingerPositions(close, bands, [1, -1]),
    bollingerLong: bollingerPositions(close, bands, [1]),
    bollingerShort: bollingerPositions(close, bands, [-1]),
  };
  return mapValues(positions, (each) => backtest(prices, predictions, each, trading));
}
