// Two-sided tests that paired differences centre on zero.
import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import tCdf from '@stdlib/stats-base-dists-t-cdf';
import { dot, mean, sampleDeviation, sum } from './moments.ts';
import { ranksOf } from './ranks.ts';

export interface TestResult {
  /** Null where it is undefined. */
  readonly statistic: number | null;
  readonly pValue: number;
}

/** Student's paired t-test. One pair, or no difference at all, gives p = 1. */
export function pairedT(differences: Float64Array): TestResult {
  const n = differences.length;
  if (n < 2 || differences.every((difference) => difference === 0)) return { statistic: null, pValue: 1 };
  const t = mean(differences) / (sampleDeviation(differences) / Math.sqrt(n));
  return Number.isFinite(t) ? { statistic: t, pValue: 2 * tCdf(-Math.abs(t), n - 1) } : { statistic: null, pValue: 0 };
}

// SciPy's limits for counting every pattern of signs, with and without ties or zeros.
const EXACT_PAIRS = { tied: 13, distinct: 50 };

/** Wilcoxon's (1945) signed-rank test with SciPy's defaults: zeros are dropped, and there is no continuity correction. */
export function wilcoxon(differences: Float64Array): TestResult {
  const moved = differences.filter((difference) => difference !== 0);
  if (moved.length === 0) return { statistic: 0, pValue: 1 };
  const ranks = ranksOf(moved.map(Math.abs));
  const above = sum(ranks.filter((_, i) => moved[i] > 0));
  const statistic = Math.min(above, sum(ranks) - above);
  const exact = differences.length <= EXACT_PAIRS[new Set(ranks).size < differences.length ? 'tied' : 'distinct'];
  const tail = exact
    ? shareUpTo(statistic, ranks)
    : normalCdf(statistic, sum(ranks) / 2, Math.sqrt(dot(ranks, ranks)) / 2);
  return { statistic, pValue: Math.min(1, 2 * tail) };
}

/** The share of all subsets of the ranks that sum to `limit` or less. Ranks are doubled, because ties leave halves. */
function shareUpTo(limit: number, ranks: Float64Array): number {
  const subsets = new Float64Array(2 * limit + 1);
  subsets[0] = 1;
  for (const rank of ranks) {
    for (let total = 2 * limit; total >= 2 * rank; total--) subsets[total] += subsets[total - 2 * rank];
  }
  return sum(subsets) / 2 ** ranks.length;
}
