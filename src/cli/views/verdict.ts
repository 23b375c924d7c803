// What the views of a study and of an audit share.
import { amount, fixed, percent, pValue, signedPercent } from '../../core/format.ts';
import type { Luck } from '../../evidence/luck/luck.ts';
import type { PriceErrors } from '../../evidence/prices.ts';
import type { Scores } from '../../evidence/scores.ts';
import type { StudyResult } from '../../study/assessment.ts';
import { paragraph, styled } from '../text.ts';

const COLOURS = { edge: 'green', 'no-edge': 'blue', 'too-little-data': 'yellow', suspect: 'red' } as const;

export function verdictText({ verdict, summary }: Pick<StudyResult, 'verdict' | 'summary'>): string {
  return [
    styled(['bold', COLOURS[verdict]], paragraph(summary.headline)),
    paragraph(summary.evidence),
    paragraph(summary.costs),
  ].join('\n');
}

export function scoreHeading({ risk }: Scores): string[] {
  return [
    'Dates',
    'Calls',
    ...(risk ? [risk.measure === 'QLIKE' ? 'QLIKE' : 'Log loss', 'Baseline'] : ['Accuracy', 'Base rate']),
    'Skill',
    'p',
  ];
}

export function scoreCells(scores: Scores): string[] {
  const { from, to, n, risk, loss, baselineLoss, accuracy, baseRate, skill } = scores;
  const figures = risk ? [fixed(loss, 3), fixed(baselineLoss, 3)] : [percent(accuracy), percent(baseRate)];
  return [`${from} to ${to}`, fixed(n, 0), ...figures, signedPercent(skill, 2), pValue(scores.pValue)];
}

export function priceLines({ price }: Scores): string[] {
  if (!price) return [];
  const errors = ({ rmse, mae, mape }: PriceErrors): string =>
    `RMSE ${amount(rmse)}, MAE ${amount(mae)}, MAPE ${percent(mape, 2)}`;
  const test = `Diebold-Mariano p-value ${pValue(price.dieboldMariano.pValue)}`;
  return [paragraph(`${errors(price.model)}; the last price has ${errors(price.martingale)}. ${test}.`, 'Errors  ')];
}

export function luckLine({ random, sharpe, overfitting }: Luck): string {
  const facts = [
    `${percent(random.sameTurnover.asGood, 0)} of random strategies with the same long share and turnover earn as much`,
    sharpe && `deflated Sharpe (the chance that it is no fluke) ${percent(sharpe.deflated, 0)}`,
    overfitting && `chance of overfitting ${percent(overfitting.probability, 0)}`,
  ];
  return paragraph(`${facts.filter(Boolean).join('; ')}.`, 'Luck    ');
}
