import type { DemoResult } from '../../commands/demo.ts';
import { amount, count, fixed, percent, pValue, settings, signedPercent } from '../../core/format.ts';
import type { PriceErrors } from '../../evidence/prices.ts';
import type { Scores } from '../../evidence/scores.ts';
import type { StudyResult } from '../../study/assessment.ts';
import { paragraph, printable, styled, table } from '../text.ts';

const COLOURS = { edge: 'green', 'no-edge': 'blue', 'too-little-data': 'yellow', suspect: 'red' } as const;

function verdictText({ verdict, summary }: StudyResult): string {
  return [
    styled(['bold', COLOURS[verdict]], paragraph(summary.headline)),
    paragraph(summary.evidence),
    paragraph(summary.costs),
  ].join('\n');
}

function scoresText({ validation, holdout, dates }: StudyResult): string {
  const row = (name: string, scores: Scores): string[] => [
    name,
    `${scores.from} to ${scores.to}`,
    fixed(scores.n, 0),
    percent(scores.accuracy),
    percent(scores.baseRate),
    signedPercent(scores.skill, 2),
    pValue(scores.pValue),
  ];
  const sealed = ['Holdout', `${dates.holdout} to ${dates.last}`, 'sealed', '', '', '', ''];
  const heading = ['', 'Dates', 'Calls', 'Accuracy', 'Base rate', 'Skill', 'p'];
  return table([heading, row('Validation', validation), holdout ? row('Holdout', holdout) : sealed], 'llrrrrr');
}

function priceLines({ validation, holdout }: StudyResult): string[] {
  const { price } = holdout ?? validation;
  if (!price) return [];
  const errors = ({ rmse, mae, mape }: PriceErrors): string =>
    `RMSE ${amount(rmse)}, MAE ${amount(mae)}, MAPE ${percent(mape, 2)}`;
  const test = `Diebold-Mariano p-value ${pValue(price.dieboldMariano.pValue)}`;
  return [paragraph(`${errors(price.model)}; the last price has ${errors(price.martingale)}. ${test}.`, 'Errors  ')];
}

export function studyText(result: StudyResult, dir: string | undefined): string {
  const { study, coin, bar, trials, winner, inputs, findings, engine, holdout, report, simulated } = result;
  const files = inputs.filter(({ role }) => role === 'with');
  const spent = findings.some(({ code }) => code === 'holdout-spent' || code === 'short-holdout');
  const next = `nopeek reveal ${study}${dir === undefined ? '' : ` --dir ${/^[\w./-]+$/.test(dir) ? dir : JSON.stringify(dir)}`}`;
  const leaning = winner.features.length > 0 ? `, led by ${winner.features.join(', ')}` : '';
  const details = [
    paragraph(
      `${study}: ${simulated ? 'simulated ' : ''}coin ${coin}, ${bar} bars, ${count(trials, 'trial')}, ${engine} engine on ${result.device}`,
      'Study   ',
    ),
    paragraph(`${winner.model} (${settings(winner.params)})${leaning}`, 'Winner  '),
    ...priceLines(result),
    ...files.map(({ name, lag, source }) =>
      paragraph(
        `${name} (${source === 'unknown' ? `source unknown${lag.includes('period') ? '; --lag changes this' : ''}` : source}): ${lag}.`,
        'Lag     ',
      ),
    ),
    ...findings.map(({ message }) => paragraph(message, 'Note    ')),
  ];
  const ending = [
    `Report  ${printable(report)}`,
    ...(holdout || spent ? [] : [`Next    ${printable(next)}  (the holdout opens once)`]),
  ];
  return [verdictText(result), scoresText(result), details.join('\n'), ending.join('\n')].join('\n\n');
}

export function demoText({ markets }: DemoResult): string {
  const blocks = markets.map((market) => {
    const truth =
      market.planted === 0.5
        ? 'nothing in it predicts the next day'
        : `${market.carrier === 'posts' ? 'the tone of its posts' : 'one metric'} calls the next day ${percent(market.planted, 0)} of the time`;
    const title = styled('bold', `Simulated market ${market.coin}: ${truth}`);
    return [title, verdictText(market), scoresText(market), `Report  ${printable(market.report)}`].join('\n\n');
  });
  const ending = 'These markets are simulated, and say nothing about real ones. To study real data:';
  return `${blocks.join('\n\n\n')}\n\n\n${ending}\n\n  nopeek run btc\n  nopeek run --prices prices.csv --with metrics.csv --posts tweets.csv`;
}
