import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import { clarkWest } from './clark-west.ts';
import { priceScores } from './prices.ts';
import type { Scorecard } from './scorecard.ts';
import { type Performance, performanceOf, type Scores } from './scores.ts';
import type { SuperiorAbility } from './spa.ts';

export type Verdict = 'edge' | 'no-edge' | 'too-little-data' | 'suspect';
export type Basis = 'validation' | 'holdout';

/** The p-value that an edge must stay under. Clark-West rejects a little too often, so its bar is higher. */
export const LEVELS: Record<Basis, number> = { validation: 0.05, holdout: 0.025 };

/** The fewest calls, and the fewest that do not overlap, on which the tests can be trusted. */
const FEWEST_CALLS = 100;
const FEWEST_SEPARATE_CALLS = 30;
const POWER = 0.8;
/**
 * A model has to learn a rule before a test can see it. This is how much of a planted rule's lead reaches each test,
 * as measured by bench/power.js.
 */
const EFFICIENCY: Record<Basis, number> = { validation: 0.55, holdout: 0.62 };
/** How far past the base rate, toward always right, no honest forecast of a liquid market gets: 70% from 50%. */
const TOO_GOOD = 0.4;

export function callsNeeded(horizon: number): number {
  return Math.max(FEWEST_CALLS, FEWEST_SEPARATE_CALLS * horizon);
}

/** The standard error of a coin's hit rate, with calls that overlap counted as one. */
export const hitRateError = (n: number, horizon: number): number => 0.5 / Math.sqrt(n / horizon);

function withTest(basis: Basis, card: Scorecard, winner: Float64Array, pValue: number, critical: number): Scores {
  const margin = (critical + normalQuantile(POWER, 0, 1)) * hitRateError(card.rows.length, card.horizon);
  return {
    ...performanceOf(card, winner),
    pValue: Math.min(1, pValue),
    detectableEdge: Math.min(0.5, margin / EFFICIENCY[basis]),
    ...(card.kind === 'return' && { price: priceScores(card, winner) }),
  };
}

/**
 * The winner's scores, with the p-value of the study's best `statistic` among all the tries in `test`. `families`
 * counts the sets of dates that have been searched, this one included (Bonferroni).
 */
export function validationScores(
  card: Scorecard,
  winner: Float64Array,
  test: SuperiorAbility,
  statistic: number,
  families: number,
): Scores {
  const level = LEVELS.validation / families;
  // Even a single try has to clear this.
  const critical = Math.max(test.critical(level), normalQuantile(1 - level, 0, 1));
  return withTest('validation', card, winner, families * test.pValue(statistic), critical);
}

/** `looks` counts this opening and all that came before it (Bonferroni). */
export function holdoutScores(card: Scorecard, winner: Float64Array, looks: number): Scores {
  const critical = normalQuantile(1 - LEVELS.holdout / looks, 0, 1);
  return withTest('holdout', card, winner, looks * clarkWest(card, winner), critical);
}

export function isTooGood({ accuracy, baseRate, n }: Performance, horizon: number): boolean {
  return accuracy - 2 * hitRateError(n, horizon) > baseRate + TOO_GOOD * (1 - baseRate);
}

/** `thinInput` says that a file covers too few of the dates for its silence to mean anything. */
export function verdictOf(basis: Basis, scores: Scores, horizon: number, thinInput: boolean): Verdict {
  if (isTooGood(scores, horizon)) return 'suspect';
  if (scores.n < callsNeeded(horizon)) return 'too-little-data';
  if (scores.pValue < LEVELS[basis] && (basis === 'validation' || scores.skill > 0)) return 'edge';
  return thinInput ? 'too-little-data' : 'no-edge';
}
