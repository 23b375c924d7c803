// VADER (Hutto and Gilbert, 2014), with the habits of its Python package, so that scores compare with published ones.
import type { Scorer, Sentiment } from '../scorer.ts';
import { DEGREE, emphasisOf, NEGATION, sentimentOf, shouting, valenceAt } from './rules.ts';
import { EMOJI_NAMES, VALENCES } from './valences.ts';
import { knownWords, plainWord, type Word, wordOf } from './words.ts';

const IDIOMS = Object.entries({
  'the shit': 3,
  'the bomb': 3,
  'bad ass': 1.5,
  'bus stop': 0,
  'yeah right': -2,
  'kiss of death': -1.5,
  'to die for': 3,
  'beating heart': 3.5,
}).map(([idiom, valence]) => ({ parts: idiom.split(' '), valence }));
const HEDGES = ['kind of', 'sort of', 'just enough'].map((hedge) => hedge.split(' '));
/** Nearer to zero than this, a score is neutral. */
const NEUTRAL_BAND = 0.05;
/** How many rated words back the weighing for "but" looks. The bound keeps time linear. */
const BUT_MEMORY = 200;

const WORDS = new Map(knownWords(VALENCES).map((text) => [text, wordOf(text, VALENCES.get(text))]));
const lookUp = (text: string): Word => WORDS.get(text) ?? plainWord(text);

export const vader: Scorer = {
  name: 'vader',
  id: 'vader 1',
  readsAspect: false,
  score: async (queries) => queries.map(({ text }) => vaderSentiment(text)),
};

/** The score is VADER's `compound`, not rounded. */
export function vaderSentiment(text: string): Sentiment {
  const spelt = withEmojiNames(text);
  const spellings = (spelt.match(/\S+/g) ?? []).map(withoutPunctuation);
  const words = spellings.map((spelling) => lookUp(spelling.toLowerCase()));
  const passage = { words, isShouted: shouting(spellings) };
  const valences: number[] = [];
  let beforeBut = -1;
  for (let at = 0; at < words.length; at++) {
    const { text, valence, degree } = words[at];
    if (text === 'but' && beforeBut < 0) beforeBut = valences.length;
    if (valence === undefined || degree !== 0 || (text === 'kind' && words[at + 1]?.text === 'of')) continue;
    const least = words[at - 1]?.text === 'least' && !/^(?:at|very)$/.test(words[at - 2]?.text);
    valences.push(inPhrase(words, at, valenceAt(passage, at)) * (least ? NEGATION : 1));
  }
  if (beforeBut >= 0) weighContrast(valences, beforeBut);
  return sentimentOf(
    valences.reduce((total, valence) => total + valence, 0),
    emphasisOf(spelt),
    NEUTRAL_BAND,
  );
}

/** A name gets a space before it but none after, as in the Python package. */
function withEmojiNames(text: string): string {
  return text.replace(/[\ud83c-\ud83e][\udc00-\udfff]|[©®\u203c-\u3299]/g, (symbol) => {
    const name = EMOJI_NAMES.get(symbol);
    return name === undefined ? symbol : ` ${name}`;
  });
}

const IS_PUNCTUATION = Uint8Array.from({ length: 128 }, (_, code) => +/[!-/:-@[-`{-~]/.test(String.fromCharCode(code)));

/** What would be left with two characters or fewer is likely an emoticon, and stays whole. */
function withoutPunctuation(token: string): string {
  let start = 0;
  let end = token.length;
  while (start < end && IS_PUNCTUATION[token.charCodeAt(start)]) start++;
  while (end > start && IS_PUNCTUATION[token.charCodeAt(end - 1)]) end--;
  return end - start > 2 ? token.slice(start, end) : token;
}

/** The nearest idiom at or just before the word sets its valence, and a hedge lowers it. */
function inPhrase(words: readonly Word[], at: number, valence: number): number {
  if (at < 3 || words[at - 3].valence !== undefined) return valence;
  const startsAt = (start: number, parts: readonly string[]): boolean =>
    start >= at - 3 && parts.every((part, i) => words[start + i]?.text === part);
  let idiom = IDIOMS.find(({ parts }) => startsAt(at, parts));
  for (let end = at + 1; !idiom && end >= at - 1; end--)
    idiom = IDIOMS.find(({ parts }) => startsAt(end - parts.length, parts));
  const hedged = HEDGES.some((parts) => startsAt(at - 2, parts) || startsAt(at - 3, parts));
  return (idiom?.valence ?? valence) - (hedged ? DEGREE : 0);
}

/**
 * Halves what comes before "but", and adds half to what follows. The Python package finds each valence again by its
 * value, so an earlier one that has become equal is weighed a second time in its place.
 */
function weighContrast(valences: number[], beforeBut: number): void {
  for (let i = 0; i < valences.length; i++) {
    const first = valences.indexOf(valences[i], Math.max(0, i - BUT_MEMORY));
    valences[first] *= first < beforeBut ? 0.5 : 1.5;
  }
}
