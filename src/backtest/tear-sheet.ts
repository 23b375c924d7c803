// An account's history, cut up as a tear sheet shows it.
import { mapped } from '../core/arrays.ts';
import { barReturns, drawdowns, sharpeRatio } from './metrics.ts';

export interface YearOfReturns {
  readonly year: number;
  /** From January. Null for a month without a bar, or after ruin. */
  readonly months: (number | null)[];
  total: number | null;
}

/** A bar's return belongs to the month, in UTC, in which the bar starts. */
export function monthlyReturns(times: Float64Array, equity: Float64Array): YearOfReturns[] {
  const years = new Map<number, YearOfReturns>();
  const grown = (sofar: number | null, gain: number): number => (1 + (sofar ?? 0)) * (1 + gain) - 1;
  for (const [bar, gain] of barReturns(equity).entries()) {
    const date = new Date(times[bar + 1]);
    const year = date.getUTCFullYear();
    const own = years.get(year) ?? { year, months: Array(12).fill(null), total: null };
    years.set(year, own);
    own.months[date.getUTCMonth()] = grown(own.months[date.getUTCMonth()], gain);
    own.total = grown(own.total, gain);
  }
  return [...years.values()];
}

/** The Sharpe ratio of the `window` bars up to each of the rows. NaN where it is undefined. */
export function rollingSharpe(
  equity: Float64Array,
  rows: Int32Array,
  { window, barsPerYear, riskFree }: Record<'window' | 'barsPerYear' | 'riskFree', number>,
): Float64Array {
  const returns = barReturns(equity);
  return mapped(rows, (row) =>
    row < window || equity[row] === 0
      ? NaN
      : (sharpeRatio(returns.subarray(row - window, row), barsPerYear, riskFree) ?? NaN),
  );
}

/** A stretch under a peak, by its rows. */
export interface Drawdown {
  readonly peak: number;
  readonly trough: number;
  /** The first row at the peak again. Null if there is none yet. */
  readonly recovery: number | null;
  /** Negative. */
  readonly depth: number;
}

/** The deepest first. */
export function worstDrawdowns(equity: Float64Array, most: number): Drawdown[] {
  const depths = drawdowns(equity);
  const all: Drawdown[] = [];
  for (let row = 0; row < depths.length; row++) {
    if (depths[row] === 0) continue;
    const peak = Math.max(0, row - 1);
    let trough = row;
    for (; depths[row] < 0; row++) if (depths[row] < depths[trough]) trough = row;
    all.push({ peak, trough, recovery: row < depths.length ? row : null, depth: depths[trough] });
  }
  return all.sort((a, b) => a.depth - b.depth).slice(0, most);
}
