import type { Command } from 'commander';
import { command, print, supervised } from './command.ts';
import { dataFlags, numeric, readingFlags } from './flags.ts';

export function addReproduce(nopeek: Command): void {
  const reproduce = command(
    nopeek,
    'reproduce',
    "run a published study by its authors' protocol, and by ours",
    'reproduce naive-bayes --simulated',
  )
    .argument('<name>', 'onchain-lstm, direction-cnn or naive-bayes')
    .option('--full', 'the published budget, not a seeded sample; it resumes')
    .option('--simulated', 'on a simulated market, offline')
    .option('--trials <n>', 'the size of the sample', numeric)
    .option('--seed <n>', '(default: 1)', numeric)
    .option('--offline', 'take feeds from the store, without fetching')
    .option('--threads <n>', '(default: all cores)', numeric);
  readingFlags(dataFlags(reproduce)).action(async (name, { json, ...options }) => {
    const { reproduce } = await import('../commands/reproduce.ts');
    const { reproductionText } = await import('./views/reproduction.ts');
    print(json, await supervised((controls) => reproduce({ name, ...options, ...controls })), reproductionText);
  });
}
