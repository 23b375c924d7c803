import { expect, test } from 'vitest';
import { DAY, formatTime, HOUR } from '../src/core/time.ts';
import { dataFetch, dataList, dataShow, run } from '../src/index.ts';
import { Harvest } from '../src/sentiment/posts/services/harvest.ts';
import { readFeed } from '../src/sentiment/posts/store.ts';
import { Workspace } from '../src/workspace/workspace.ts';
import { folder, simulatedStudy } from './helpers.ts';
import { mockServices } from './mocks/server.ts';

const NOW = Date.UTC(2024, 5, 20, 12);

/** A post every hour and a half for 25 days before now and 5 after, and six in one second where a page ends. */
async function setUp() {
  const times = Array.from(
    { length: 480 },
    (_, i) => NOW - 25 * DAY + 1.5 * HOUR * (i > 96 && i < 103 ? 97 : i) + 7000,
  );
  const posts = times.map((time, i) => ({ id: `${1_800_000_000_000_000_001n + BigInt(i)}`, time, text: `post ${i}` }));
  const world = { now: NOW, key: 'token', posts };
  const mock = await mockServices(world, { X_BEARER_TOKEN: 'token' });
  const dir = folder();
  async function fetched(feed, options) {
    const { datasets, findings } = await dataFetch({ dir, feeds: [feed], network: mock.network, ...options });
    const stored = [];
    await readFeed(await Workspace.open(dir), datasets[0].name, (post) => stored.push(post));
    return { posts: stored.sort((a, b) => a.text.slice(5) - b.text.slice(5)), findings };
  }
  return { world, mock, dir, fetched };
}

const texts = ({ posts }) => posts.map(({ text }) => text);
const numbered = (from, to) => Array.from({ length: to - from }, (_, i) => `post ${from + i}`);

test.each(['x:@Someone', 'x-search:bitcoin', 'reddit:r/Bitcoin', 'reddit:Bitcoin:comments', 'bluesky:name.test'])(
  '%s pages to the end, and later adds only what is new, each post once',
  async (feed) => {
    const { world, mock, dir, fetched } = await setUp();
    expect(texts(await fetched(feed, { from: '2024-05-01' }))).toEqual(numbered(0, 400));
    world.now += 2 * DAY;
    mock.calls.length = 0;
    expect(texts(await fetched(feed))).toEqual(numbered(0, 432));
    expect(mock.calls.length).toBeLessThanOrEqual(3);
    expect(await dataList({ dir })).toMatchObject([{ source: 'posts', rows: 432 }]);
  },
);

test('each post keeps its exact id, when it could be read, and when its likes were counted', async () => {
  const { world, fetched } = await setUp();
  const { id, time } = world.posts[0];
  // One repost, two likes and four replies; a score of 5.
  expect((await fetched('x:someone')).posts.slice(0, 2)).toMatchObject([
    { id, time, author: 'someone', importance: 7, countedAt: NOW },
    { importance: 7 },
  ]);
  expect((await fetched('reddit:bitcoin')).posts[0]).toMatchObject({ id, importance: 10, countedAt: time + 36 * HOUR });
  expect((await fetched('bluesky:name.test')).posts[0]).toMatchObject({
    time: time - 1000,
    knownAt: time,
    importance: NaN,
  });
});

test('a search reaches six days back unless it is told more, and an earlier start fills in the past', async () => {
  const { mock, fetched } = await setUp();
  expect([texts(await fetched('x-search:btc')), mock.calls[0].path]).toEqual([
    numbered(304, 400),
    '/2/tweets/search/recent',
  ]);
  expect([texts(await fetched('x-search:btc', { from: '2024-05-01' })), mock.calls.at(-1).path]).toEqual([
    numbered(0, 400),
    '/2/tweets/search/all',
  ]);
});

test('a fetch stops at its limit and says so, and the next one goes on without buying a post twice', async () => {
  const { fetched } = await setUp();
  const paid = await fetched('x:someone', { maxPosts: 150 });
  expect([texts(paid), ...paid.findings.map(({ code }) => code)]).toEqual([
    numbered(250, 400),
    'post-limit',
    'posts-bought',
  ]);
  const rest = await fetched('x:someone', { from: '2024-05-01' });
  // The post at the cut is asked for again, since its second may hold more.
  expect([texts(rest), rest.findings[0].message]).toEqual([
    numbered(0, 400),
    'x:someone: bought 251 posts, for about $1.26.',
  ]);
  expect(texts(await fetched('reddit:bitcoin', { maxPosts: 100 }))).toEqual(numbered(0, 100));
  expect(texts(await fetched('reddit:bitcoin'))).toEqual(numbered(0, 400));
});

test('a search shares its limit among the days', async () => {
  const { posts, findings } = await (await setUp()).fetched('x-search:btc', { from: '2024-06-15', maxPosts: 60 });
  expect([new Set(posts.map(({ time }) => Math.floor(time / DAY))).size, posts.length, findings[0].code]).toEqual([
    6,
    60,
    'sampled-days',
  ]);
});

test("Arctic Shift's overload is waited out, and a failure half way stores only what was paid for", async () => {
  const { mock, dir, fetched } = await setUp();
  const failing = (call, reply) => {
    mock.calls.length = 0;
    mock.interfere = () => (mock.calls.length === call ? reply : undefined);
  };
  failing(3, { status: 402, body: { detail: 'No credits' } });
  await expect(fetched('x:someone')).rejects.toThrow('HTTP 402 (No credits)');
  failing(3, { status: 404, body: '' });
  await expect(fetched('reddit:bitcoin')).rejects.toThrow('HTTP 404');
  expect(await dataList({ dir })).toMatchObject([{ name: 'x:someone', rows: 100 }]);
  failing(2, { status: 422, body: { data: null, error: 'Timeout. Maybe slow down a bit' } });
  expect((await fetched('reddit:bitcoin')).posts).toHaveLength(400);
  await dataFetch({ dir, network: mock.network });
  expect(mock.callsTo('x')).toEqual([]);
});

test('an unknown account, and a missing key, are bad input', async () => {
  const { mock, fetched } = await setUp();
  for (const feed of ['x:nobody', 'bluesky:no.body', 'x:two words', 'rss:file:///etc/hosts', 'reddit:']) {
    await expect(fetched(feed), feed).rejects.toMatchObject({ name: 'InputError' });
  }
  mock.env.X_BEARER_TOKEN = '';
  await expect(fetched('x:someone')).rejects.toThrow('X_BEARER_TOKEN');
});

test("X's daily counts are a series, without today", async () => {
  const { mock, dir } = await setUp();
  await dataFetch({ dir, feeds: ['x-counts:bitcoin'], network: mock.network });
  const { to, values, gaps } = await dataShow({ dir, file: 'x-counts:bitcoin' });
  expect([to, gaps.missing, ...values.get('posts').slice(-2)]).toEqual(['2024-06-19', 0, 16, 16]);
});

test('a headline is known from when it was first seen, in RSS and in Atom', async () => {
  const { world, mock, fetched } = await setUp();
  const feed = `rss:${mock.env.NOPEEK_X_URL.replace(/x$/, 'rss')}/feed?a=1`;
  const item = (id, title) =>
    `<item><guid>${id}</guid><title>${title}</title><description><![CDATA[<p>Up &amp;</p><style>p{}</style><p>away</p>]]></description><pubDate>Wed, 19 Jun 2024 20:00:00 -0400</pubDate></item>`;
  world.rss = `\uFEFF<?xml version="1.0"?><rss><channel>${item('a', 'Bitcoin&#8217;s day')}</channel></rss>`;
  await fetched(feed);
  world.now += HOUR;
  world.rss = `<rss><channel>${item('b', 'New')}${item('a', 'Edited')}</channel></rss>`;
  expect((await fetched(feed)).posts).toMatchObject([
    { text: 'Bitcoin’s day\nUp &\naway', time: Date.UTC(2024, 5, 20), knownAt: NOW },
    { id: 'b', knownAt: NOW + HOUR },
  ]);
  world.rss =
    '<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>c</id><title>Atom</title><updated>2024-06-20T01:00:00Z</updated></entry></feed>';
  expect(texts(await fetched(feed))).toContain('Atom');
  world.rss = '<html>Checking your browser</html>';
  await expect(fetched(feed)).rejects.toThrow('other than RSS or Atom');
});

test('a page, such as a whole RSS feed, may hold more posts than a call takes arguments', async () => {
  const posts = Array.from({ length: 200_000 }, (_, i) => ({ id: `${i}`, time: NOW, text: 'up' }));
  const service = { reach: DAY, limit: 10_000, delay: 1, pages: () => [{ posts, more: false }] };
  const harvest = new Harvest({ name: 'rss:long', subject: 'long', service }, undefined, new Set());
  await harvest.gather({ now: () => NOW }, { ask: 'new' });
  expect(harvest.posts.length).toBe(posts.length);
});

test('a study fetches its posts from its first date, and goes on without a feed that fails', async () => {
  const { world, mock } = await setUp();
  const start = Date.UTC(2016, 0, 1);
  world.posts = Array.from({ length: 700 }, (_, day) => ({
    id: `${day}`,
    time: start + day * DAY + HOUR,
    text: day % 3 ? 'good' : 'bad',
  }));
  const study = {
    ...simulatedStudy(),
    network: mock.network,
    from: formatTime(start),
    posts: ['reddit:bitcoin', 'bluesky:no.body'],
  };
  const { inputs, findings } = await run(study);
  expect([inputs.at(-1).rows, findings[0].message]).toEqual([
    700,
    expect.stringMatching(/^bluesky:no.body is left out/),
  ]);
  const paid = { ...study, posts: 'x:someone', maxPosts: 500 };
  expect((await run(paid)).inputs.at(-1).rows).toBe(500);
  expect(mock.calls.at(-1).query.end_time).toBe('2017-12-01T00:00:00Z');
  mock.calls.length = 0;
  world.now += DAY;
  await run(paid);
  expect(mock.calls).toEqual([]);
});
