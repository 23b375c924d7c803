import type { Command } from 'commander';
import { perform, reporting } from './command.ts';
import { commaList, dataFlags, numeric, OFFLINE, readingFlags, repeated, THREADS } from './flags.ts';

export function addReproduce(nopeek: Command): void {
  const reproduce = reporting(
    nopeek,
    'reproduce',
    "run a published study by its authors' protocol, and by ours",
    'reproduce naive-bayes --simulated',
  )
    .argument('<name>', 'onchain-lstm, influencer-trend, direction-cnn or naive-bayes')
    .option('--full', 'the published budget, not a seeded sample; it resumes')
    .option('--simulated', 'on a simulated market, offline')
    .option('--trials <n>', 'the size of the sample', numeric)
    .option('--holdout-from <date>', "where the test starts (default: the authors' date, or the last 20%)")
    .option('--seed <n>', '(default: 1)', numeric)
    .option(...OFFLINE)
    .option(...THREADS);
  dataFlags(reproduce)
    .option(
      '--accounts <names>',
      "only these authors' posts (default for influencer-trend: 70 that it chooses)",
      commaList,
    )
    .option('--keywords <file>', 'the only words for naive-bayes')
    .option('--labelled <file>', "texts with labels, to train the study's scorer on; repeatable", repeated)
    .option('--labels <meanings>', 'as in 0=negative,1=skip,2=positive; once, or once for each file', repeated);
  readingFlags(reproduce).action(async (name, options) => {
    const { reproduce } = await import('../commands/reproduce.ts');
    const { reproductionText } = await import('./views/reproduction.ts');
    await perform({ name, ...options }, reproduce, reproductionText);
  });
}
