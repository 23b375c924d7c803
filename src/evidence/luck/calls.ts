// Tests on the calls of direction alone. Both take calls as independent, so of those that overlap they keep one.
import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import { keep, pick, range } from '../../core/arrays.ts';
import type { Scorecard } from '../scorecard.ts';
import { baseRateOf, type Confusion, confusionOf } from '../scores.ts';

export interface Binomial {
  readonly right: number;
  readonly calls: number;
  readonly baseRate: number;
  /** One-sided and exact: how often a coin that is right at the base rate gets this many or more. */
  readonly pValue: number;
}

export interface PesaranTimmermann {
  readonly statistic: number;
  /** One-sided. */
  readonly pValue: number;
}

/** The counts of every `horizon`-th call, from the first. */
export function separateCalls({ kind, horizon, rows, outcomes }: Scorecard, predictions: Float64Array): Confusion {
  const apart = keep(range(0, rows.length), (i) => i % horizon === 0);
  return confusionOf({ kind, outcomes: pick(outcomes, apart) }, pick(predictions, pick(rows, apart)));
}

/** The chance of so many successes, or more. */
export function binomialTail(successes: number, tries: number, chance: number): number {
  if (successes === 0 || chance === 1) return 1;
  let tail = 0;
  // From all successes down, in logarithms, where no term underflows before it counts.
  for (let k = tries, term = tries * Math.log(chance); k >= successes; k--) {
    tail += Math.exp(term);
    term += Math.log((k * (1 - chance)) / ((tries - k + 1) * chance));
  }
  return Math.min(1, tail);
}

export function binomialTest(confusion: Confusion): Binomial {
  const [right, baseRate] = [confusion.trueUp + confusion.trueDown, baseRateOf(confusion)];
  const calls = right + confusion.falseUp + confusion.falseDown;
  return { right, calls, baseRate, pValue: binomialTail(right, calls, baseRate) };
}

/** Pesaran and Timmermann (1992): are calls and outcomes independent? Null if either never changes. */
export function pesaranTimmermann({ trueUp, falseUp, trueDown, falseDown }: Confusion): PesaranTimmermann | null {
  const n = trueUp + falseUp + trueDown + falseDown;
  const [rose, called] = [(trueUp + falseDown) / n, (trueUp + falseUp) / n];
  const byChance = rose * called + (1 - rose) * (1 - called);
  // Their difference of two variances reduces to this, less a term of order 1 / n² that statsmodels leaves out too.
  const variance = (4 * rose * (1 - rose) * called * (1 - called)) / n;
  if (variance === 0) return null;
  const statistic = ((trueUp + trueDown) / n - byChance) / Math.sqrt(variance);
  return { statistic, pValue: normalCdf(-statistic, 0, 1) };
}
