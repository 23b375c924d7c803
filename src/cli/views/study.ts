import type { DemoResult } from '../../commands/demo.ts';
import { count, percent, settings, signedPercent } from '../../core/format.ts';
import { baselineName } from '../../evidence/sentences.ts';
import type { StudyResult } from '../../study/assessment.ts';
import { comparisonLegend, comparisonTable } from '../../study/comparison.ts';
import { describeControls, describeLeakCheck } from '../../study/probes/answers.ts';
import { paragraph, printable, shellWord, styled, table } from '../text.ts';
import { autopsyText } from './autopsy.ts';
import { luckLine, priceLines, scoreCells, scoreHeading, verdictText } from './verdict.ts';

function scoresText({ validation, holdout, dates, findings }: StudyResult): string {
  const state = findings.some(({ code }) => code === 'holdout-spent') ? 'spent' : 'sealed';
  const sealed = [`${dates.holdout} to ${dates.last}`, state, '', '', '', ''];
  const rows = [
    ['Validation', ...scoreCells(validation)],
    ['Holdout', ...(holdout ? scoreCells(holdout) : sealed)],
  ];
  return table([['', ...scoreHeading(validation)], ...rows], 'll');
}

const inputLines = ({ contributions }: StudyResult): string[] =>
  contributions.map(({ message }) => paragraph(message, 'Input   '));

export function studyText(result: StudyResult, dir: string | undefined): string {
  const { study, findings, holdout, report, coins } = result;
  const unwise =
    result.verdict === 'suspect' ||
    result.verdict === 'too-little-data' ||
    findings.some(({ code }) => code === 'holdout-spent' || code === 'short-holdout');
  const next = `nopeek reveal ${study}${dir === undefined ? '' : ` --dir ${shellWord(dir)}`}`;
  const ending = [
    `Report  ${printable(report)}`,
    ...(holdout || unwise ? [] : [`Next    ${next}  (the holdout opens once)`]),
  ];
  const notes = findings.map(({ message }) => paragraph(message, 'Note    '));
  const [scores, details] = coins
    ? [`${table(comparisonTable(coins), 'llrl')}\n\n${paragraph(comparisonLegend(coins))}`, notes]
    : [scoresText(result), [...detailLines(result), ...notes]];
  return [verdictText(result), scores, details.join('\n'), ending.join('\n')].filter(Boolean).join('\n\n');
}

function detailLines(result: StudyResult): string[] {
  const { study, coin, bar, trials, winner, inputs, engine, holdout, simulated } = result;
  const files = inputs.filter(({ role }) => role === 'with');
  const leaning = winner.features.length > 0 ? `, led by ${winner.features.join(', ')}` : '';
  return [
    paragraph(
      `${study}: ${simulated ? 'simulated ' : ''}coin ${coin}, ${bar} bars, ${count(trials, 'trial')}, ${engine} engine on ${result.device}`,
      'Study   ',
    ),
    paragraph(`${winner.model} (${settings(winner.params)})${leaning}`, 'Winner  '),
    ...priceLines(holdout ?? result.validation),
    ...inputLines(result),
    ...riskLines(result),
    ...(result.validation.risk ? [] : [luckLine(result.luck)]),
    paragraph(describeLeakCheck(result.leakCheck), 'Leaks   '),
    ...(result.controls.length > 0 ? [paragraph(describeControls(result.controls), 'Control ')] : []),
    ...files.map(({ name, lag, source }) =>
      paragraph(
        `${name} (${source === 'unknown' ? `source unknown${lag.includes('period') ? '; --lag changes this' : ''}` : source}): ${lag}.`,
        'Lag     ',
      ),
    ),
  ];
}

function riskLines({ holdout, validation, ranges, basis }: StudyResult): string[] {
  const { risk, loss } = holdout ?? validation;
  if (!risk) return [];
  const saved = Object.entries(risk.baselines).map(
    ([baseline, own]) => `${signedPercent(1 - loss / own)} against ${baselineName({ baseline })}`,
  );
  const held = ranges?.[basis]?.map(({ coverage, covered }) => `${percent(coverage, 0)} held ${percent(covered)}`);
  return [
    paragraph(`${saved.join(', ')}.`, 'Skill   '),
    ...(held ? [paragraph(`${held.join(', ')} of the closes.`, 'Ranges  ')] : []),
  ];
}

export function demoText({ markets, autopsy }: DemoResult): string {
  const blocks = markets.map((market) => {
    const truth =
      market.planted === 0.5
        ? 'nothing in it predicts the next day'
        : `${market.carrier === 'posts' ? 'the tone of its posts' : 'one metric'} calls the next day ${percent(market.planted, 0)} of the time`;
    const title = styled('bold', `Simulated market ${market.coin}: ${truth}`);
    return [
      title,
      verdictText(market),
      scoresText(market),
      [...inputLines(market), `Report  ${printable(market.report)}`].join('\n'),
    ].join('\n\n');
  });
  blocks.push(
    `${styled('bold', `Simulated market ${autopsy.coin} again, with the bugs that nopeek rules out`)}\n\n${autopsyText(autopsy)}`,
  );
  const ending = 'These markets are simulated, and say nothing about real ones. To study real data:';
  return `${blocks.join('\n\n\n')}\n\n\n${ending}\n\n  nopeek run btc\n  nopeek run --prices prices.csv --with metrics.csv --posts tweets.csv`;
}
