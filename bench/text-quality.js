// Prints the figures in docs/sentiment.md. Usage: npm run build && node bench/text-quality.js
import { join } from 'node:path';
import { table } from '../dist/cli/text.js';
import { fixed, percent } from '../dist/core/format.js';
import { sentimentTrain } from '../dist/index.js';
import { CoinFinder } from '../dist/sentiment/coins/finder.js';
import { COINS } from '../dist/sentiment/coins/table.js';
import { split } from '../dist/sentiment/labelled/split.js';
import { cryptoScorer } from '../dist/sentiment/lexicon/crypto.js';
import { vader } from '../dist/sentiment/lexicon/vader.js';
import { classificationOf } from '../dist/sentiment/metrics.js';
import { nearDuplicateKey } from '../dist/sentiment/text/keys.js';
import { languageOf } from '../dist/sentiment/text/language.js';
import { list, tokensOf } from '../dist/sentiment/text/tokens.js';
import { scratch, seconds, TEXT } from './peer.js';
import { examplesIn, tweetsAbout } from './text-data.js';
import { MENTIONS } from './text-mentions.js';

/** The slang was chosen on the other half of each of these, and on the financial news' training file. */
const HALVED = list(`stocktwits-crypto.csv.gz surge-crypto-reddit.csv reddit-btc-eth-2022.csv reddit-coins-2021.csv
  sentfin.csv finentity.json fiqa-2018-posts.json`);
const WHOLE = list('twitter-financial-news-valid.csv financial-phrasebank.csv tweeteval-sentiment-test.csv');

async function lexicons() {
  const rows = [['Set', 'n', 'crypto F1', 'AUC', 'vader F1', 'AUC']];
  for (const file of [...HALVED, ...WHOLE]) {
    const all = await examplesIn(`labelled/${file}`);
    const examples = HALVED.includes(file) ? split(all, 0.5, 1).held : all;
    const row = [file, fixed(examples.length, 0)];
    for (const scorer of [cryptoScorer(COINS), vader]) {
      const { macroF1, auc } = classificationOf(examples, await scorer.score(examples));
      row.push(percent(macroF1), fixed((auc.negative + auc.positive) / 2, 3));
    }
    rows.push(row);
  }
  return table(rows);
}

async function coins() {
  const finder = new CoinFinder(COINS);
  const counts = { coin: { all: 0, found: 0 }, other: { all: 0, found: 0 } };
  for (const [coin, labelled] of Object.entries(MENTIONS)) {
    const tweets = await tweetsAbout(coin);
    for (const [label, items] of Object.entries(labelled)) {
      for (const [index, spelling] of list(items).map((item) => item.split(':'))) {
        const tokens = tokensOf(tweets[index]);
        const named = finder.mentionsIn(tokens).flatMap(({ start, end }) => tokens.words.slice(start, end));
        counts[label].all++;
        counts[label].found += named.some((word) => word.replace(/^#|'s$/g, '') === spelling);
      }
    }
  }
  const { coin, other } = counts;
  const before = await examplesIn('sentiment140/train-blocks-100k.csv.gz');
  const wrong = before.filter(({ text }) => finder.queriesFor(text).size > 0);
  return [
    `Doubtful spellings: ${coin.found} of ${coin.all} coins found, and ${other.found} of ${other.all} other uses.`,
    `Precision ${percent(coin.found / (coin.found + other.found))}, recall ${percent(coin.found / coin.all)}.`,
    `A coin is found in ${wrong.length} of ${fixed(before.length, 0)} everyday tweets of 2009.`,
  ].join('\n');
}

async function regressions() {
  const rows = [['Set', 'Seed', 'Accuracy', 'AUC']];
  for (const file of ['sentiment140/train-random-30k.csv.gz', 'labelled/stocktwits-crypto.csv.gz']) {
    for (const seed of [1, 2, 3]) {
      const { test } = await sentimentTrain({ dir: scratch, files: join(TEXT, file), seed });
      rows.push([file, String(seed), percent(test.scorers[0].accuracy), fixed(test.scorers[0].auc.positive, 3)]);
    }
  }
  return table(rows);
}

async function pace() {
  const tweets = await tweetsAbout('btc');
  const rate = async (read) => fixed(tweets.length / (await seconds(() => tweets.forEach(read))), 0);
  return `Tweets a second: ${await rate(cryptoScorer(COINS).scorePost)} scored by coin, ${await rate(languageOf)} for their language, ${await rate(nearDuplicateKey)} for their key.`;
}

for (const part of [pace, lexicons, coins, regressions]) console.log(`${await part()}\n`);
