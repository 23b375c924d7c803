import { createRequire } from 'node:module';
import { unescaped, withoutLinks } from '../text/clean.ts';

const emoji: Record<string, { name: string }> = createRequire(import.meta.url)('unicode-emoji-json');
const NAMES = new Map(Object.entries(emoji).map(([symbol, { name }]) => [symbol.replaceAll('\uFE0F', ''), name]));

const STYLES = /\p{Emoji_Modifier}|\uFE0F/gu;
const EMOJI_RUN = /(\p{Extended_Pictographic})(?:\s?\1)*/gu;

/**
 * Drops links, and writes each run of an emoji as its name, since BERT's vocabulary has none. Case, punctuation and
 * stop words stay: the encoder was pretrained on them.
 */
export function cleaned(text: string): string {
  return withoutLinks(unescaped(text))
    .replace(STYLES, '')
    .replace(EMOJI_RUN, (_, symbol) => ` ${NAMES.get(symbol) ?? symbol} `)
    .replace(/\s+/g, ' ')
    .trim();
}
