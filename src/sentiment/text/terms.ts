// A text as the terms that a bag-of-words model counts.
import { stemmer } from 'stemmer';
import { list, tokensOf } from './tokens.ts';

/** English words that only hold a sentence together. Unlike the usual lists, it spares negations and directions. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  list(`a an the this that these those some any each such other own same
    i me my we us our you your he him his she her it its they them their who whom whose which what
    i'm i've i'll i'd we're we've you're you've he's she's it's they're that's there's
    am is are was were be been being have has had having do does did doing will would shall should can could may might
    and or if as so than then because while of at by for from in into on to with about through during
    here there when where why how also just very too rt`),
);

export interface TermOptions {
  /** The longest run of words that is a term. Default 1. */
  readonly words?: number;
  /** The length of the pieces of words that are terms too, which catches misspellings. Default 0, for none. */
  readonly letters?: number;
  /** Drops `STOP_WORDS`, punctuation, numbers, links and handles. */
  readonly stop?: boolean;
  /** Reduces words to their stems, by Porter's (1980) rules. */
  readonly stem?: boolean;
}

const CONTENT = /^(?:\p{L}|[^\p{ASCII}…—–🔗]|[:;=<][^\s])/u;

/** In lower case, with repeats. Tags lose their `#` or `$`, and every handle is `@`. */
export function termsOf(text: string, { words: run = 1, letters = 0, stop, stem }: TermOptions = {}): string[] {
  let words = tokensOf(text).words.map((word) =>
    word[0] === '@' ? '@' : word[0] === '#' || word[0] === '$' ? word.slice(1) : word,
  );
  if (stop) words = words.filter((word) => CONTENT.test(word) && !STOP_WORDS.has(word));
  if (stem) words = words.map((word) => stemmer(word));

  const terms = words.slice();
  for (let start = 0; start < words.length; start++) {
    let term = words[start];
    for (let end = start + 1; end < start + run && end < words.length; end++) {
      term = `${term} ${words[end]}`;
      terms.push(term);
    }
  }
  if (letters > 0) {
    for (const word of words) {
      // The tilde keeps a piece apart from a word that is spelt the same.
      const padded = `_${word}_`;
      for (let start = 0; start + letters <= padded.length; start++)
        terms.push(`~${padded.slice(start, start + letters)}`);
    }
  }
  return terms;
}
