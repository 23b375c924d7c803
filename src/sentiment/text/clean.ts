import { decodeHTMLStrict } from 'entities/decode';

const LINK = /\b(?:https?:\/\/|www\.|pic\.twitter\.com\/)\S*/gi;
const HANDLE = /(?<![\w@])@\w+/g;

/** The text as its reader saw it: exports keep HTML entities, and phones curl apostrophes. */
export function unescaped(text: string): string {
  return /[&’]/.test(text) ? decodeHTMLStrict(text).replaceAll('’', "'") : text;
}

export function withoutLinks(text: string, instead = ' '): string {
  return text.replace(LINK, instead);
}

export function withoutHandles(text: string): string {
  return text.replace(HANDLE, ' ');
}
