import { stemmer } from 'stemmer';
import { list } from './tokens.ts';

/** English words that only hold a sentence together. Unlike the usual lists, it spares negations and directions. */
const STOP_WORDS: ReadonlySet<string> = new Set(
  list(`a an the this that these those some any each such other own same
    i me my we us our you your he him his she her it its they them their who whom whose which what
    i'm i've i'll i'd we're we've you're you've he's she's it's they're that's there's
    am is are was were be been being have has had having do does did doing will would shall should can could may might
    and or if as so than then because while of at by for from in into on to with about through during
    here there when where why how also just very too rt`),
);

/** Words, emoji and emoticons. */
const CONTENT = /^(?:\p{L}|[^\p{ASCII}…—–🔗]|[:;=<].)/u;

export interface WordOptions {
  /** Drops stop words, punctuation, numbers, links and handles. */
  readonly stop?: boolean;
  /** Reduces words to their stems, by Porter's (1980) rules. */
  readonly stem?: boolean;
}

/** A lower-case token as a model counts it, if it does. A tag loses its `#` or `$`, and every handle is `@`. */
export function countedAs(token: string, { stop, stem }: WordOptions): string | undefined {
  const word = token[0] === '@' ? '@' : token.replace(/^[#$]/, '');
  if (stop && (STOP_WORDS.has(word) || !CONTENT.test(word))) return undefined;
  return stem ? stemmer(word) : word;
}
