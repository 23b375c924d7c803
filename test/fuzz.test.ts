// The parsers that are ours, on damaged and made-up input. Each gives a sound value or an InputError, and nothing else.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../src/core/errors.ts';
import { dateOrderOf, isStamp, parseStamp } from '../src/data/files/dates.ts';
import { isNumber, parseNumber } from '../src/data/files/numbers.ts';
import { readDataset } from '../src/data/files/read.ts';
import { instantOf } from '../src/data/files/times.ts';
import { readSafetensors, safetensorsBytes } from '../src/nn/safetensors.ts';
import { readLabelled } from '../src/sentiment/labelled/read.ts';
import { Posts } from '../src/sentiment/posts/post.ts';
import { readPosts } from '../src/sentiment/posts/read.ts';
import { stampOf } from '../src/sentiment/posts/times.ts';
import { readStudyFile } from '../src/study/study-file.ts';
import { Ledger } from '../src/workspace/ledger.ts';
import { folder } from './helpers.ts';

const depth = process.env.THOROUGH ? 30 : 1;
const runs = (count) => ({ numRuns: depth * count });
const dir = folder();

const PIECES = [
  ...'0123456789-+/.,:;"\' \t\nTZe%$(){}[]\\\0é−',
  '00',
  '99',
  '2024',
  '1e999',
  'null',
  'Jan',
  'PM',
  'UTC',
];
const edit = fc.tuple(fc.nat(), fc.nat(3), fc.constantFrom('', ...PIECES));

/** One of the texts, with a few stretches cut out or replaced. */
const damaged = (...texts) =>
  fc
    .tuple(fc.constantFrom(...texts), fc.array(edit, { minLength: 1, maxLength: 4 }))
    .map(([text, edits]) =>
      edits.reduce(
        (own, [at, cut, piece]) =>
          own.slice(0, at % (own.length + 1)) + piece + own.slice((at % (own.length + 1)) + cut),
        text,
      ),
    );

/** Reads each content as a file, and hands `check` what was read unless it was refused. */
function fuzzFile(name, contents, read, check, count = 300) {
  const file = join(dir, name);
  const property = fc.asyncProperty(contents, async (content) => {
    writeFileSync(file, content);
    const result = await read(file).catch((error) => (error instanceof InputError ? error : Promise.reject(error)));
    if (result instanceof InputError) expect(result.message).toContain(name);
    else await check(result, content);
  });
  return fc.assert(property, runs(count));
}

test('a date is a real moment or none', () => {
  const dates = [
    '2024-02-29T23:59:59.5+01:00',
    '31/12/2023 11:59 PM',
    'Wed Oct 10 20:19:24 +0000 2018',
    '1704067200000',
    '20240131',
    'Jan 5, 2024',
  ];
  const property = fc.property(
    fc.oneof(damaged(...dates), fc.string()),
    fc.constantFrom('dmy', 'mdy'),
    (cell, order) => {
      dateOrderOf([cell]);
      for (const stamp of [parseStamp(cell, order), stampOf(cell, order), stampOf(cell, order, 'Asia/Tokyo')])
        if (stamp) expect(new Date(instantOf(stamp)).toISOString()).toMatch(/^\d{4}-/);
      if (parseStamp(cell, order)) expect(isStamp(cell)).toBe(true);
    },
  );
  fc.assert(property, runs(5000));
});

test('a day that no calendar has is no date', () => {
  const part = (max) => fc.integer({ min: 0, max }).map((value) => String(value).padStart(2, '0'));
  const property = fc.property(fc.integer({ min: 1990, max: 2040 }), part(14), part(33), (year, month, day) => {
    const [text, time] = [`${year}-${month}-${day}`, Date.UTC(year, month - 1, day)];
    const stamp = parseStamp(text, 'dmy');
    expect(stamp && instantOf(stamp)).toBe(new Date(time).toISOString().startsWith(text) ? time : null);
  });
  fc.assert(property, runs(2000));
});

test('a number is finite or missing, and one in plain notation is what JavaScript reads', () => {
  const cells = fc.oneof(
    damaged('1,234,567.89', '(1.234,5)', '-1.5e-7', '$12.3K', "1'000", '45 %'),
    fc.double().map(String),
  );
  const property = fc.property(cells, fc.constantFrom('point', 'comma'), (cell, mark) => {
    const value = parseNumber(cell, mark);
    expect(Math.abs(value)).not.toBe(Infinity);
    if (!Number.isNaN(value)) expect(isNumber(cell)).toBe(true);
    if (mark === 'point' && /^-?\d+(\.\d+)?(e[+-]\d+)?$/.test(cell) && Number.isFinite(Number(cell)))
      expect(value).toBe(Number(cell));
  });
  fc.assert(property, runs(5000));
});

const DAYS = ['2024-01-13', '2024-01-14', '2024-01-15', '2024-01-16'];

test.each([
  ['a.csv', `date,open,close,known_at\n${DAYS.map((day, i) => `${day},1.5,"${i + 1}",${day}T23:59:59Z`).join('\n')}`],
  ['b.csv', `Title\n\nDatum;Asset;Wert\n${DAYS.map((day, i) => `${day};btc;${i},5\n${day};eth;2,25`).join('\n')}`],
  ['c.json', JSON.stringify({ data: DAYS.map((time, v) => ({ time, o: { v } })) })],
  ['d.json', JSON.stringify({ prices: DAYS.map((day, i) => [Date.parse(day), i]) })],
])('a damaged %s has rising times and whole columns', (name, text) =>
  fuzzFile(name, damaged(text), readDataset, ({ times, columns }) => {
    expect(times.every((time, i) => Number.isFinite(time) && !(time < times[i - 1]))).toBe(true);
    for (const values of columns.values())
      expect([values.length, values.includes(Infinity)]).toEqual([times.length, false]);
  }),
);

const postsIn = async (file) => {
  const posts = new Posts();
  await readPosts(file, posts);
  return Array.from({ length: posts.length }, (_, i) => posts.at(i));
};
const soundPosts = (posts) => {
  for (const { time, knownAt, text, importance } of posts)
    expect([Number.isFinite(time), knownAt >= time, text !== '', importance < 0]).toEqual([true, true, true, false]);
};

test.each([
  [
    'a.csv',
    `id,created_at,username,text,likes\n${DAYS.map((day, i) => `${i},${day} 10:00:00,ann,"up, ""up""",${i}`).join('\n')}`,
  ],
  [
    'x.json',
    JSON.stringify({
      data: [
        { id: '1', created_at: `${DAYS[0]}T10:00:00Z`, text: 'up', author_id: '2', public_metrics: { like_count: 1 } },
      ],
      includes: { users: [{ id: '2', username: 'a' }] },
    }),
  ],
  [
    'tweets.js',
    `window.YTD.tweets.part0 = ${JSON.stringify([{ tweet: { id_str: '1', created_at: 'Wed Oct 10 20:19:24 +0000 2018', full_text: 'up' } }])}`,
  ],
  [
    'reddit.jsonl',
    DAYS.map((day) =>
      JSON.stringify({ created_utc: Date.parse(day) / 1000, title: 'a', selftext: 'b', score: 3, edited: false }),
    ).join('\n'),
  ],
  [
    'telegram.json',
    JSON.stringify({ messages: [{ id: 1, type: 'message', date: `${DAYS[0]}T10:00:00`, text: ['a', { text: 'b' }] }] }),
  ],
])('the posts of a damaged %s have times and texts', (name, text) =>
  fuzzFile(name, damaged(text), postsIn, soundPosts),
);

test('so have those of JSON with the usual keys in any shape', () => {
  const names =
    'text title created_at date id user post record reason replies comments includes users tweets referenced_tweets langs likes edited type $date toString valueOf __proto__ constructor';
  const leaf = fc.constantFrom(
    null,
    true,
    -1,
    1e308,
    1704067200,
    'up',
    '',
    'message',
    'retweeted',
    `${DAYS[0]}T10:00:00Z`,
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      leaf,
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom(...names.split(' ')), tie('value'), { maxKeys: 6 }),
    ),
  }));
  const post = fc
    .dictionary(fc.constantFrom(...names.split(' ')), value)
    .map((more) => ({ created_at: DAYS[0], text: 'up', ...more }));
  return fuzzFile(
    'any.json',
    fc.oneof(value, post, fc.array(post)).map((each) => JSON.stringify(each)),
    postsIn,
    soundPosts,
    1000,
  );
});

test.each([
  ['a.csv', 'text,label\n"up, up",positive\ndown,negative\nflat,neutral'],
  [
    'sentfin.csv',
    `S No.,Title,Decisions,Words\n1,A gains,"{'A': 'positive'}",2\n2,B and C fall,"{'B': 'negative', 'C': 'neutral'}",4`,
  ],
  ['a.seg', 'the $T$ is good\nscreen\n1\na bad $T$\nfan\n-1\n'],
  [
    'a.xml',
    '<sentences><sentence><text>good fan</text><aspectTerms><aspectTerm term="fan" polarity="positive"/></aspectTerms></sentence></sentences>',
  ],
])('a damaged labelled %s has texts and classes', (name, text) =>
  fuzzFile(name, damaged(text), readLabelled, ({ examples }) => {
    for (const example of examples)
      expect(example).toMatchObject({
        text: expect.stringMatching(/\S/),
        polarity: expect.stringMatching(/^(positive|neutral|negative)$/),
      });
  }),
);

test('a damaged study file has settings within their bounds', () => {
  const text =
    'with: [a.csv, {file: b.csv, lag: 6h}]\nhorizon: &h [1, 3]\ntarget: volatility\nfrom: 2020-01-01\nspace:\n  lstm: {units: *h}\n';
  return fuzzFile('study.yaml', damaged(text), readStudyFile, ({ horizon }) =>
    expect(horizon.every((each) => each >= 1 && each <= 1e4)).toBe(true),
  );
});

test("damaged safetensors have tensors of their shapes' sizes", () => {
  const tensors = new Map([
    ['a', { shape: [2, 3], values: new Float32Array(6).fill(1) }],
    ['b', { shape: [], values: Float32Array.of(2) }],
  ]);
  const bytes = Buffer.concat(safetensorsBytes({ tensors, metadata: { format: 'pt' } }));
  const overwritten = fc.array(
    fc.tuple(fc.nat(bytes.length - 1), fc.oneof(fc.nat(255), fc.integer({ min: 48, max: 57 }))),
    { maxLength: 2 },
  );
  const contents = fc
    .tuple(overwritten, fc.nat(2 * bytes.length))
    .map(([edits, length]) =>
      edits.reduce((own, [at, byte]) => own.with(at, byte), Uint8Array.from(bytes)).subarray(0, length),
    );
  const check = (read) => {
    for (const { shape, values } of read.tensors.values()) expect(values.length).toBe(shape.reduce((a, b) => a * b, 1));
  };
  return fuzzFile('model.safetensors', contents, readSafetensors, check, 1000);
});

test('a ledger that is cut anywhere keeps its whole lines and goes on; a changed one never gives a changed entry', async () => {
  const path = join(dir, 'whole.jsonl');
  const ledger = await Ledger.read(path);
  for (const note of ['één', 'a\n"b"', 'three']) await ledger.append({ note });
  const bytes = readFileSync(path);
  const cuts = fc
    .oneof(fc.nat(bytes.length), fc.constantFrom(bytes.indexOf('\n'), bytes.length - 1))
    .map((length) => bytes.subarray(0, length));
  const goesOn = async (read, cut) => {
    const whole = ledger.entries.slice(0, cut.toString().match(/"[0-9a-f]{64}"\}/g)?.length ?? 0);
    await read.append({ note: 'next' });
    const added = expect.objectContaining({ note: 'next' });
    expect((await Ledger.read(join(dir, 'cut.jsonl'))).entries).toEqual([...whole, added]);
  };
  await fuzzFile(
    'cut.jsonl',
    cuts,
    (file) => Ledger.read(file).catch((error) => expect.fail(error.message)),
    goesOn,
    100,
  );
  await fuzzFile('changed.jsonl', damaged(bytes.toString()), Ledger.read, ({ entries }) => {
    // Only damage to the very end can pass for a torn write.
    expect(entries).toEqual(ledger.entries.slice(0, Math.max(1, entries.length)));
  });
});
