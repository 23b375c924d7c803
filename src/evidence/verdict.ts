import type { Finding } from '../core/types.ts';
import type { Performance, Scores } from './scores.ts';

export type Verdict = 'edge' | 'no-edge' | 'too-little-data' | 'suspect';
export type Basis = 'validation' | 'holdout';

/** Which dates are judged: a study's, or those of a file from elsewhere. */
export type Occasion = Basis | 'audit';

/** A reason to distrust a result. */
export interface Suspicion extends Finding {
  /** As a clause: "the model cheat.js reads the future". */
  readonly cause: string;
  /** It shows no leak, so it only stands in the way of an edge. */
  readonly onlyEdge?: boolean;
}

/** An input that tells too little of the dates for "no edge" to mean anything. */
export interface Shortfall {
  readonly message: string;
  /** It can also fake an edge. */
  readonly misleads?: boolean;
}

/** The p-value that an edge must stay under. Clark-West rejects a little too often, so its bar is higher. */
export const LEVELS: Record<Occasion, number> = { validation: 0.05, holdout: 0.025, audit: 0.025 };

/** The fewest calls, and the fewest that do not overlap, on which the tests can be trusted. */
const FEWEST_CALLS = 100;
const FEWEST_SEPARATE_CALLS = 30;
/** How far past the base rate, toward always right, no honest forecast of a liquid market gets: 70% from 50%. */
const TOO_GOOD = 0.4;
/** Risk clusters, so a high accuracy is natural there. Its baselines know that too, and nothing honest saves this much of their loss. */
const TOO_SKILLED = 0.5;
/** Of big moves, and of bars without one. */
export const FEWEST_EVENTS = 20;

export function callsNeeded(horizon: number): number {
  return Math.max(FEWEST_CALLS, FEWEST_SEPARATE_CALLS * horizon);
}

/** The standard error of a coin's hit rate, with calls that overlap counted as one. */
export const hitRateError = (n: number, horizon: number): number => 0.5 / Math.sqrt(n / horizon);

/** `margin` is how many standard errors luck is allowed. */
export function isTooGood(
  { accuracy, baseRate, n }: Pick<Performance, 'accuracy' | 'baseRate' | 'n'>,
  horizon: number,
  margin = 2,
): boolean {
  return accuracy - margin * hitRateError(n, horizon) > baseRate + TOO_GOOD * (1 - baseRate);
}

export function isIncredible(scores: Scores, horizon: number): boolean {
  return scores.risk ? scores.skill > TOO_SKILLED && !hasFewEvents(scores) : isTooGood(scores, horizon);
}

export function hasFewEvents({ risk, n, baseRate }: Scores): boolean {
  return risk !== undefined && Math.round(n * (1 - baseRate)) < FEWEST_EVENTS;
}

/**
 * A model of risk does not nest its baseline, so on the holdout the test shows only that it knows something more. That
 * its loss is really lower must have been shown in validation.
 */
export function confirmed(holdout: Verdict, validation: Scores): Verdict {
  return holdout === 'edge' && validation.risk && validation.pValue >= LEVELS.validation ? 'no-edge' : holdout;
}

export function verdictOf(
  occasion: Occasion,
  scores: Scores,
  horizon: number,
  thin: readonly Shortfall[] = [],
  suspicions: readonly Suspicion[] = [],
): Verdict {
  if (thin.some(({ misleads }) => misleads)) return 'too-little-data';
  if (isIncredible(scores, horizon) || suspicions.some(({ onlyEdge }) => !onlyEdge)) return 'suspect';
  if (scores.n < callsNeeded(horizon) || hasFewEvents(scores)) return 'too-little-data';
  if (scores.pValue < LEVELS[occasion] && (occasion === 'validation' || scores.skill > 0))
    return suspicions.length > 0 ? 'suspect' : 'edge';
  return thin.length > 0 ? 'too-little-data' : 'no-edge';
}
