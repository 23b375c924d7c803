// The deciding tests: scores with a p-value that is corrected for every try.
import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import { standardError } from '../stats/newey-west.ts';
import { clarkWest } from './clark-west.ts';
import { priceScores } from './prices.ts';
import { gainsOver, type Scorecard } from './scorecard.ts';
import { performanceOf, riskScores, type Scores } from './scores.ts';
import type { SuperiorAbility } from './spa.ts';
import { hitRateError, LEVELS, type Occasion } from './verdict.ts';

const POWER = 0.8;
/**
 * A model has to learn a rule before a test can see it. This is how much of a planted rule's lead reaches each test,
 * as measured by `calibrate`. An audited file has done its learning.
 */
const EFFICIENCY: Record<Occasion, number> = { validation: 0.55, holdout: 0.62, audit: 1 };

function withTest(basis: Occasion, card: Scorecard, winner: Float64Array, pValue: number, critical: number): Scores {
  const [n, errors] = [card.rows.length, critical + normalQuantile(POWER, 0, 1)];
  const tested = { ...performanceOf(card, winner), pValue: Math.min(1, pValue) };
  if (card.risk) {
    const detectableEdge = errors * standardError(gainsOver(card, winner), card.horizon);
    return { ...tested, detectableEdge, risk: riskScores(card, winner) };
  }
  const detectableEdge = Math.min(0.5, (errors * hitRateError(n, card.horizon)) / EFFICIENCY[basis]);
  return { ...tested, detectableEdge, ...(card.kind === 'return' && { price: priceScores(card, winner) }) };
}

/**
 * The winner's scores, with the p-value of the study's best `statistic` among all the tries in `test`. `families`
 * counts the sets of dates that have been searched, this one included, times the coins (Bonferroni).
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

/** For one forecast that was fixed beforehand. `looks` counts it and all that were tried before it (Bonferroni). */
export function holdoutScores(
  card: Scorecard,
  winner: Float64Array,
  looks: number,
  occasion: Occasion = 'holdout',
): Scores {
  const critical = normalQuantile(1 - LEVELS[occasion] / looks, 0, 1);
  return withTest(occasion, card, winner, looks * clarkWest(card, winner), critical);
}

/** For one of several coins, of which any could have shown an edge by luck (Bonferroni). */
export function amongCoins(scores: Scores, coins: number): Scores {
  return { ...scores, pValue: Math.min(1, coins * scores.pValue) };
}
