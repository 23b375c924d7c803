import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { range } from '../src/core/arrays.ts';
import { DAY, HOUR } from '../src/core/time.ts';
import { columnsAsOf } from '../src/data/panel.ts';
import { marketCsv, reveal, run, sentimentScoreFiles, simulateMarket } from '../src/index.ts';
import { COINS } from '../src/sentiment/coins/table.ts';
import { filterPosts } from '../src/sentiment/posts/filter.ts';
import { Posts } from '../src/sentiment/posts/post.ts';
import { readPosts } from '../src/sentiment/posts/read.ts';
import { sampleOf, seriesOf } from '../src/sentiment/series/daily.ts';
import { scorePosts } from '../src/sentiment/series/scores.ts';
import { signalOf } from '../src/sentiment/series/signal.ts';
import { marginOf } from '../src/sentiment/text/sparse.ts';
import { fitBayes } from '../src/sentiment/words/bayes.ts';
import { classesOf } from '../src/sentiment/words/classes.ts';
import { fitSvm } from '../src/sentiment/words/svm.ts';
import { presence } from '../src/sentiment/words/vectors.ts';
import { Random } from '../src/stats/random.ts';
import { Workspace } from '../src/workspace/workspace.ts';
import {
  barsAt,
  editLines,
  expected,
  fileWith,
  floats,
  folder,
  nopeek,
  START,
  simulatedStudy,
  trialsOf,
} from './helpers.ts';

const json = JSON.stringify;
const ID = '1399028139330732033';
const TIME = Date.UTC(2021, 4, 30, 15, 41, 15);
const ISO = '2021-05-30T15:41:15Z';
const DAYS = { period: DAY, origin: 0 };

async function read(content, name, reading) {
  const posts = new Posts();
  const findings = await readPosts(fileWith(content, name), posts, reading);
  return { posts: Array.from(range(0, posts.length), (i) => posts.at(i)), findings };
}

/** Posts at so many hours after the start of 2024. */
function postsOf(...rows) {
  const posts = new Posts();
  for (const [hours, text, more] of rows) {
    const time = START + hours * HOUR;
    posts.add({
      id: '',
      time,
      knownAt: time,
      author: '',
      language: '',
      repost: false,
      importance: NaN,
      countedAt: NaN,
      text,
      ...more,
    });
  }
  return posts;
}

describe('an export', () => {
  const text = 'Up, "they" say;\nreally 🚀';
  const quoted = `"${text.replaceAll('"', '""')}"`;
  test.each(
    Object.entries({
      'plain.csv': `id,created_at,username,text,replies,retweets,likes\n${ID},${ISO},ann,${quoted},2,3,4\n`,
      'saved.csv': `My posts\n\nTEXT;Date;Time;User;Tweet ID;Likes;Retweets;Replies\r\n${quoted};30.05.2021;15:41:15;@ann;${ID};4;3;2\r\n;;\r\n`,
      'unknown-names.csv.gz': gzipSync(`wann,was,id,author,favorites\n${ISO},${quoted},${ID},ann,6\n`),
      'scraper.jsonl': `{"id":${ID},"date":"${ISO}","content":${json(text)},"user":{"id":1,"username":"ann","description":"x"},"likeCount":6,"quotedTweet":{"date":"${ISO}","content":"no"}}\n`,
      'api.json': json({
        data: [
          {
            id: ID,
            created_at: ISO,
            text,
            author_id: '7',
            public_metrics: { like_count: 4, retweet_count: 3, reply_count: 2 },
          },
        ],
        includes: { users: [{ id: '7', username: 'ann', created_at: ISO, description: 'no' }] },
      }),
      'archive.js': `window.YTD.tweets.part0 = ${json([{ tweet: { id_str: ID, id: 1, created_at: 'Sun May 30 15:41:15 +0000 2021', full_text: text, favorite_count: '6', user: 'ann' } }], null, 1)}`,
      'reddit.ndjson': json({
        id: ID,
        created_utc: TIME / 1000,
        title: text.split('\n')[0],
        selftext: text.split('\n')[1],
        score: 6,
        author: 'ann',
      }),
      'columns.json': json({ id: [ID], date: [ISO], text: [text], author: ['ann'], likes: [6] }),
    }),
  )('%s gives the same post', async (name, content) => {
    expect((await read(content, name)).posts).toMatchObject([
      { id: ID, time: TIME, knownAt: TIME, author: 'ann', text, importance: 12 },
    ]);
  });

  test('says when each text could first be read', async () => {
    const knownAt = async (record) => (await read(json([{ text: 'a', ...record }]), 'a.json')).posts[0].knownAt;
    expect(await knownAt({ date: '2021-05-30' })).toBe(Date.UTC(2021, 4, 31) - 1);
    expect(await knownAt({ created_utc: TIME / 1000, edited: TIME / 1000 + 60 })).toBe(TIME + 60_000);
    expect(await knownAt({ created_utc: TIME / 1000, edited: false })).toBe(TIME);
    expect(await knownAt({ type: 'message', date: ISO.slice(0, -1), text: ['a', { text: 'b' }] })).toBe(
      TIME + 12 * HOUR,
    );
  });

  test('has its day and month told apart by any row, or by the user', async () => {
    const rows = 'date,text\n01/02/2024 10:00,a\n';
    await expect(read(rows)).rejects.toThrow('--dates dmy');
    const times = [await read(rows, 'a.csv', { dates: 'mdy' }), await read(`${rows}13/02/2024 10:00,b\n`)].map(
      ({ posts }) => posts[0].knownAt,
    );
    expect(times).toEqual([Date.UTC(2024, 0, 2, 10), Date.UTC(2024, 1, 1, 10)]);
  });

  test.each([
    ['date,time,timezone,tweet\n2021-05-30,10:41:15,-0500,a'],
    ['date,tz,text\n2021-05-30 21:11:15,530,a'],
    ['date,text\n2021-05-30 11:41:15 EDT,a'],
    ['date,text\n2021-05-30 11:41:15,a', { zone: 'America/New_York' }],
    [`date,text\n${ISO},a`, { zone: '-05:00' }],
  ])('%j is put in UTC', async (content, reading) => {
    expect((await read(content, 'a.csv', reading)).posts[0].knownAt).toBe(TIME);
  });

  test('has its later times read in its own order of day and month', async () => {
    const { posts } = await read('date,known_at,counted_at,text\n2/13/2021 10:00,3/1/2021 10:00,3/2/2021 10:00,a\n');
    expect(posts).toMatchObject([{ knownAt: Date.UTC(2021, 2, 1, 10), countedAt: Date.UTC(2021, 2, 2, 10) }]);
  });

  test('is not its own first post, and takes only a flag that is set for a repost', async () => {
    const posts = ['0.0', 'NA', 'f', 'TRUE'].map((is_retweet) => ({ date: { $date: ISO }, text: 'a', is_retweet }));
    const found = await read(json({ title: 'My export', created_at: ISO, posts }), 'a.json');
    expect(found.posts.map(({ repost }) => repost)).toEqual([false, false, false, true]);
    const lines = `${json(posts[0])}\n`.repeat(100);
    expect(
      (await read(`${lines}{"cut\n${json({ date: null, text: 'b' })}\n`, 'a.jsonl')).findings[0].message,
    ).toContain('2 broken rows');
  });

  test('may have a few broken rows, which are reported, but not many', async () => {
    const good = `${ISO},fine\n`;
    const { posts, findings } = await read(`date,text\n${good.repeat(200)}oops,a\n${ISO},a,b\n${ISO},\n`);
    expect([posts.length, ...findings.map(({ message }) => message)]).toEqual([
      200,
      expect.stringMatching(/2 broken rows.*row 202: "oops"/),
      expect.stringMatching(/1 post without text/),
    ]);
    await expect(read(`date,text\n${good.repeat(9)}oops,a\n`)).rejects.toThrow(
      'row 11: "oops" is not a plausible time',
    );
  });

  test.each([
    [`date,close\n${ISO},1\n`, /one column with the text.*none among "date", "close"/],
    ['text,label\nhello there,1\n', /one column with the time/],
    ['date,text\n', /needs a header row/],
    [`date,said,description\n${ISO},it will crash,a happy trader\n`, /several that could be \("said", "description"\)/],
    [`date\ttext\n${ISO}\t"a\n${`${ISO}\tb\n`.repeat(5)}${ISO}\tc"\n`, /row 2: a quotation mark.*swallowed/],
    [`date,known_at,text\n${ISO},soon,a\n`, /"soon" is not a plausible time/],
    ['date,text\n2021-02,a\n', /with a day/],
  ])('%j is refused', (content, message) => expect(read(content)).rejects.toThrow(message));

  test('any text comes back as it went in', () => {
    fc.assert(
      fc.property(fc.string({ unit: 'grapheme' }), fc.string(), (any, author) => {
        expect(postsOf([0, `${any}\x1f`, { author }]).at(0)).toMatchObject({ text: `${any}\x1f`, author });
      }),
    );
  });
});

test('filters keep the first of each kind, day by day', async () => {
  const posts = postsOf(
    [2, 'BTC is at $41,000 https://t.co/b', { author: 'Bot' }],
    [1, 'BTC is at $40,000 https://t.co/a', { author: 'bot' }],
    [25, 'BTC is at $42,000', { author: 'bot' }],
    [3, 'so true', { repost: true }],
    [4, 'Der Kurs von Bitcoin ist heute wieder deutlich gestiegen', { id: '1' }],
    [4, 'Der Kurs von Bitcoin ist heute wieder deutlich gestiegen', { id: '1' }],
  );
  const kept = async (filters) => [...(await filterPosts(posts, filters)).kept];
  expect(await filterPosts(posts, {})).toEqual({
    kept: Int32Array.of(1, 4, 2),
    dropped: ['1 copy', '1 repost', '1 near-duplicate'],
  });
  expect(await kept({ reposts: true, duplicates: true, language: 'en' })).toEqual([1, 0, 3, 2]);
  expect(await kept({ accounts: ['@BOT'] })).toEqual([1, 2]);
});

describe('a series', () => {
  const answers = { scores: floats(0.8, -0.4, 0.05, 0.5), sides: Int8Array.of(1, -1, 0, 1) };
  function seriesWith(countedAt, settled) {
    const posts = postsOf(
      ...[1, 2, 3, 49].map((hours, i) => [hours, `${i}`, { importance: [2, 0, 9, 0][i], countedAt }]),
    );
    const { times, columns } = seriesOf(posts, sampleOf(posts, posts.order(), DAYS), answers, DAYS, settled);
    return { days: Array.from(times, (time) => (time - START) / DAY), ...Object.fromEntries(columns) };
  }

  test('has the figures that are worked by hand', () => {
    const { days, volume, mean, bullish, disagreement, weighted } = seriesWith(START + DAY);
    // The deviations are 0.65, -0.55 and -0.1. The weights are 3 and 1, and the neutral post has none.
    expect([...days, ...volume, ...mean, ...bullish, ...disagreement, ...weighted]).toBeNear([
      0,
      2,
      3,
      1,
      0.15,
      0.5,
      0.5,
      1,
      Math.sqrt(0.245),
      NaN,
      0.5,
      0.5,
    ]);
  });

  test('takes likes that were counted late only after the delay that a study declares', () => {
    expect(seriesWith(START + 9 * DAY).weighted).toEqual(floats(NaN, NaN));
    const { days, weighted, volume } = seriesWith(NaN, DAY);
    expect([...days, ...weighted, ...volume]).toBeNear([0, 1, 2, 3, NaN, 0.5, NaN, 0.5, 3, NaN, 1, NaN]);
  });

  async function panelOf(posts, coin, options = {}) {
    const context = { workspace: await Workspace.open(folder()), coins: COINS };
    const { series } = await signalOf({ posts, findings: [] }, coin, DAYS, options, context);
    return Object.fromEntries(
      columnsAsOf(barsAt([1, 1, 1, 1]), series, {}).map(({ name, values }) => [name.slice(6), values]),
    );
  }

  test('gives each coin its own clause, keeps a post after midnight from that close, and leaves a day without posts missing', async () => {
    const posts = postsOf(
      [23.99, 'Bitcoin is rising, but Ethereum is falling'],
      [24 + 1 / 3600, 'BTC got rekt'],
      [24.5, 'my Airbnb is great'],
      [73, 'bullish on BTC'],
    );
    const [btc, eth] = [await panelOf(posts, 'BTC'), await panelOf(posts, 'ETH')];
    expect([btc.mean.map(Math.sign), btc.volume, eth.mean.map(Math.sign)]).toEqual([
      floats(1, -1, NaN, 1),
      floats(1, 1, NaN, 1),
      floats(-1, NaN, NaN, NaN),
    ]);
    expect((await panelOf(posts, 'BTC', { about: 'all' })).volume[1]).toBe(2);
    await expect(panelOf(posts, 'BNB')).rejects.toThrow('None names BNB');
  });

  test('changes with no later post and no order of rows, whatever is filtered or sampled', () => {
    const post = fc.tuple(
      fc.nat(95),
      fc.constantFrom('good', 'bad', 'great day', 'awful day', 'BTC is up', 'bad 1', 'bad 2'),
    );
    return fc.assert(
      fc.asyncProperty(fc.array(post, { minLength: 1 }), fc.array(post), async (early, late) => {
        const later = late.map(([hours, text]) => [hours + 96, text]);
        const [alone, mixed] = [early, [...later, ...early.toReversed()]].map((rows) =>
          panelOf(postsOf([0, 'BTC'], ...rows), 'BTC', { sample: 2 }),
        );
        expect(await mixed).toMatchObject(await alone);
      }),
      { numRuns: 25 },
    );
  });
});

test('a score is worked out once, and again if the scorer changes or the cache is damaged', async () => {
  const context = { workspace: await Workspace.open(folder()), coins: COINS };
  const asked = [];
  const scorer = (id) => ({
    ...{ id, readsAspect: true },
    score: async (queries) => queries.map((query) => ({ score: 1 / asked.push(query), polarity: 'positive' })),
  });
  const posts = postsOf([0, 'Bitcoin up'], [1, 'Bitcoin up'], [2, 'Bitcoin up']);
  const scores = async (id) =>
    (await scorePosts(posts, { posts: [0, 1, 2], tickerAt: (i) => (i < 2 ? 'BTC' : '') }, scorer(id), context)).scores;
  expect([await scores('a'), await scores('a')]).toEqual([floats(1, 1, 0.5), floats(1, 1, 0.5)]);
  expect(asked).toEqual([{ text: 'Bitcoin up', aspect: 'Bitcoin' }, { text: 'Bitcoin up' }]);
  const root = dirname(context.workspace.scores('x'));
  writeFileSync(
    join(
      root,
      readdirSync(root, { recursive: true }).find((name) => name.endsWith('.parquet')),
    ),
    'torn',
  );
  await Promise.all(['a', 'b'].map(scores));
  expect(asked).toHaveLength(6);
});

test('`sentiment score FILE` writes every post and the daily series, and no text runs as a formula', async () => {
  const cwd = folder();
  const file = fileWith(
    `id,date,text\n${ID},${ISO},"=1+1 Bitcoin is rising, but Ethereum is falling"\n2,${ISO},BTC crashed\n3,${ISO},BTC crashed 2\n`,
    'in.csv',
    cwd,
  );
  const { status, stdout } = await nopeek(
    ['sentiment', 'score', 'in.csv', '--out', 'out.csv', '--daily', 'daily.csv'],
    { cwd },
  );
  const [rows, days] = ['out.csv', 'daily.csv'].map(
    (name) => Papa.parse(readFileSync(join(cwd, name), 'utf8').trim(), { header: true }).data,
  );
  expect([status, stdout]).toEqual([0, expect.stringMatching(/BTC +3 /)]);
  expect([
    rows.length,
    rows[0].id,
    rows[0].time,
    rows[0].text.slice(0, 5),
    rows[0].BTC > 0,
    rows[0].ETH < 0,
    rows[1].ETH,
  ]).toEqual([3, ID, ISO, "'=1+1", true, true, '']);
  expect(days.map(({ coin, volume, bullish }) => [coin, volume, bullish]).slice(1)).toEqual([
    ['BTC', '2', '0.5'],
    ['ETH', '1', '0'],
  ]);
  await expect(sentimentScoreFiles({ files: file, out: file })).rejects.toThrow('would overwrite');
  const [mine, earlier] = [fileWith('date,close\n'), fileWith('id,time,author,text,score,BTC\n')];
  await expect(sentimentScoreFiles({ files: file, out: mine })).rejects.toThrow('something other than scores');
  expect((await sentimentScoreFiles({ files: file, out: earlier, dir: folder() })).written).toEqual([earlier]);
});

describe('classifiers of single posts', () => {
  const { counts, classes, ...reference } = expected('words');
  const entries = counts.map((row) => [...row.entries()].filter(([, count]) => count > 0));
  const vectors = {
    width: counts[0].length,
    starts: Int32Array.from([0, ...entries.keys()], (_, row) => entries.slice(0, row).flat().length),
    columns: Int32Array.from(entries.flat(), ([column]) => column),
    values: Float32Array.from(entries.flat(), ([, count]) => count),
  };

  test.each(['bernoulli', 'multinomial'])("%s naive Bayes equals scikit-learn's", (event) => {
    const rows = event === 'bernoulli' ? presence(vectors) : vectors;
    const weights = fitBayes(rows, Int8Array.from(classes), 3, event, 0.5);
    const posteriors = counts.flatMap((_, row) => {
      const joint = weights.map(
        (own, k) => classes.filter((each) => each === k).length * Math.exp(marginOf(rows, row, own)),
      );
      return joint.map((each) => each / (joint[0] + joint[1] + joint[2]));
    });
    expect(posteriors).toBeNear(reference[event].flat());
  });

  test("the SVM equals scikit-learn's", () => {
    const signs = Int8Array.from(classes, (own) => (own === 0 ? 1 : -1));
    expect(fitSvm(presence(vectors, true), signs, 2, new Random(), 1e-7)).toBeNear(reference.svm, 1e-5);
  });

  test('quantile classes are equally large, and rise with the next return', () => {
    const { close } = simulateMarket({ days: 331 }).bars;
    const at = range(30, 331);
    const own = classesOf({ close, at }, { horizon: 1 }, 3);
    const returns = (k) =>
      Array.from(
        at.filter((_, i) => own[i] === k),
        (bar) => close[bar + 1] / close[bar] - 1,
      );
    expect([-1, 0, 1, 2].map((k) => returns(k).length)).toEqual([1, 100, 100, 100]);
    expect([returns(0).every((move) => move < 0), returns(2).every((move) => move > 0)]).toEqual([true, true]);
  });
});

describe('a study of posts', () => {
  function studyOf(market, keys) {
    const options = { days: 900, carrier: 'posts', ...market };
    const study = simulatedStudy(options);
    return {
      ...study,
      with: [],
      posts: fileWith(marketCsv(simulateMarket(options)).posts, 'posts.csv', dirname(study.prices)),
      seeds: 1,
      ...keys,
    };
  }

  test.each(['linear', 'naive-bayes', 'word-linear', 'word-svm', 'word-boosting'])(
    'finds a planted tone with %s, and none in noise',
    async (models) => {
      const verdictAt = async (accuracy) => (await run(studyOf({ accuracy }, { models }))).verdict;
      expect([await verdictAt(0.65), await verdictAt(0.5)]).toEqual(['edge', 'no-edge']);
    },
  );

  test('shows its telling words and its weights, and is revealed without its files', async () => {
    const study = studyOf(
      { accuracy: 0.65 },
      { models: 'naive-bayes', space: { 'naive-bayes': { stem: 'no', classes: 2 } } },
    );
    const { report, winner } = await run(study);
    expect(
      winner.features.every((word) =>
        /^(\+(bullish|moon|breaking|out|rally|soaring|strong)|-(bearish|crash|dumping|collapse|plunging|weak))$/.test(
          word,
        ),
      ),
    ).toBe(true);
    expect(readFileSync(report, 'utf8')).toMatch(/Up next.*<code>moon<.*No likes are known/s);
    rmSync(study.posts);
    expect((await reveal({ dir: study.dir })).holdout.skill).toBeGreaterThan(0);
  });

  test('counts only the keywords, and is the same study whatever is posted in its holdout', async () => {
    const study = studyOf(
      { accuracy: 0.65 },
      { models: 'naive-bayes', trials: 50, keywords: fileWith('Moon\ncrash, nothing\n', 'words.txt') },
    );
    const first = await run(study);
    expect([first.trials, new Set(trialsOf(study).flatMap(({ features }) => features))]).toEqual([
      12,
      new Set(['+moon', '-crash']),
    ]);
    editLines(study.posts, (lines) =>
      lines.map((line) => (/^2018-0[2-9]/.test(line) ? line.replace(',"', ',"awful new words ') : line)),
    );
    expect((await run(study)).study).toBe(first.study);
  });

  test('has too little data when its posts lie in the holdout, and a model of words needs posts', async () => {
    const study = studyOf({}, { models: ['linear', 'naive-bayes', 'word-svm', 'word-boosting'] });
    editLines(study.posts, (lines) => lines.filter((line) => /^(time|2018-0[2-9])/.test(line)));
    const { verdict, findings } = await run(study);
    expect([verdict, findings[0].message]).toEqual([
      'too-little-data',
      expect.stringMatching(/^posts.csv has values for only 0%.*--from 2018-02-01/),
    ]);
    expect(trialsOf(study).filter(({ error }) => error)).toEqual([]);
    await expect(run({ ...study, posts: [] })).rejects.toThrow('naive-bayes reads posts');
  });
});

test('a study keeps to the dates of posts that end early, and so can be revealed', async () => {
  const { with: _, ...study } = { ...simulatedStudy({ days: 1500 }), trials: 1, seeds: 1 };
  const posts = fileWith(marketCsv(simulateMarket({ days: 520 })).posts, 'posts.csv');
  const { dates, findings } = await run({ ...study, posts });
  expect([dates.first, dates.last]).toEqual(['2016-01-01', '2017-06-03']);
  expect(findings.map(({ code }) => code)).toContain('shared-dates');
  expect((await reveal({ ...study, posts })).basis).toBe('holdout');
  expect((await run({ ...study, posts, dir: folder(), from: '2016-01-01' })).verdict).toBe('too-little-data');
});
