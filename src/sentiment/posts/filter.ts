// Which posts count. Whether one does depends on no later post.
import { isNew, keep } from '../../core/arrays.ts';
import { InputError } from '../../core/errors.ts';
import { count, quote } from '../../core/format.ts';
import { DAY } from '../../core/time.ts';
import { nearDuplicateKey } from '../text/keys.ts';
import type { Post, Posts } from './post.ts';

export interface Filters {
  /** Only these authors' posts. */
  readonly accounts?: readonly string[];
  /** Only posts in this language, as in `en`, and those too short to tell. */
  readonly language?: string;
  /** Keeps reposts. By default they are dropped. */
  readonly reposts?: boolean;
  /** Keeps posts that differ from an earlier one of their day only in numbers, links or tags. By default they are dropped. */
  readonly duplicates?: boolean;
}

export interface Filtered {
  /** As they became known. */
  readonly kept: Int32Array;
  /** What was dropped, in words. */
  readonly dropped: readonly string[];
}

export async function filterPosts(
  posts: Posts,
  { accounts, language, reposts, duplicates }: Filters,
): Promise<Filtered> {
  if (language !== undefined && !/^[a-z]{2}$/.test(language)) {
    throw new InputError(`The language is ${quote(language)}, but must be a code of two small letters, such as en.`);
  }
  const authors = accounts && new Set(accounts.map((name) => name.trim().replace(/^@/, '').toLowerCase()));
  const guess = language === undefined ? undefined : (await import('../text/language.ts')).languageOf;
  let today = { day: NaN, keys: new Set<string>() };
  const spoken = ({ language: given, text }: Post): string | undefined =>
    /^[a-z]{2}\b/.exec(given)?.[0] ?? guess?.(text);

  const rules: [string, string, (post: Post, index: number) => boolean][] = [
    [
      'copy',
      'copies',
      ({ id, time, author }, index) =>
        !isNew(today.keys, `${id || `${time} ${author}`}\0${posts.number(index, 'high')}`),
    ],
    [
      'post of another account',
      'posts of other accounts',
      ({ author }) => authors?.has(author.toLowerCase()) === false,
    ],
    ['repost', 'reposts', ({ repost }) => repost && !reposts],
    [
      'post in another language',
      'posts in other languages',
      (post) => guess !== undefined && (spoken(post) ?? language) !== language,
    ],
    ['near-duplicate', 'near-duplicates', ({ text }) => !duplicates && !isNew(today.keys, nearDuplicateKey(text))],
  ];
  const counts = rules.map(() => 0);
  const kept = keep(posts.order(), (index) => {
    const post = posts.at(index);
    const day = Math.floor(post.knownAt / DAY);
    if (day !== today.day) today = { day, keys: new Set() };
    const rule = rules.findIndex(([, , drops]) => drops(post, index));
    if (rule >= 0) counts[rule]++;
    return rule < 0;
  });
  return { kept, dropped: rules.flatMap(([one, many], i) => (counts[i] > 0 ? count(counts[i], one, many) : [])) };
}
