import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../src/core/errors.ts';
import { readLabelled } from '../src/sentiment/labelled/read.ts';
import { split } from '../src/sentiment/labelled/split.ts';
import { POLARITIES } from '../src/sentiment/scorer.ts';
import { textKey } from '../src/sentiment/text/keys.ts';
import { fileWith } from './helpers.ts';

const read = async (content, name, options) => (await readLabelled(fileWith(content, name), options)).examples;
const numbered = (...labels) => `text,label\n${labels.map((label) => `a text,${label}`).join('\n')}`;
const UP = { text: 'fine, really', polarity: 'positive' };
const DOWN = { text: 'awful', polarity: 'negative' };

test.each([
  ['a.csv', 'text,label\n"fine, really",positive\nawful,negative\n'],
  ['a.csv', '\uFEFFMy labels\r\n\r\nid;Sentiment;Tweet Text\r\n1; Bullish ;fine, really\r\n;;\r\n2;BEARISH;awful\r\n'],
  ['a.csv', 'positive,"fine, really"\nnegative,awful'],
  ['a.csv', '"4","1","Mon","NO_QUERY","ann","fine, really"\n"0","2","Tue","NO_QUERY","bob","awful"'],
  ['a.csv', 'target,text\n1.0,fine\\u002c really\n0.0,awful\n,unlabelled\n1,'],
  ['a.csv.gz', gzipSync('sentence\tscore\nfine, really\t0,4\nawful\t-0,7')],
  ['a.jsonl', '{"text":"fine, really","label":1}\n{"text":"awful","label":-1}\n'],
  ['a.json', '[{"body":"fine, really","polarity":"pos"},{"body":"awful","polarity":"neg"}]'],
])('reads %s %#', async (name, content) => {
  expect(await read(content, name)).toEqual([UP, DOWN]);
});

const ASPECTS = [
  ["Ann's", 'positive'],
  ['Bob & Co', 'negative'],
];
const TEXT = "Ann's beats Bob & Co";

test.each([
  ['a.csv', `text,coin,label\n${TEXT},Ann's,positive\n${TEXT},Bob & Co,negative`],
  ['a.csv', `Title,Decisions\n${TEXT},"{'Ann's': 'positive', ""Bob & Co"": 'negative'}"`],
  ['a.json', JSON.stringify([{ content: TEXT, annotations: ASPECTS.map(([value, label]) => ({ value, label })) }, {}])],
  [
    'a.json',
    JSON.stringify({
      7: { sentence: TEXT, info: ASPECTS.map(([target], i) => ({ target, sentiment_score: `${0.5 - i}` })) },
    }),
  ],
  ['a.xml.seg', "$T$ beats Bob & Co\r\nAnn's\r\n1\r\nAnn's beats $T$\r\nBob & Co\r\n-1\r\n"],
  [
    'a.xml',
    `<sentences><sentence><text>Ann&apos;s beats Bob &amp; Co</text><aspectTerms>
      <aspectTerm term="Ann's" polarity="positive"/><aspectTerm term="beats" polarity="conflict"/>
      <aspectTerm term="Bob &amp; Co" polarity="negative"/></aspectTerms></sentence></sentences>`,
  ],
])('reads the aspects in %s %#', async (name, content) => {
  expect(await read(content, name)).toEqual(ASPECTS.map(([aspect, polarity]) => ({ text: TEXT, aspect, polarity })));
});

test.each([
  ['a.csv', '0=positive, 1=skip, 2=bearish', ['positive', 'negative']],
  ['a.csv', 'negative,neutral,positive', POLARITIES],
  ['twitter-financial-news-valid.csv', undefined, ['negative', 'positive', 'neutral']],
  ['stocktwits-crypto.csv', undefined, ['negative', 'positive']],
  ['stocktwits-crypto.csv', 'negative,neutral,positive', POLARITIES],
])('0, 1 and 2 in %s, with labels %s', async (name, labels, polarities) => {
  expect((await read(numbered(0, 1, 2), name, { labels })).map(({ polarity }) => polarity)).toEqual(polarities);
});

test.each([
  [numbered(0, 1, 2), {}, /not certain: "0", "1", "2".*--labels/],
  [numbered(1, 5), {}, /not certain: "1", "5"/],
  [numbered(0.2, 0.9), {}, /not certain/],
  [numbered(-1, 'joy'), {}, /not certain: "joy"/],
  [numbered(0, 1), { labels: '0=positive' }, /not certain: "1"/],
  [numbered(0, 1), { labels: '0=sad,1=positive' }, /"0=sad" is not negative/],
  [numbered(), {}, /no labelled text/],
  ['words,label\na,positive\n', {}, /no column "text" among "words", "label".*--text-column/],
  [numbered(0, 1), { aspectColumn: 'coin' }, /no column "coin"/],
  ['label,text\npositive,good, or is it', {}, /row 2 has more cells/],
])('refuses %j with %j', async (content, options, message) => {
  const error = await read(content, 'a.csv', options).catch((error) => error);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

test('columns can be named, and broken SemEval files are refused', async () => {
  const options = { textColumn: 'words', labelColumn: 'mood' };
  expect(await read('text,words,mood\nx,awful,neg', 'a.csv', options)).toEqual([DOWN]);
  await expect(read('$T$ is\nit\n1\n$T$ is\nit', 'a.seg')).rejects.toThrow(/line 4/);
  const cut = '<sentences><sentence><text>a</text><aspectTerm term="a" polarity="positive"/></sentence><sente';
  await expect(read(cut, 'a.xml')).rejects.toThrow(/does not end in <\/sentences>/);
});

test('a split loses nothing, keeps a text on one side, and repeats with its seed', () => {
  const example = fc.record({
    text: fc
      .tuple(fc.stringMatching(/^[a-cA-C]{1,3}$/), fc.constantFrom('', '!', ' http://a.b'))
      .map((parts) => parts.join('')),
    polarity: fc.constantFrom(...POLARITIES),
  });
  fc.assert(
    fc.property(fc.array(example, { size: 'medium' }), fc.nat(), (examples, seed) => {
      const { kept, held } = split(examples, 0.3, seed);
      expect(new Set([...kept, ...held]).size).toBe(examples.length);
      const keys = new Set(kept.map(({ text }) => textKey(text)));
      expect(held.filter(({ text }) => keys.has(textKey(text)))).toEqual([]);
      expect(split(examples, 0.3, seed).held).toEqual(held);
    }),
  );
});

test('a split holds out the same share of each class, and another seed holds other texts', () => {
  const examples = Array.from({ length: 200 }, (_, i) => ({ text: `text ${i}`, polarity: POLARITIES[i < 20 ? 0 : 2] }));
  const { held } = split(examples, 0.15, 1);
  expect(POLARITIES.map((each) => held.filter(({ polarity }) => polarity === each).length)).toEqual([3, 0, 27]);
  expect(split(examples, 0.15, 2).held).not.toEqual(held);
  expect(split(examples, 0, 1).held).toEqual([]);
});
