import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sentimentEval, sentimentTrain } from '../../src/index.ts';
import { readLabelled } from '../../src/sentiment/labelled/read.ts';
import { vaderSentiment } from '../../src/sentiment/lexicon/vader.ts';
import { POLARITIES } from '../../src/sentiment/scorer.ts';
import { folder, ROOT } from '../helpers.ts';

const at = (file) => join(ROOT, '../shared/data/text', file);

// The counts of negative, neutral and positive are those that the data's own notes give.
test.each([
  ['labelled/financial-phrasebank.csv', 482, 2281, 1114],
  ['labelled/finentity.json', 401, 915, 386],
  ['labelled/fiqa-2018-posts.json', 197, 0, 368],
  ['labelled/reddit-btc-eth-2022.csv', 279, 545, 291],
  ['labelled/reddit-coins-2021.csv', 68, 584, 179],
  ['labelled/sentfin.csv', 3071, 4414, 4037],
  ['labelled/stocktwits-crypto.csv.gz', 16_586, 0, 19_407],
  ['labelled/surge-crypto-reddit.csv', 206, 0, 242],
  ['labelled/tweeteval-sentiment-val.csv', 312, 869, 819],
  ['labelled/twitter-financial-news-valid.csv', 347, 1566, 475],
  ['semeval2014/Laptop_Train_v2.xml', 866, 460, 987],
  ['semeval2014/Restaurants_Test_Gold.xml', 196, 196, 728],
  ['semeval2014/Laptops_Train.xml.seg', 870, 464, 994],
  ['sentiment140/testdata.manual.2009.06.14.csv', 177, 139, 182],
  ['sentiment140/train-blocks-100k.csv.gz', 50_000, 0, 50_000],
])('reads %s', async (file, ...counts) => {
  const { examples } = await readLabelled(at(file));
  expect(POLARITIES.map((each) => examples.filter(({ polarity }) => polarity === each).length)).toEqual(counts);
});

test("VADER equals the reference on all of its authors' 4,200 texts", () => {
  const lastCells = (file, separator) =>
    readFileSync(at(`vader/${file}`), 'utf8')
      .trim()
      .split(/\r?\n/)
      .map((line) => line.split(separator).at(-1));
  const scores = lastCells('tweets_GroundTruth.txt', '\t').map((text) => vaderSentiment(text).score);
  expect(scores).toBeNear(lastCells('tweets_reference_scores.csv', ',').slice(1).map(Number), 5.01e-5);
});

test('n-gram regression reaches an AUC of 0.85 on 15% of the Sentiment140 sample', async () => {
  const { test: held } = await sentimentTrain({ dir: folder(), files: at('sentiment140/train-random-30k.csv.gz') });
  expect(held.n).toBe(4489);
  expect(held.scorers[0].auc.positive).toBeGreaterThan(0.85);
});

test('the default scorer beats VADER on financial tweets that played no part in its making', async () => {
  const { sets } = await sentimentEval({ dir: folder(), files: at('labelled/twitter-financial-news-valid.csv') });
  const [{ scorers, difference, wilcoxon }] = sets[0].comparisons;
  expect(scorers).toEqual(['crypto', 'vader']);
  expect(difference).toBeGreaterThan(0.1);
  expect(wilcoxon.pValue).toBeLessThan(0.001);
});
