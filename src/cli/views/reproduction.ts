import {
  figureRows,
  gapRows,
  gapSentence,
  type Reproduction,
  reproductionHeadline,
  tableRows,
} from '../../reproduce/reproduction.ts';
import { paragraph, printable, styled, table } from '../text.ts';

export function reproductionText(result: Reproduction): string {
  const { authors, claim, simulated, gap, tables, substitutions, findings, honest, report } = result;
  const notes = [
    ...(simulated ? ['The market is simulated, has no edge, and says nothing about a real one.'] : []),
    ...substitutions,
    ...findings.map(({ message }) => message),
  ];
  return [
    `${styled('bold', paragraph(reproductionHeadline(result)))}\n${paragraph(`From ${authors}. ${claim}`)}`,
    table(figureRows(result)),
    paragraph(`${honest.summary.evidence} ${honest.summary.costs}`, 'Honest  '),
    `${paragraph(gapSentence(gap))}\n${table(gapRows(gap))}`,
    ...tables.map((each) => `${paragraph(`${each.title}. ${each.note}`)}\n${table(tableRows(each))}`),
    notes.map((note) => paragraph(note, 'Note    ')).join('\n'),
    `Report  ${[report, honest.report, result.exploration ?? []].flat().map(printable).join('\n        ')}`,
  ].join('\n\n');
}
