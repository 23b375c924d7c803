import type { ForecastResult } from '../../study/forecast/forecast.ts';
import {
  directionCaveat,
  forecastHeadline,
  originLines,
  outlookTable,
  recordSentence,
  recordTable,
} from '../../study/forecast/sentences.ts';
import { paragraph, printable, styled, table } from '../text.ts';

export function forecastText(result: ForecastResult): string {
  return (result.coins ?? [result]).map(coinText).join('\n\n\n');
}

function coinText(result: ForecastResult): string {
  const details = [
    ...originLines(result).map(([name, line]) => paragraph(line, name.padEnd(8))),
    ...result.findings.map(({ message }) => paragraph(message, 'Note    ')),
    paragraph(recordSentence(result), 'Record  '),
  ];
  return [
    `${styled('bold', paragraph(forecastHeadline(result)))}\n${paragraph(directionCaveat(result))}`,
    table(outlookTable(result), 'lrlrrrlrlrl'),
    details.join('\n'),
    ...(result.record.some(({ scored }) => scored > 0) ? [table(recordTable(result))] : []),
    `Chart   ${printable(result.report)}`,
  ].join('\n\n');
}
