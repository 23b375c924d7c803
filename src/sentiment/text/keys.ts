// Keys under which texts count as the same.
import { unescaped, withoutHandles, withoutLinks } from './clean.ts';

const REPOST = /^\s*rt\s+@\w+/i;

const wording = (text: string): string =>
  withoutHandles(withoutLinks(unescaped(text).replace(REPOST, ''))).toLowerCase();

/** Equal for texts that differ only in case, spacing, punctuation, emoji, links, handles or a leading "RT". */
export function textKey(text: string): string {
  return wording(text).replace(/[^\p{L}\p{N}]+/gu, '') || text.trim();
}

/** Equal also for texts that differ in numbers or a closing row of tags, as the posts from a bot's template do. */
export function nearDuplicateKey(text: string): string {
  const words = wording(text).match(/[#$]?[\p{L}\p{N}]+/gu) ?? [];
  const end = words.findLastIndex((word) => /^\p{L}/u.test(word)) + 1 || words.length;
  return (
    words
      .slice(0, end)
      .join('')
      .replace(/\P{L}+/gu, '') || text.trim()
  );
}
