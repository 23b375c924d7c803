// The words and emoji that VADER knows (Hutto and Gilbert, 2014). People rated each word from -4 to 4.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

/** The package's copy of the lexicon predates these four ratings. */
const LATER_RATINGS = { badass: 1.4, flawed: -2.1, heart: 3.2, hearts: 3.3 };
/** Unicode has since renamed these, and lists no skin tone as an emoji. */
const EARLIER_NAMES = {
  '🤗': 'hugging face',
  '😵': 'dizzy face',
  '😡': 'pouting face',
  '💤': 'zzz',
  '🏻': 'light skin tone',
  '🏼': 'medium-light skin tone',
  '🏽': 'medium skin tone',
  '🏾': 'medium-dark skin tone',
  '🏿': 'dark skin tone',
};
/** VADER reads no emoji newer than this. */
const EMOJI_VERSION = 11;

export const VALENCES: ReadonlyMap<string, number> = new Map([
  ...readFileSync(require.resolve('vader-sentiment/vader_lexicon.txt'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split('\t'))
    .map(([word, rating]) => [word, Number(rating)] as const),
  ...Object.entries(LATER_RATINGS),
]);

const emoji: Record<string, { name: string; emoji_version: string }> = require('unicode-emoji-json');

/** By single code point. */
export const EMOJI_NAMES: ReadonlyMap<string, string> = new Map([
  ...Object.entries(emoji)
    .filter(([, { emoji_version }]) => Number(emoji_version) <= EMOJI_VERSION)
    .map(([symbol, { name }]) => [symbol.replace('\uFE0F', ''), name] as const)
    .filter(([symbol]) => [...symbol].length === 1),
  ...Object.entries(EARLIER_NAMES),
]);
