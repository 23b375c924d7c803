import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run } from '../../dist/index.js';
import { formatTime } from '../../src/core/time.ts';
import { Posts } from '../../src/sentiment/posts/post.ts';
import { readPosts } from '../../src/sentiment/posts/read.ts';
import { folder, MARKET, trialsOf } from '../helpers.ts';

const TEXT = join(MARKET, '../text');

// Counts and dates are those that the data's own notes give, less the posts without text.
test.each([
  ['formats/apify-twitter-scraper.json', 100, '2018-10-19'],
  ['formats/bluesky-records.json', 20, '2023-10-06'],
  ['formats/kaggle-bitcoin-tweets.csv', 350, '2021-02-10'],
  ['formats/reddit-pushshift-comments.ndjson', 34, '2021-08'],
  ['formats/reddit-pushshift-submissions.ndjson', 20, '2021-08'],
  ['formats/snscrape.jsonl', 39, '2021-05-16'],
  ['formats/stocktwits-symbol-stream.json', 30, '2019-03-02'],
  ['formats/telegram-export-2021-channel.json', 3, '2021-03-22'],
  ['formats/telegram-export-2023-chat.json', 4, '2019'],
  ['formats/x-api-v2-search.json', 20, '2021-09-22'],
  ['formats/x-api-v2-twarc.jsonl', 1, '2023-01-05'],
  ['formats/x-archive-tweets.js', 30, '2020'],
  ['posts/bitcoin-news-2021-2024.csv.gz', 11_295, '2021-11-05'],
  ['posts/cryptop12-ada.csv.gz', 27_622, '2017-09-24'],
  ['posts/elonmusk-2010-2022.csv.gz', 19_322, '2010-06-04'],
  ['posts/elonmusk-2022-2023.csv', 5904, '2022-07-05'],
  ['posts/reddit-bnbinance-2024-2025.jsonl', 221 + 364 - 23, '2024-04-01'],
])('%s has %i posts, from %s', async (file, count, first) => {
  const posts = new Posts();
  await readPosts(join(TEXT, file), posts);
  expect([posts.length, formatTime(posts.at(posts.order()[0]).time).slice(0, first.length)]).toEqual([count, first]);
});

test("a scraper's ids stay exact", async () => {
  const [posts, file] = [new Posts(), join(TEXT, 'formats/snscrape.jsonl')];
  await readPosts(file, posts);
  const inLinks = readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).url.split('/').at(-1));
  expect(inLinks.map((_, i) => posts.at(i).id)).toEqual(inLinks);
});

test("CrypTop12's Bitcoin tweets go through a whole study, with the BiGRU and with naive Bayes", async () => {
  const study = {
    ...{ dir: folder(), from: '2017-09-21', to: '2021-02-27', models: ['bigru', 'naive-bayes'], trials: 4, seeds: 1 },
    prices: join(MARKET, 'ohlcv/Binance_BTCUSDT_d.csv'),
    posts: join(TEXT, 'posts/cryptop12-btc.csv.gz'),
  };
  const { verdict, inputs, findings, report } = await run(study);
  expect([verdict, inputs[1].rows, inputs[1].gaps.missing]).toEqual(['no-edge', 1231, 25]);
  expect(findings.map(({ code }) => code)).toEqual(['posts', 'post-weights', 'picked-posts']);
  expect(new Set(trialsOf(study).map(({ model, error }) => error ?? model))).toEqual(new Set(study.models));
  expect(readFileSync(report, 'utf8')).toContain('The most telling words');
});
