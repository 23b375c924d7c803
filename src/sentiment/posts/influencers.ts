import { DAY } from '../../core/time.ts';
import type { Posts } from './post.ts';

const MONTH = 30 * DAY;

export interface Influencers {
  readonly accounts: readonly string[];
  /** Without counts of followers, they are those who posted most. */
  readonly byFollowers: boolean;
}

interface Known {
  /** Only the posts and counts that are known to be older than this are read. */
  readonly before?: number;
  readonly isAbout?: (text: string) => boolean;
}

/**
 * The authors with the most followers, by the highest count that any of their posts gives. They must post about once a
 * month, or celebrities and newspapers who named a coin once would take every place.
 */
export function influencersIn(
  posts: Posts,
  most: number,
  { before = Infinity, isAbout = () => true }: Known = {},
): Influencers {
  const authors = new Map<string, { followers: number; posts: number }>();
  let [first, last] = [Infinity, -Infinity];
  for (let index = 0; index < posts.length; index++) {
    const { author, time, knownAt, countedAt, text } = posts.at(index);
    if (knownAt >= before || author === '' || !isAbout(text)) continue;
    const own = authors.get(author.toLowerCase()) ?? { followers: 0, posts: 0 };
    if (before === Infinity || countedAt < before)
      own.followers = Math.max(own.followers, posts.number(index, 'followers') || 0);
    own.posts++;
    authors.set(author.toLowerCase(), own);
    [first, last] = [Math.min(first, time), Math.max(last, time)];
  }
  const regular = [...authors].filter(([, own]) => own.posts >= (last - first) / MONTH);
  const byFollowers = regular.some(([, { followers }]) => followers > 0);
  const measure = byFollowers ? 'followers' : 'posts';
  const accounts = regular
    .filter(([, own]) => own[measure] > 0)
    .sort(([a, one], [b, other]) => other[measure] - one[measure] || (a < b ? -1 : 1))
    .slice(0, most)
    .map(([name]) => name);
  return { accounts, byFollowers };
}
