// The words of a study's posts, for the models that read them.
import { InputError } from '../../core/errors.ts';
import { quote } from '../../core/format.ts';
import { Growing } from '../../core/growing.ts';
import type { PostWords } from '../../data/post-words.ts';
import { textOf } from '../../data/tables/text.ts';
import { spellingsOf } from '../text/tokens.ts';

const MAX_KEYWORDS = 100_000;

/** What is stored of them, so that a study can be revealed without its files: the keywords, and then each post. */
export type CorpusLine = { readonly keywords: readonly string[] } | readonly [knownAt: number, text: string];

export class Corpus {
  readonly #ids = new Map<string, number>();
  readonly #times = new Growing(Float64Array);
  readonly #ends = new Growing(Int32Array);
  readonly #tokens = new Growing(Int32Array);
  #keywords: readonly string[] | undefined;

  /** Posts come in the order that they became known. */
  add(line: CorpusLine): void {
    if ('keywords' in line) {
      this.#keywords = line.keywords;
      return;
    }
    for (const spelling of spellingsOf(line[1])) {
      const word = spelling[0] === '@' ? '@' : spelling.toLowerCase();
      if (!this.#ids.has(word)) this.#ids.set(word, this.#ids.size);
      this.#tokens.push(this.#ids.get(word) as number);
    }
    this.#times.push(line[0]);
    this.#ends.push(this.#tokens.length);
  }

  get words(): PostWords {
    return {
      times: this.#times.values,
      ends: this.#ends.values,
      tokens: this.#tokens.values,
      words: [...this.#ids.keys()],
      keywords: this.#keywords,
    };
  }
}

/** Words, one a line or with commas between them. */
export async function readKeywords(file: string): Promise<string[]> {
  let text = '';
  for await (const chunk of textOf(file)) {
    text += chunk;
    if (text.length > 50 * MAX_KEYWORDS)
      throw new InputError(`${file} is too long for a list of keywords. Keep ${MAX_KEYWORDS} at most.`);
  }
  const items = text
    .split(/[\n,;\t]/)
    .map((item) => item.trim())
    .filter(Boolean);
  const phrase = items.find((item) => spellingsOf(item).length !== 1);
  if (phrase) throw new InputError(`${file} has ${quote(phrase)}, which is not one word. Give one keyword a line.`);
  if (items.length === 0) throw new InputError(`${file} has no keywords. Give one a line.`);
  return [...new Set(items.map((item) => spellingsOf(item)[0].toLowerCase()))].sort();
}
