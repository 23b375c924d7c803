// The default scorer's lexicon: VADER's words and emoji, overlaid with those of markets.
import { type Match, Phrases, phrasesIn } from '../text/phrases.ts';
import { DISBELIEF, NEUTRAL, SLANG } from './slang.ts';
import { EMOJI_NAMES, VALENCES } from './valences.ts';
import { knownWords, plainWord, type Word, wordOf } from './words.ts';

/** How much an everyday word counts, beside a word about markets. */
const EVERYDAY = 0.5;
const SIGNED_PERCENT = /^[+-].*[1-9].*%$/;
const [RISE, FALL] = [wordOf('+%', 2), wordOf('-%', -2)];

/** Stands for any phrase of `DISBELIEF`. */
export const DISBELIEVING = wordOf('disbelieving', undefined);

const LEXICON = lexicon();

/** The longest known phrase that starts at a token, or else that token as a word. */
export function phraseAt(tokens: readonly string[], at: number): Match<Word> {
  const text = tokens[at];
  if (text[text.length - 1] === '%' && SIGNED_PERCENT.test(text))
    return { value: text[0] === '+' ? RISE : FALL, length: 1 };
  return LEXICON.match(tokens, at) ?? { value: plainWord(text), length: 1 };
}

function lexicon(): Phrases<Word> {
  const phrases = new Phrases<Word>();
  const rate = ([first, ...rest]: readonly string[], valence: number | undefined): void => {
    const word = wordOf([first, ...rest].join(' '), valence || undefined);
    phrases.set([first, ...rest], word);
    phrases.set([`#${first}${rest.join('')}`], word);
  };
  for (const text of knownWords(VALENCES)) {
    // A number that VADER reads as slang, such as 143, is a price here.
    rate([text], /^\d+$/.test(text) ? 0 : EVERYDAY * (VALENCES.get(text) ?? 0));
  }
  for (const [emoji, name] of EMOJI_NAMES) {
    rate([emoji], EVERYDAY * name.split(' ').reduce((sum, word) => sum + (VALENCES.get(word) ?? 0), 0));
  }
  for (const [valence, patterns] of [...SLANG, [0, NEUTRAL] as const]) {
    for (const words of phrasesIn(patterns)) rate(words, valence);
  }
  for (const words of phrasesIn(DISBELIEF)) phrases.set(words, DISBELIEVING);
  return phrases;
}
