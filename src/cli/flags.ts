import { type Command, InvalidArgumentError } from 'commander';

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];
export const commaList = (value: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...value.split(',').map((item) => item.trim()),
];

export function numeric(value: string): number {
  if (value.trim() === '' || Number.isNaN(Number(value))) throw new InvalidArgumentError('It must be a number.');
  return Number(value);
}

export const numbers = (value: string): number[] => value.split(',').map(numeric);

export const THREADS = ['--threads <n>', '(default: all cores)', numeric] as const;
export const OFFLINE = ['--offline', 'take feeds from the store, without fetching'] as const;

export function commonFlags(command: Command): Command {
  return command
    .optionsGroup('Options:')
    .option('--dir <dir>', 'the workspace (default: .nopeek)')
    .option('--json', 'print one JSON document');
}

export function readingFlags(command: Command): Command {
  return command
    .optionsGroup('For files that are ambiguous:')
    .option('--dates <order>', 'dmy or mdy')
    .option('--decimal <mark>', 'point or comma');
}

export function filterFlags(command: Command): Command {
  return command
    .option('--accounts <names>', "only these authors' posts", commaList)
    .option('--language <code>', 'only posts in this language, such as en')
    .option('--reposts', 'keep reposts')
    .option('--duplicates', "keep bots' near-duplicates")
    .option('--settled <duration>', 'declare that likes are final this long after a post');
}

export function tradingFlags(command: Command): Command {
  return command
    .optionsGroup('Trading:')
    .option('--position <rule>', 'long-short (default) or long-only')
    .option('--unsure <margin>', 'stay flat this near to even odds, as in 0.02; several are searched', numbers)
    .option('--target-volatility <yearly>', 'shrink positions to this, as in 0.4; several are searched', numbers)
    .option('--funding <rate>', 'what shorts pay a year (default: 0)', numeric)
    .option('--fee <share>', 'per fill (default: 0.001)', numeric)
    .option('--slippage <share>', 'per fill (default: 0.0005)', numeric)
    .option('--risk-free <rate>', 'yearly (default: 0)', numeric);
}

export function dataFlags(command: Command): Command {
  return command
    .optionsGroup('Data:')
    .option(
      '--prices <file>',
      'a file of prices, or a feed such as binance:BTC; repeat it for more stretches or coins',
      repeated,
    )
    .option('--with <file>', 'a file of other series, or a feed such as fred:DGS10; repeatable', repeated)
    .option('--coin <ticker>', 'the coin, if the price file does not name it; or several, as in btc,eth')
    .option('--bar <length>', 'join finer bars to this length, such as 4h or 1d')
    .option('--from <date>', "the study's first date")
    .option('--to <date>', "the study's last date")
    .option('--lag <duration>', 'how long after its period a --with value is known (default: 6h)')
    .optionsGroup('Posts:')
    .option('--posts <file>', 'an export of posts, or a feed such as reddit:Bitcoin; repeatable', repeated)
    .option('--scorer <name>', 'crypto (default), vader, a trained model, or OWNER/NAME on the Hugging Face Hub')
    .option('--about <which>', 'named: posts that name the coin; all: also those that name none (default: auto)')
    .option('--add-coin <ticker,names>', 'more names for a coin, as in WIF,dogwifhat; repeatable', repeated)
    .option('--sample <n>', 'score at most this many posts a bar', numeric)
    .option('--zone <zone>', 'of the times that name none, such as America/New_York (default: UTC)')
    .option('--max-posts <n>', 'the most to fetch from each feed; X charges for each', numeric);
}

/** Shorthand for the keys of a study file. Defaults live with the keys, so that a flag left out overrides nothing. */
export function studyFlags(command: Command, seeds = 5): Command {
  dataFlags(command)
    .option('--keywords <file>', 'the only words for naive-bayes and its kin')
    .option('--post-columns <names>', 'from volume,mean,bullish,disagreement,weighted (default: all)', commaList);
  filterFlags(command)
    .optionsGroup('Study:')
    .option('--target <name>', 'direction (default), price, volatility or big-move')
    .option('--move <share>', 'the size above which a move is big (default: 0.05)', numeric)
    .option('--horizon <bars>', 'how far ahead; with several, as in 1,3,7, the search chooses (default: 1)', numbers)
    .option(
      '--models <names>',
      'from baseline,linear,boosting,forest,cnn,lstm,bigru,naive-bayes,word-linear,word-svm,word-boosting,average, or a .js file (default: linear,boosting,cnn; for risk, linear,boosting,average)',
      commaList,
    )
    .option(
      '--features <sets>',
      'from indicators,returns,volatility,calendar,columns (the default five), zscores, levels, candles, risk, or a .js file',
      commaList,
    )
    .option('--search <method>', 'random (default), grid or tpe')
    .option('--trials <n>', 'how many to try (default: 90, 24 for risk, or all of a grid or a budget)', numeric)
    .option('--budget <duration>', 'end the search after this long, such as 10m')
    .option('--objective <name>', 'what picks the winner: loss (default) or sharpe')
    .option('--refit <bars>', 'bars between fits (default: a sixth of validation)', numeric)
    .option('--window <bars>', 'train on the latest bars only (default: on all)', numeric)
    .option('--holdout-from <date>', 'where the holdout starts (default: the last 20%)')
    .option('--seed <n>', '(default: 1)', numeric)
    .option('--seeds <n>', `how many seeds to fit with (default: ${seeds})`, numeric)
    .option('--device <name>', 'cpu (default) or webgpu, for the networks')
    .option(...THREADS);
  return readingFlags(tradingFlags(command));
}
