import { count, percent, points } from '../../core/format.ts';
import type { AutopsyResult } from '../../leaks/autopsy.ts';
import { armName, autopsyHeadline } from '../../leaks/sentences.ts';
import { paragraph, printable, styled, table } from '../text.ts';

export function autopsyText(result: AutopsyResult): string {
  const { models, bugs, dates, seeds, report } = result;
  const rows = bugs.map((bug) => [
    armName(bug, result),
    percent(bug.baseRate),
    ...bug.models.flatMap(({ accuracy, gain }) => [percent(accuracy), bug.bug === 'honest' ? '' : points(gain)]),
  ]);
  return [
    styled('bold', paragraph(autopsyHeadline(result))),
    table([['', 'Base rate', ...models.flatMap(({ model }) => [model, ''])], ...rows]),
    paragraph(
      `The accuracy that each bug's author would report from ${dates.from} to ${dates.to}, as a mean of ${count(seeds, 'seed')}, and the points that it adds. The holdout was not touched.`,
    ),
    ...result.findings.map(({ message }) => paragraph(message, 'Note    ')),
    `Report  ${printable(report)}`,
  ].join('\n\n');
}
