import type { LedgerResult } from '../../commands/ledger.ts';
import { count, fixed, percent, settings, signedPercent } from '../../core/format.ts';
import { paragraph, printable, table } from '../text.ts';

export function ledgerText(result: LedgerResult): string {
  const rows = result.notes.map(({ at, command, subject, coin, verdict = '', report }) => [
    at.slice(0, 10),
    command,
    subject,
    coin,
    verdict,
    report ?? '',
  ]);
  const noted = rows.length > 0 ? [table([['Noted', '', 'File', 'Coin', 'Verdict', 'Report'], ...rows], 'llllll')] : [];
  const groups = result.groups.map(({ id, studies }) =>
    paragraph(`${id} is the study of several coins that holds ${studies.join(', ')}.`),
  );
  return [studiesText(result), ...groups, ...noted].join('\n\n');
}

function studiesText({ studies, trials, openings }: LedgerResult): string {
  if (studies.length === 0) return 'No studies yet. Start one with `nopeek run --prices FILE`.';
  const [heading, ...rows] = table(
    [
      ['Study', 'Coin', 'Target', 'Trials', 'Winner', 'Skill', 'Accuracy', 'Holdout'],
      ...studies.map(({ study, coin, target, trials, finished, winner, holdout }) => [
        study,
        coin,
        target,
        fixed(trials, 0),
        finished ? (winner?.model ?? 'all failed') : 'interrupted',
        signedPercent(winner?.skill ?? null, 2),
        percent(winner && ['direction', 'price'].includes(target) ? winner.accuracy : null),
        holdout,
      ]),
    ],
    'lllrlrrl',
  ).split('\n');
  const listing = studies.flatMap(({ settings: differing, report }, i) => [
    rows[i],
    ...(Object.keys(differing).length > 0 ? [paragraph(settings(differing), '  ')] : []),
    ...(report ? [`  ${printable(report)}`] : []),
  ]);
  const opened = table(
    [
      ['Opened', 'Study', 'Dates', 'Verdict'],
      ...openings.map(({ at, study, bars, verdict, again }) => [
        at.slice(0, 10),
        study,
        `${bars.from} to ${bars.to}`,
        `${verdict ?? 'interrupted'}${again ? ' (--again)' : ''}`,
      ]),
    ],
    'llll',
  );
  const total =
    `${count(studies.length, 'study', 'studies')}, ${count(trials, 'trial')} and ${count(openings.length, 'opening')}. ` +
    "Skill and accuracy are the winner's on validation, where being picked flatters them.";
  return [[heading, ...listing].join('\n'), ...(openings.length > 0 ? [opened] : []), paragraph(total)].join('\n\n');
}
