import { type Command, InvalidArgumentError } from 'commander';
import { command, perform } from './command.ts';
import { commaList, filterFlags, numeric, repeated, THREADS } from './flags.ts';
import { evalText, filesText, scoresText, trainText } from './views/sentiment.ts';

const SCORERS = "crypto, vader, a trained model's name, a folder, or OWNER/NAME on the Hugging Face Hub";

export function addSentiment(nopeek: Command): void {
  const sentiment = nopeek.command('sentiment').description('score texts per coin, and train and judge scorers');

  const score = command(
    sentiment,
    'score',
    'score texts or exports, and each coin in them',
    'sentiment score tweets.csv --out scores.csv',
  ).argument('[files...]', 'exports of posts, or feeds in the store');
  scorerFlags(score)
    .option('--text <text>', 'a text to score; repeatable', repeated)
    .option('--scorer <name>', `${SCORERS} (default: crypto)`)
    .optionsGroup('For exports:')
    .option('--out <file>', 'write a row for every post, as CSV')
    .option('--daily <file>', "write each coin's daily series, as CSV")
    .option('--zone <zone>', 'of the times that name none, such as America/New_York (default: UTC)')
    .option('--dates <order>', 'dmy or mdy, if they could be either');
  filterFlags(score.optionsGroup('For --daily:')).action(async (files, options) => {
    if (files.length > 0 ? options.text : (options.out ?? options.daily))
      score.error('error: give either --text, or files with --out or --daily');
    if (files.length > 0) {
      const { sentimentScoreFiles } = await import('../commands/sentiment-file.ts');
      return perform({ files, ...options }, sentimentScoreFiles, filesText);
    }
    const { sentimentScore } = await import('../commands/sentiment-score.ts');
    await perform(options, sentimentScore, scoresText);
  });

  const train = command(
    sentiment,
    'train',
    'train a scorer on labelled texts',
    'sentiment train tweets.csv --set c=1,2,4',
  )
    .option('--model <kind>', 'ngram (default) or hdba')
    .option(
      '--encoder <name>',
      'what hdba starts from: OWNER/NAME on the Hub, a folder or a model (default: DistilBERT)',
    )
    .option('--teacher <name>', 'a larger model, whose answers hdba learns beside the labels')
    .option('--unlabelled <file>', 'more texts for the teacher to answer, such as your posts; repeatable', repeated)
    .option('--outputs <meanings>', "the teacher's outputs in order, if it only numbers them")
    .option('--name <name>', 'its name in the workspace (default: its kind)')
    .option('--out <folder>', 'write it there instead')
    .option('--set <name=values>', 'the values to try for a setting; repeatable', setting)
    .option('--test <share>', 'kept from training, and scored at the end (default: 0.15)', numeric)
    .option('--validation <share>', 'of the rest, to choose settings on (default: 0.15)', numeric)
    .option('--like <file>', 'your posts: ranks the labelled files by how much they are like them')
    .option('--top <n>', 'learn only from that many of the ranked files', numeric)
    .option('--sample <n>', 'the most examples to take from each file', numeric)
    .option('--seed <n>', '(default: 1)', numeric)
    .option(...THREADS);
  labelledFiles(train, '[files...]', '; without any, hdba downloads public ones').action(async (files, options) => {
    const { sentimentTrain } = await import('../commands/sentiment-train.ts');
    await perform({ files, ...options }, sentimentTrain, (result) => trainText(result, options.dir));
  });

  const judge = command(
    sentiment,
    'eval',
    'compare scorers on labelled texts',
    'sentiment eval tweets.csv --scorer ngram,vader',
  )
    .option('--scorer <names>', `${SCORERS} (default: crypto,vader)`, commaList)
    .option('--keep-seen', 'also score texts that a model was trained on');
  labelledFiles(scorerFlags(judge)).action(async (files, options) => {
    const { sentimentEval } = await import('../commands/sentiment-eval.ts');
    await perform({ files, ...options }, sentimentEval, evalText);
  });
}

function scorerFlags(each: Command): Command {
  return each
    .option('--add-coin <ticker,names>', 'another coin to find, as in WIF,dogwifhat; repeatable', repeated)
    .option('--precision <type>', 'of a transformer: int8 (default) or float32')
    .option(
      '--outputs <meanings>',
      "a checkpoint's outputs in order, if it only numbers them: negative,neutral,positive",
    )
    .option('--threads <n>', 'of a transformer (default: all cores)', numeric);
}

function labelledFiles(each: Command, files = '<files...>', note = ''): Command {
  return each
    .argument(files, `tables with a text and a label, or SemEval files${note}`)
    .optionsGroup('For files that are ambiguous:')
    .option('--labels <meanings>', 'as in 0=negative,1=skip,2=positive; once, or once for each file', repeated)
    .option('--text-column <name>')
    .option('--label-column <name>')
    .option('--aspect-column <name>', 'the coin or other subject that a label is about');
}

function setting(value: string, earlier: Record<string, string[]> = {}): Record<string, string[]> {
  const [, name, values] = /^([^=]+)=(.+)$/.exec(value) ?? [];
  if (!name) throw new InvalidArgumentError('Write it as in c=1,2,4.');
  return { ...earlier, [name.trim()]: commaList(values) };
}
