import type { Command } from 'commander';
import { perform, reporting, STUDY } from './command.ts';
import { dataFlags, filterFlags, numeric, OFFLINE, readingFlags, repeated } from './flags.ts';

export function addExplore(nopeek: Command): void {
  const explore = reporting(
    nopeek,
    'explore',
    'describe the data up to the holdout: what leads the price, and what only moves with it',
    'explore --prices btc.csv --with onchain.csv',
  )
    .argument('[study]', STUDY)
    .option(...OFFLINE)
    .optionsGroup('Exploring:')
    .option('--lags <bars>', 'how far before and after the price to look (default: 14)', numeric)
    .option('--cut <r>', 'heat maps show correlations at least this strong (default: 0.8)', numeric)
    .option('--move <share>', 'the size of a big move (default: 0.05)', numeric)
    .option('--before <bars>', 'how many bars before each big move count (default: 1)', numeric)
    .option('--swing <share>', 'the fall that ends a bull market (default: from the volatility)', numeric)
    .option('--bull <from..to>', 'a bull market, as in 2021-07-01..2021-11-08; repeatable (default: found)', repeated)
    .option('--bear <from..to>', 'a bear market; repeatable', repeated)
    .option('--inversion <from..to>', 'repeatable (default: 30 days either side of each turn)', repeated)
    .option('--holdout-from <date>', 'where the holdout starts (default: the last 20%)');
  readingFlags(filterFlags(dataFlags(explore))).action(async (study, options) => {
    const { explore } = await import('../commands/explore.ts');
    const { exploreText } = await import('./views/explore.ts');
    await perform({ study, ...options }, explore, exploreText);
  });
}
