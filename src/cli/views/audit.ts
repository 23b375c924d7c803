import { fixed, percent, pValue, signedPercent } from '../../core/format.ts';
import type { AuditResult } from '../../study/audit/audit.ts';
import { paragraph, printable, table } from '../text.ts';
import { luckLine, priceLines, scoreCells, scoreHeading, verdictText } from './verdict.ts';

export function auditText(result: AuditResult): string {
  const { prediction, coin, bar, scores, strategies, luck, assumes, findings, report } = result;
  const { right, calls } = luck.binomial;
  const rows = (
    [
      ['This file', strategies.model],
      ['Buy and hold', strategies.buyAndHold],
    ] as const
  ).map(([name, metrics]) => [
    name,
    fixed(metrics.finalEquity),
    signedPercent(metrics.totalReturn),
    fixed(metrics.sharpe),
    percent(metrics.maxDrawdown),
    fixed(metrics.trades, 0),
  ]);
  const details = [
    paragraph(`${prediction.column} in ${prediction.file}, as ${prediction.as}; coin ${coin}, ${bar} bars`, 'Read    '),
    paragraph(
      `${fixed(right, 0)} of ${fixed(calls, 0)}${calls < scores.n ? ' that do not overlap were' : ''} right; by an exact binomial test, p ${pValue(luck.binomial.pValue, '= ')}.`,
      'Calls   ',
    ),
    ...priceLines(scores),
    luckLine(luck),
    paragraph(`${assumes.join('; ')}.`, 'Assumes '),
    ...findings.map(({ message }) => paragraph(message, 'Note    ')),
  ];
  return [
    verdictText(result),
    table([scoreHeading(scores), scoreCells(scores)]),
    table([['', 'Final equity', 'Return', 'Sharpe', 'Drawdown', 'Trades'], ...rows]),
    details.join('\n'),
    `Report  ${printable(report)}`,
  ].join('\n\n');
}
