import { unescaped, withoutLinks } from './clean.ts';

/** Stands for a link. */
const LINK = '🔗';

// Every repeat is bounded, so that no text makes the search slow or deep.
const TOKEN = new RegExp(
  [
    /(?:(?<![\d%])[+-])?\$?\d{1,12}(?:[.,]\d{1,8}){0,4} ?%/, // -3.5%, but not the end of 5-10%
    /\$?\d{1,12}(?:[.,]\d{1,8}){1,4}[a-zA-Z]{0,8}/, // $19,500 and 1.5k
    /[#$]?[\p{sc=Latin}\d]{1,64}(?:'[a-zA-Z]{1,2}\b)?/u, // words, tags and tickers
    /@\w{1,64}/,
    /(?:[:;=][-']?[()DPp]|:\/|<\/?3)(?![\w/])/, // emoticons
    /[.,;:!?…\n|/&>—–]|(?<= )-(?= )/,
    /\p{Extended_Pictographic}|[▲▼↑↓]/u,
    /(?:[^\P{L}\p{sc=Latin}]\p{M}{0,4}){1,64}/u, // words in other scripts
  ]
    .map(({ source }) => source)
    .join('|'),
  'gu',
);
const STRETCHED = /([a-zA-Z])\1\1{1,999}/g;

export interface Tokens {
  /** As the text has them. */
  readonly spellings: readonly string[];
  /** The same in lower case. */
  readonly words: readonly string[];
}

/** Words, numbers, tags, handles, emoji and punctuation. A stretched letter is cut to two: "mooooon" is "moon". */
export function spellingsOf(text: string): string[] {
  return withoutLinks(unescaped(text), ` ${LINK} `).replace(STRETCHED, '$1$1').match(TOKEN) ?? [];
}

export function tokensOf(text: string): Tokens {
  const spellings = spellingsOf(text);
  return { spellings, words: spellings.map((spelling) => spelling.toLowerCase()) };
}

export const isCapitals = (word: string): boolean => word !== word.toLowerCase() && word === word.toUpperCase();

/** The items of a list that is written with spaces between them. */
export const list = (items: string): string[] => items.trim().split(/\s+/);
