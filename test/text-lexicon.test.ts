import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scoreByCoin } from '../src/sentiment/by-coin.ts';
import { CoinFinder } from '../src/sentiment/coins/finder.ts';
import { COINS, coinsWith } from '../src/sentiment/coins/table.ts';
import { cryptoScorer } from '../src/sentiment/lexicon/crypto.ts';
import { vader, vaderSentiment } from '../src/sentiment/lexicon/vader.ts';
import { bagsOf } from '../src/sentiment/text/bags.ts';
import { nearDuplicateKey } from '../src/sentiment/text/keys.ts';
import { expected } from './helpers.ts';

const finder = new CoinFinder(COINS);
const crypto = cryptoScorer(COINS);
const sign = ({ score }) => '-0+'[Math.sign(score) + 1];
const tickers = (text, from = finder) => [...from.queriesFor(text).keys()].join(' ');

test('VADER equals the Python package, which rounds to four places', () => {
  const cases = expected('text').vader;
  expect(cases.filter(([text, compound]) => Math.abs(vaderSentiment(text).score - compound) > 5.01e-5)).toEqual([]);
});

// The expected coins and signs below are what the sentences plainly say.
test.each([
  ['Bitcoin, $eth and #Solana', 'BTC ETH SOL'],
  ["bitcoin's day, and Bitcoin Cash’s", 'BTC BCH'],
  ['BTCUSDT #ETHBTC #XRPCommunity #CardanoSummit 0.5ltc for crypto', 'BTC ETH XRP ADA LTC'],
  ['比特币BTC涨', 'BTC'],
  ['$link $amp $sol', 'LINK AMP SOL'],
  ['LINK is pumping', 'LINK'],
  ['I bought some sol', 'SOL'],
  ['I like BNB', 'BNB'],
  ['btc, eth, link and dot, etc.', 'BTC ETH LINK DOT'],
  ['Our Airbnb, or Air BnB, is on #airbnb', ''],
  ['Here is the link to my new amp', ''],
  ['Hoy brilla el sol', ''],
  ['A ripple effect on #ethics and method', ''],
  ['Free bitcoin, LINK in bio https://example.org/eth', 'BTC'],
  ['Bitcoin &amp; gold &amp;amp; ETH', 'BTC ETH'],
  ['Bitcoin near ATH after a ton of hype', 'BTC'],
  ['constructor __proto__ toString', ''],
])('%j names %j', (text, coins) => {
  expect(tickers(text)).toBe(coins);
});

test('a user can add coins, and names for known ones', () => {
  const wider = new CoinFinder(coinsWith(['$WIF, dog wif hat', 'btc,corn', 'OP??']));
  expect(tickers('Dog wif hat and corn', wider)).toBe('WIF BTC');
  expect(['$wif', 'WIF', 'out wif friends', 'I like btc', 'OP said'].map((text) => tickers(text, wider))).toEqual([
    'WIF',
    'WIF',
    '',
    'BTC',
    '',
  ]);
  expect(() => coinsWith(['two words'])).toThrow(/"two words" is not a coin/);
  expect(cryptoScorer(coinsWith(['WIF'])).id).not.toBe(crypto.id);
});

test.each([
  ['bullish on BTC', '+'],
  ['got rekt', '-'],
  ['shorts got rekt', '+'],
  ['to the mooooon', '+'],
  ['not going up', '-'],
  ['No. Going up', '+'],
  ["I don't think that the whole market will crash", '+'],
  ['losses narrow', '+'],
  ['-4.2% today', '-'],
  ['#bullish', '+'],
  ['📉', '-'],
  ['Please share the link', '0'],
  ['', '0'],
])('%j is %s', (text, wanted) => {
  expect(sign(crypto.scorePost(text).whole)).toBe(wanted);
});

test.each([
  ['Bitcoin is rising, but Ethereum is falling', 'BTC+ ETH-'],
  ['I love Bitcoin and Ethereum is terrible', 'BTC+ ETH-'],
  ['BTC up 5% ETH down 3%', 'BTC+ ETH-'],
  ['Long BTC, short ETH', 'BTC+ ETH-'],
  ['sell BTC buy ETH', 'BTC- ETH+'],
  ['$BTC +3.2% | $ETH -1.5%', 'BTC+ ETH-'],
  ['$BTC\nlooks bullish\n$ETH\nlooks bearish', 'BTC+ ETH-'],
  ['BTC, ETH, and SOL are pumping', 'BTC+ ETH+ SOL+'],
  ['BTC is down, ETH and SOL are up', 'BTC- ETH+ SOL+'],
  ['Bitcoin is flat while Ethereum soars', 'BTC0 ETH+'],
  ['Bitcoin is pumping and so is Ethereum', 'BTC+ ETH+'],
  ['$ETH is outperforming $BTC', 'ETH+ BTC-'],
  ['Sold my ETH for BTC', 'ETH- BTC+'],
  ['Ethereum is falling, but stocks are soaring', 'ETH-'],
  ['Bitcoin dips while $TSLA skyrockets', 'BTC-'],
  ['Bitcoin looked good, but then it crashed', 'BTC-'],
  ['The market is crashing. #BTC #ETH', 'BTC- ETH-'],
])('%j is %s', (text, wanted) => {
  expect([...crypto.scorePost(text).coins].map(([ticker, own]) => ticker + sign(own)).join(' ')).toBe(wanted);
});

test('any spelling of a coin, or any other subject, can be the aspect', async () => {
  const text = 'Acme Corp soars as Bitcoin tumbles';
  const sentiments = await crypto.score(['Acme Corp', '$BTC', 'absent'].map((aspect) => ({ text, aspect })));
  expect(sentiments.map(sign)).toEqual(['+', '-', '0']);
});

test.each([vader, crypto])('$name scores an emoji as it does with a space before it', async (scorer) => {
  const [joined, spaced, bare] = await scorer.score(['BTC😀', 'BTC 😀', 'BTC'].map((text) => ({ text })));
  expect(joined).toEqual(spaced);
  expect(joined.score).toBeGreaterThan(bare.score);
});

test('scores are in range, and the same alone, in a batch and by the shortcut', async () => {
  const piece = fc.oneof(
    fc.constantFrom(..."BTC|$eth|sol|LINK|Bitcoin Cash|cardano's|up|crash|not|but|and|,|.|than|🚀|-3%|so".split('|')),
    fc.string({ unit: 'binary', maxLength: 3 }),
  );
  const posts = fc.array(fc.array(piece, { maxLength: 14, size: 'max' }).map((pieces) => pieces.join(' ')));
  await fc.assert(
    fc.asyncProperty(posts, async (texts) => {
      const batch = await scoreByCoin(texts, { ...crypto, scorePost: undefined }, finder);
      expect(batch).toEqual(texts.map(crypto.scorePost));
      const all = [...batch.flatMap(({ whole, coins }) => [whole, ...coins.values()]), ...texts.map(vaderSentiment)];
      expect(all.every(({ score }) => Math.abs(score) <= 1)).toBe(true);
    }),
  );
});

// Quadratic work on any of these would take minutes.
test.each([
  'a',
  'ab',
  '1',
  '1.',
  '!',
  ' ',
  '@',
  '#',
  '&',
  '&a',
  '🚀',
  'é中',
  'BTC, ',
  'sol up ',
  'good but ',
  'http://',
])('%j repeated for 200,000 characters takes linear time', (unit) => {
  const text = unit.repeat(200_000 / unit.length);
  const start = performance.now();
  for (const read of [vaderSentiment, crypto.scorePost, nearDuplicateKey]) read(text);
  bagsOf([text], { words: 2, letters: 4, stem: true });
  expect(performance.now() - start).toBeLessThan(4000);
});
