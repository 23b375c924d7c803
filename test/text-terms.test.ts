import fc from 'fast-check';
import { expect, test } from 'vitest';
import { classify, encode, fitClassifier, fitEncoding } from '../src/sentiment/ngram/model.ts';
import { POLARITIES } from '../src/sentiment/scorer.ts';
import { bagsOf } from '../src/sentiment/text/bags.ts';
import { nearDuplicateKey, textKey } from '../src/sentiment/text/keys.ts';
import { languageOf } from '../src/sentiment/text/language.ts';
import { tokensOf } from '../src/sentiment/text/tokens.ts';
import { Vocabulary } from '../src/sentiment/text/vocabulary.ts';
import { expected } from './helpers.ts';

/** Each row as its terms and their counts. */
function rowsOf({ starts, columns, values }, termAt) {
  return [...starts.slice(1)].map((end, row) => {
    const entries = [...columns.slice(starts[row], end)].map((column, i) => [termAt(column), values[starts[row] + i]]);
    return Object.fromEntries(entries);
  });
}
const countsOf = (texts, options, bags = bagsOf(texts, options)) => rowsOf(bags, bags.termAt);

// Tokens, terms and keys are worked by hand.
test('tokens', () => {
  expect(tokensOf('@Ann It’s $19,500.5 &amp; -3%, sooooo #Good🚀 :) https://a.b/c').words.join(' ')).toBe(
    "@ann it's $19,500.5 & -3% , soo #good 🚀 :) 🔗",
  );
});

test('terms, with a stop list, stems, runs of words and pieces of words', () => {
  const text = '@ann The #prices are not rising, 20 prices 🚀 http://a.b';
  expect(countsOf([text], { stop: true, stem: true })).toEqual([{ price: 2, not: 1, rise: 1, '🚀': 1 }]);
  expect(countsOf(['to moon'], { words: 2, letters: 5 })).toEqual([
    { to: 1, moon: 1, 'to moon': 1, '~_moon': 1, '~moon_': 1 },
  ]);
});

test('runs of words are counted as joining the strings would', () => {
  const texts = fc.array(fc.array(fc.stringMatching(/^[a-f][g-k]?$/), { maxLength: 40, size: 'max' }));
  fc.assert(
    fc.property(texts, fc.integer({ min: 1, max: 4 }), (documents, longest) => {
      const longhand = documents.map((words) => {
        const counts = {};
        for (let end = 1; end <= words.length; end++) {
          for (let start = Math.max(0, end - longest); start < end; start++) {
            const term = words.slice(start, end).join(' ');
            counts[term] = (counts[term] ?? 0) + 1;
          }
        }
        return counts;
      });
      expect(
        countsOf(
          documents.map((words) => words.join(' ')),
          { words: longest },
        ),
      ).toEqual(longhand);
    }),
  );
});

test('a vocabulary keeps the commonest training terms, and ignores all others', () => {
  const train = bagsOf(['rare rare rare up', 'down up', 'down up flat', 'flat']);
  const { vocabulary, counts } = Vocabulary.fit(train, 2);
  expect(vocabulary.terms).toEqual(['up', 'down', 'flat']);
  const termAt = (column) => vocabulary.terms[column];
  expect(rowsOf(counts, termAt)).toEqual([{ up: 1 }, { down: 1, up: 1 }, { down: 1, up: 1, flat: 1 }, { flat: 1 }]);
  expect(rowsOf(vocabulary.counts(bagsOf(['new down down flat'])), termAt)).toEqual([{ down: 2, flat: 1 }]);
});

test.each(expected('text').regressions)('regression on $classes.length classes equals scikit-learn', (reference) => {
  const examples = reference.texts.map((text, i) => ({ text, polarity: POLARITIES[reference.labels[i]] }));
  const train = examples.slice(0, reference.labels.length);
  const [encoding, rows] = fitEncoding(train, { words: 2 }, 2);
  for (const [solving, within] of [
    [{ tolerance: 1e-9 }, 1e-6],
    [{ tolerance: 1e-9, start: fitClassifier(rows, train, 2, 1) }, 1e-6],
    [{ tolerance: 1e-9, start: fitClassifier(rows, train, 100, 1) }, 1e-6],
    [{}, 0.01],
  ]) {
    const sentiments = classify(
      fitClassifier(rows, train, 4, 1, solving),
      encode(encoding, examples.slice(train.length)),
    );
    expect(sentiments.flatMap(({ support }) => reference.classes.map((k) => support[k]))).toBeNear(
      reference.probabilities.flat(),
      within,
    );
  }
});

test("a bot's posts share a key, and different opinions do not", () => {
  const same = (key, ...texts) => new Set(texts.map(key)).size === 1;
  expect(same(textKey, 'Buy now! https://a.b/1', 'RT @bot: buy NOW https://a.b/2')).toBe(true);
  expect(same(textKey, 'up 5', 'up 6')).toBe(false);
  expect(same(nearDuplicateKey, '#BTC is $9,100 now #a #b', '@ann BTC is $9,250.5 now #c')).toBe(true);
  for (const pair of [
    ['$BTC is up', '$ETH is up'],
    ['#BTC #bullish', '#BTC #bearish'],
    ['BTC 🚀', 'BTC 📉'],
    ['BTC +5%', 'BTC -5%'],
    ['🚀', '📉'],
  ]) {
    expect(same(nearDuplicateKey, ...pair)).toBe(false);
  }
});

test.each([
  ['I think that the price will rise', 'en'],
  ['Institutional investors keep accumulating despite falling prices', 'en'],
  ['El precio sube mucho esta semana y nadie sabe por qué #Bitcoin', 'es'],
  ['Der Kurs ist heute wieder deutlich gefallen, leider', 'de'],
  ['Биткоин сегодня снова сильно вырос', 'ru'],
  ['ビットコインが上がっています', 'ja'],
  ['#Bitcoin $BTC 🚀 https://example.org/the-and-this', undefined],
])('%j is in %s', (text, language) => {
  expect(languageOf(text)).toBe(language);
});
