// The commands that judge something other than a study: a stranger's file, known bugs, and the verdict itself.

import type { Command } from 'commander';
import { perform, reporting, STUDY } from './command.ts';
import { commaList, numeric, OFFLINE, readingFlags, repeated, studyFlags, THREADS, tradingFlags } from './flags.ts';
import { auditText } from './views/audit.ts';
import { autopsyText } from './views/autopsy.ts';
import { calibrationText } from './views/calibration.ts';

export function addEvidence(nopeek: Command): void {
  const audit = reporting(
    nopeek,
    'audit',
    "judge anybody's predictions",
    'audit calls.csv --prediction signal --trials 20',
  )
    .argument('<file>', 'a table with dates and predictions')
    .optionsGroup('Predictions:')
    .option('--prediction <column>', '(default: prediction)')
    .option('--kind <kind>', 'call, probability, position, price or return (default: read from the values)')
    .option('--horizon <bars>', 'how far ahead each looks (default: 1)', numeric)
    .option('--dated <which>', 'decision (default): a row is the call made at its close; target: the call about it')
    .option('--trials <n>', 'how many forecasts its author tried (default: 1)', numeric)
    .option('--from <date>', 'the first call to judge')
    .option('--to <date>', 'the last')
    .optionsGroup('Prices:')
    .option('--prices <file>', "a file or a feed (default: the file's own close)", repeated)
    .option('--coin <ticker>', 'the coin, if the prices do not name it')
    .option('--bar <length>', 'join finer bars to this length, such as 1w');
  readingFlags(tradingFlags(audit)).action(async (file, options) => {
    const { audit } = await import('../commands/audit.ts');
    await perform({ file, ...options }, audit, auditText);
  });

  const autopsy = reporting(
    nopeek,
    'autopsy',
    'show how much accuracy each known bug manufactures',
    'autopsy --prices btc.csv',
  )
    .argument('[study]', STUDY)
    .option(
      '--bugs <names>',
      'from scaler,shuffled,label,smoothing,selection,picking,publication (default: all)',
      commaList,
    )
    .option(...OFFLINE);
  studyFlags(autopsy, 3).action(async (study, options) => {
    const { autopsy } = await import('../commands/autopsy.ts');
    await perform({ study, ...options }, autopsy, autopsyText);
  });

  reporting(
    nopeek,
    'calibrate',
    'measure how often the verdict is wrong, on simulated markets',
    'calibrate --markets 20',
  )
    .option('--markets <n>', 'for each of the 13 rows (default: 100)', numeric)
    .option('--days <n>', 'in each market (default: 3000)', numeric)
    .option('--models <names>', '(default: linear,boosting)', commaList)
    .option('--trials <n>', 'in each study (default: 30)', numeric)
    .option('--target <name>', 'direction (default) or price')
    .option('--seed <n>', 'which markets are drawn (default: 1)', numeric)
    .option(...THREADS)
    .action(async (options) => {
      const { calibrate } = await import('../commands/calibrate.ts');
      await perform(options, calibrate, calibrationText);
    });
}
