// Keys under which texts count as the same.
import { unescaped, withoutHandles, withoutLinks } from './clean.ts';

const REPOST = /^\s*rt\s+@\w+/i;

const wording = (text: string): string =>
  withoutHandles(withoutLinks(unescaped(text).replace(REPOST, ''))).toLowerCase();

/** Equal for texts that differ only in case, spacing, punctuation, emoji, links, handles or a leading "RT". */
export function textKey(text: string): string {
  return wording(text).replace(/[^\p{L}\p{N}]+/gu, '') || text.trim();
}

/** A word or tag, an emoji, or the sign of a number. */
const MEANINGFUL = /[#$]?\p{L}{1,64}|\p{Extended_Pictographic}|[+-](?=\d)/gu;

/**
 * Equal for the posts that a bot makes from one template, which differ in numbers, links, handles or a closing row of
 * hashtags. Cashtags, emoji and signs still count, because they can change what a post says.
 */
export function nearDuplicateKey(text: string): string {
  const words = wording(text).match(MEANINGFUL) ?? [];
  const end = words.findLastIndex((word) => word[0] !== '#') + 1 || words.length;
  return words.slice(0, end).join('').replace(/[#$]/g, '') || text.trim();
}
