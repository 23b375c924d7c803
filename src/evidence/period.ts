import { type Backtest, backtestAll, type Prices, type StrategyName, type Trading } from '../backtest/strategies.ts';
import { fixed, noted } from '../core/format.ts';
import type { Finding, Predictions } from '../core/types.ts';
import { type Intervals, intervalsOf } from './luck/intervals.ts';
import type { Scorecard } from './scorecard.ts';
import type { Scores } from './scores.ts';

/** A table of predictions, scored and traded. Nothing in it says who made them. */
export interface Period {
  /** They may start earlier than the predictions. */
  readonly prices: Prices;
  readonly predictions: Predictions;
  readonly card: Scorecard;
  readonly scores: Scores;
  readonly trading: Trading;
  readonly backtests: Readonly<Record<StrategyName, Backtest>>;
  readonly intervals: Intervals;
}

export function periodOf(scored: Omit<Period, 'backtests' | 'intervals'>): Period {
  const traded = { ...scored, backtests: backtestAll(scored.prices, scored.predictions, scored.trading) };
  return { ...traded, intervals: intervalsOf(traded) };
}

const IMPLAUSIBLE_SHARPE = 4;

/** For a leak that is too diffuse for the checks that name one. */
export function implausibility({ intervals: { sharpe }, backtests }: Period): Finding[] {
  const message = `A Sharpe ratio of ${fixed(backtests.model.metrics.sharpe)} after costs is beyond belief for a real market. Look for an input that is smoothed with a centred window, filled backwards, or dated too early.`;
  return noted('implausible', Number(sharpe !== null && sharpe.low > IMPLAUSIBLE_SHARPE), message);
}
