import { InputError } from '../../core/errors.ts';
import { PairMap } from './pairs.ts';
import { spellingsOf } from './tokens.ts';
import { countedAs, type WordOptions } from './words.ts';

export interface TermOptions extends WordOptions {
  /** The longest run of words that is a term. Default 1. */
  readonly words?: number;
  /** The length of the pieces of words that are terms too, which catches misspellings. Default 0, for none. */
  readonly letters?: number;
}

const MAX_TERMS = 10_000_000;

/**
 * Numbers terms as it meets them. A run of words is kept as two numbers, the run without its last word and that word,
 * because joining and hashing the strings would take longer than all the rest of training.
 */
export class Terms {
  readonly #options: TermOptions;
  /** For a run, its head's number; for any other term, its name. */
  readonly #heads: (number | string)[] = [];
  readonly #tails: number[] = [];
  readonly #named = new Map<string, number>();
  readonly #runs = new PairMap();
  /** Each spelling's word, or -1 if it does not count. */
  readonly #words = new Map<string, number>();
  readonly #pieces = new Map<number, readonly number[]>();

  constructor(options: TermOptions) {
    this.#options = options;
  }

  get size(): number {
    return this.#heads.length;
  }

  /** The numbers of a text's terms, with repeats. */
  in(text: string): number[] {
    const { words: longest = 1, letters = 0 } = this.#options;
    const terms: number[] = [];
    /** The runs that end at the previous word, shortest first. */
    const runs: number[] = [];
    for (const spelling of spellingsOf(text)) {
      const word = this.#words.get(spelling) ?? this.#wordOf(spelling);
      if (word < 0) continue;
      for (let i = Math.min(runs.length, longest - 1); i > 0; i--) {
        runs[i] = this.#runs.settle(runs[i - 1], word, this.size);
        if (runs[i] === this.size) this.#add(runs[i - 1], word);
        terms.push(runs[i]);
      }
      runs[0] = word;
      terms.push(word);
      if (letters > 0) for (const piece of this.#pieces.get(word) ?? this.#piecesOf(word, letters)) terms.push(piece);
    }
    return terms;
  }

  /** `to the`; or `~_moo`, a piece at the start of a word. */
  name(term: number): string {
    const head = this.#heads[term];
    return typeof head === 'string' ? head : `${this.name(head)} ${this.name(this.#tails[term])}`;
  }

  #wordOf(spelling: string): number {
    const name = countedAs(spelling.toLowerCase(), this.#options);
    const word = name === undefined ? -1 : this.#numberOf(name);
    this.#words.set(spelling, word);
    return word;
  }

  #piecesOf(word: number, letters: number): readonly number[] {
    const padded = `_${this.name(word)}_`;
    const pieces: number[] = [];
    for (let end = letters; end <= padded.length; end++)
      pieces.push(this.#numberOf(`~${padded.slice(end - letters, end)}`));
    this.#pieces.set(word, pieces);
    return pieces;
  }

  #numberOf(name: string): number {
    const known = this.#named.get(name);
    if (known !== undefined) return known;
    this.#named.set(name, this.size);
    return this.#add(name, -1);
  }

  #add(head: number | string, tail: number): number {
    if (this.size === MAX_TERMS)
      throw new InputError('The texts hold over 10 million terms, the limit. Use fewer texts.');
    this.#tails.push(tail);
    return this.#heads.push(head) - 1;
  }
}
