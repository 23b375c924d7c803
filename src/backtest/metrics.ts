import { YEAR } from '../core/time.ts';
import { mean, sampleDeviation } from '../stats/moments.ts';
import { type Account, STARTING_EQUITY } from './account.ts';

/** Shares and returns are fractions. A figure that is undefined is null. */
export interface Metrics {
  readonly finalEquity: number;
  readonly totalReturn: number;
  readonly cagr: number | null;
  readonly sharpe: number | null;
  readonly sortino: number | null;
  readonly calmar: number | null;
  /** Zero or negative. */
  readonly maxDrawdown: number;
  readonly profitFactor: number | null;
  readonly winRate: number | null;
  readonly trades: number;
}

const ratio = (top: number, bottom: number): number | null => (Number.isFinite(top / bottom) ? top / bottom : null);

/** The return over each bar up to ruin. The first fill's cost counts toward the first bar. */
export function barReturns(equity: Float64Array): Float64Array {
  const returns = new Float64Array(Math.max(0, equity.length - 1));
  let before = STARTING_EQUITY;
  let count = 0;
  for (; count < returns.length && before > 0; count++) {
    returns[count] = equity[count + 1] / before - 1;
    before = equity[count + 1];
  }
  return returns.subarray(0, count);
}

/** Mean excess return over its sample deviation, scaled to a year. `riskFree` is a yearly rate. */
export function sharpeRatio(returns: Float64Array, barsPerYear: number, riskFree = 0): number | null {
  return ratio((mean(returns) - riskFree / barsPerYear) * Math.sqrt(barsPerYear), sampleDeviation(returns));
}

/** As the Sharpe ratio, over the downside deviation: the root mean square shortfall of all bars. */
export function sortinoRatio(returns: Float64Array, barsPerYear: number, riskFree = 0): number | null {
  const hurdle = riskFree / barsPerYear;
  let shortfall = 0;
  for (let i = 0; i < returns.length; i++) shortfall += Math.min(0, returns[i] - hurdle) ** 2;
  return ratio((mean(returns) - hurdle) * Math.sqrt(barsPerYear), Math.sqrt(shortfall / returns.length));
}

/** How far each point is under the highest so far, the starting equity included. */
export function drawdowns(equity: Float64Array): Float64Array {
  const depths = new Float64Array(equity.length);
  for (let i = 0, peak = STARTING_EQUITY; i < equity.length; i++) {
    peak = Math.max(peak, equity[i]);
    depths[i] = equity[i] / peak - 1;
  }
  return depths;
}

/** `times` are the rows' times, and `bar` their length. */
export function metricsOf({ equity, trades }: Account, times: Float64Array, bar: number, riskFree: number): Metrics {
  const finalEquity = equity[equity.length - 1];
  const years = (times[times.length - 1] - times[0]) / YEAR;
  const growth = (finalEquity / STARTING_EQUITY) ** (1 / years) - 1;
  const maxDrawdown = drawdowns(equity).reduce((worst, depth) => Math.min(worst, depth), 0);
  const returns = barReturns(equity);
  const total = (side: number): number => trades.reduce((sum, { profit }) => sum + Math.max(0, side * profit), 0);
  return {
    finalEquity,
    totalReturn: finalEquity / STARTING_EQUITY - 1,
    cagr: ratio(growth, 1),
    // The mean of the returns before ruin can be positive, which would flatter it.
    sharpe: finalEquity > 0 ? sharpeRatio(returns, YEAR / bar, riskFree) : null,
    sortino: finalEquity > 0 ? sortinoRatio(returns, YEAR / bar, riskFree) : null,
    calmar: ratio(growth, -maxDrawdown),
    maxDrawdown,
    profitFactor: ratio(total(1), total(-1)),
    winRate: ratio(trades.filter(({ profit }) => profit > 0).length, trades.length),
    trades: trades.length,
  };
}
