import { Tokenizer } from '@huggingface/tokenizers';
import { InputError, messageOf } from '../../core/errors.ts';
import type { Question } from '../../nn/transformer/batch.ts';
import type { Architecture } from '../../nn/transformer/families.ts';
import type { Query } from '../scorer.ts';
import type { Json } from './vocabulary.ts';

/**
 * A query in at most `most` tokens. Its aspect is the focus where the text has it. If the text lacks it, or if `paired`,
 * it follows as the second text of a pair.
 */
export type Tokenise = (query: Query, most: number, paired?: boolean) => Question;

export function tokeniser(
  json: Json,
  { family, vocabulary, positions, firstPosition }: Architecture,
  name: string,
): Tokenise {
  const tokenizer = loaded(json, name);
  const [opening, closing] = tokenizer.encode('').ids;
  if (closing === undefined || tokenizer.id_to_token(vocabulary) !== undefined) {
    throw new InputError(
      `The tokenizer of ${name} does not fit its config.json. Check that its files belong together.`,
    );
  }
  const idsOf = (text: string): number[] => tokenizer.encode(text, { add_special_tokens: false }).ids;

  return ({ text, aspect }, most, paired) => {
    const limit = Math.min(most, positions - firstPosition);
    const [start, end] = aspect ? spanOf(aspect, text).map((at) => idsOf(text.slice(0, at).trimEnd()).length) : [];
    // RoBERTa tells a word at the start from the same word after a space.
    const pair =
      aspect && (paired || !(start < end))
        ? [...(family === 'roberta' ? [closing] : []), ...idsOf(` ${aspect}`).slice(0, limit >> 2), closing]
        : [];
    const room = limit - 2 - pair.length;
    const all = idsOf(text);
    // A long text is cut around its aspect.
    const skipped = end > room ? Math.min(start, end - (room >> 1), all.length - room) : 0;
    const ids = [opening, ...all.slice(skipped, skipped + room), closing, ...pair];
    const second = ids.length - pair.length;
    const focus = [1 + start - skipped, Math.min(1 + end - skipped, second - 1)] as const;
    return { ids, second, focus: focus[0] < focus[1] ? focus : [aspect ? second : 0, ids.length] };
  };
}

/** Where a text first has the aspect, as a word of its own if it ever does. Empty if it has none. */
function spanOf(aspect: string, text: string): number[] {
  const literal = aspect.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
  const match = new RegExp(`(?<!\\w)${literal}(?!\\w)`, 'i').exec(text) ?? new RegExp(literal, 'i').exec(text);
  return match ? [match.index, match.index + match[0].length] : [];
}

function loaded(json: Json, name: string): Tokenizer {
  try {
    return new Tokenizer(json, {});
  } catch (error) {
    throw new InputError(`The tokenizer of ${name} cannot be read (${messageOf(error)}). Check its files.`);
  }
}
