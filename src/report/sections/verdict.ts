import { fixed, percent, pValue, signedPercent } from '../../core/format.ts';
import type { Scores } from '../../evidence/scores.ts';
import { baselineName } from '../../evidence/sentences.ts';
import { LEVELS, type Occasion } from '../../evidence/verdict.ts';
import type { StudyResult } from '../../study/assessment.ts';
import { generalWarnings, type Tile, tiles } from '../frame.ts';
import { type Html, html } from '../html.ts';

export function verdictBody(
  { summary, strategies, findings }: Pick<StudyResult, 'summary' | 'strategies' | 'findings'>,
  scores: Scores,
  occasion: Occasion,
): Html {
  const [measure, ...figures] = mainScore(scores);
  return html`
  <p class="lead">${summary.evidence}</p>
  <p class="lead">${summary.costs}</p>
  ${tiles([
    [occasion === 'audit' ? measure : `${measure}, ${occasion}`, ...figures],
    ['Skill', signedPercent(scores.skill, 2), 'loss saved against the best baseline'],
    ['Corrected p-value', pValue(scores.pValue), `an edge needs under ${LEVELS[occasion]}`],
    ['Sharpe after costs', fixed(strategies.model.sharpe), `buy and hold ${fixed(strategies.buyAndHold.sharpe)}`],
  ])}
  ${generalWarnings(findings)}`;
}

function mainScore(scores: Scores): Tile {
  const { risk, price, loss, baselineLoss, accuracy, baseRate } = scores;
  if (risk) {
    const measure = risk.measure === 'QLIKE' ? 'QLIKE' : 'Log loss';
    return [measure, fixed(loss, 3), `${baselineName(scores)} ${fixed(baselineLoss, 3)}`];
  }
  if (price) return ['Mean error', percent(price.model.mape, 2), `last price ${percent(price.martingale.mape, 2)}`];
  return ['Accuracy', percent(accuracy), `base rate ${percent(baseRate)}`];
}
