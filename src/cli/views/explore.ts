import { count, fixed, pValue } from '../../core/format.ts';
import { caveatsIn, RELATION_TITLES, related, when } from '../../evidence/explore/sentences.ts';
import type { ExploreResult } from '../../report/pages/explore/result.ts';
import { paragraph, printable, styled, table } from '../text.ts';

const COLOURS = { lead: 'green', 'no-lead': 'blue', suspect: 'red' } as const;
/** How many series of each relation are shown. */
const SHOWN = [
  ['leads', 5],
  ['published-late', 2],
  ['moves-with', 3],
  ['follows', 2],
] as const;
const NAME_WIDTH = 44;

/** The end of a name tells more than its file does. */
const short = (name: string): string => (name.length > NAME_WIDTH ? `…${name.slice(1 - NAME_WIDTH)}` : name);

export function exploreText(result: ExploreResult): string {
  const { summary, coin, bar, bars, dates, findings, report } = result;
  const rows = SHOWN.flatMap(([relation, most]) => {
    const all = related(result, relation);
    const shown = all.slice(0, most).flatMap(({ link, ...each }, i) => {
      if (!link) return [];
      const title = i === 0 ? RELATION_TITLES[relation] : '';
      return [[title, short(each.name), when(link, each), fixed(link.correlation), pValue(link.pValue)]];
    });
    return all.length > most ? [...shown, ['', `and ${all.length - most} more`, '', '', '']] : shown;
  });
  const onFiles = findings.filter(({ file }) => file !== undefined).length;
  const notes = caveatsIn(findings).map(({ message }) => message);
  if (onFiles > 0) notes.push(`The report has ${count(onFiles, 'note')} on the files.`);
  return [
    [
      styled(['bold', COLOURS[summary.outcome]], paragraph(summary.headline)),
      paragraph(summary.leads),
      paragraph(summary.company),
    ].join('\n'),
    ...(rows.length > 0 ? [table([['', 'Series', 'The price moves', 'r', 'p'], ...rows], 'lll')] : []),
    [
      paragraph(summary.levels, 'Levels  '),
      paragraph(
        `${coin}, ${count(bars, 'bar')} of ${bar}, ${dates.from} to ${dates.to}. The holdout was not touched.`,
        'Data    ',
      ),
      ...notes.map((note) => paragraph(note, 'Note    ')),
      `Report  ${printable(report)}`,
    ].join('\n'),
  ].join('\n\n');
}
