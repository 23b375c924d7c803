import { eld } from 'eld/extrasmall';
import { unescaped, withoutHandles, withoutLinks } from './clean.ts';

/** Frequent in English, and no frequent word of another language. */
const ENGLISH = /\b(?:the|and|this|that|with|you|your|are|have|what|they|from|it|be|not|about|just|when|there)\b/gi;
const OTHER_SCRIPT = /[^\P{L}\p{sc=Latin}]/u;
/** A guess from fewer letters is often wrong. */
const MIN_LETTERS = 25;
const SAMPLE_CHARACTERS = 1000;

/**
 * A post's language as an ISO 639-1 code, or undefined if it has too few words to tell. Tags, handles and links do not
 * count. Loading this module takes a fifth of a second.
 */
export function languageOf(text: string): string | undefined {
  const prose = withoutHandles(withoutLinks(unescaped(text.slice(0, SAMPLE_CHARACTERS)))).replace(/[#$]\w+/g, ' ');
  if (!OTHER_SCRIPT.test(prose)) {
    // Most posts are settled here, several times as fast.
    if (new Set(prose.match(ENGLISH)).size >= 2) return 'en';
    if (prose.replace(/[^a-z]+/gi, '').length < MIN_LETTERS) return undefined;
  }
  const guess = eld.detect(prose);
  return guess.isReliable() ? guess.language : undefined;
}
