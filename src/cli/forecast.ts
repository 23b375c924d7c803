import type { Command } from 'commander';
import { perform, reporting, STUDY } from './command.ts';
import { numbers, numeric, OFFLINE, readingFlags, repeated, THREADS } from './flags.ts';

export function addForecast(nopeek: Command): void {
  const forecast = reporting(
    nopeek,
    'forecast',
    'give the next forecast, log it, and score the earlier ones',
    'forecast btc',
  )
    .argument('[study]', STUDY)
    .option('--horizon <bars>', "as in 1,7 (default: 1,3,7,14, and each winner's)", numbers)
    .option('--move <share>', "the size above which a move is big (default: its study's, or 0.05)", numeric)
    .option('--as-of <date>', "replay the forecast at a past bar's close")
    .option(...OFFLINE)
    .option(...THREADS)
    .optionsGroup("Data, in place of the study's:")
    .option('--prices <file>', 'a file of prices, or a feed; repeatable', repeated)
    .option('--with <file>', 'a file of other series, or a feed; repeatable', repeated)
    .option('--posts <file>', 'an export of posts, or a feed; repeatable', repeated)
    .option('--coin <ticker>', 'the coin, if the price file does not name it')
    .option('--bar <length>', 'join finer bars to this length, such as 1d')
    .option('--lag <duration>', 'how long after its period a --with value is known');
  readingFlags(forecast).action(async (study, options) => {
    const { forecast } = await import('../commands/forecast.ts');
    const { forecastText } = await import('./views/forecast.ts');
    await perform({ study, ...options }, forecast, forecastText);
  });
}
