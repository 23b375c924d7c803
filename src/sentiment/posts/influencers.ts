import { DAY } from '../../core/time.ts';
import type { Posts } from './post.ts';

const MONTH = 30 * DAY;

/**
 * The authors with the most followers, by the highest count that any of their posts gives. They must post about once a
 * month, or celebrities and newspapers who named a coin once would take every place.
 */
export function mostFollowed(posts: Posts, most: number): string[] {
  const authors = new Map<string, { followers: number; posts: number }>();
  let [first, last] = [Infinity, -Infinity];
  for (let index = 0; index < posts.length; index++) {
    const { author, time } = posts.at(index);
    const own = authors.get(author.toLowerCase()) ?? { followers: 0, posts: 0 };
    own.followers = Math.max(own.followers, posts.number(index, 'followers') || 0);
    own.posts++;
    authors.set(author.toLowerCase(), own);
    [first, last] = [Math.min(first, time), Math.max(last, time)];
  }
  return [...authors]
    .filter(([name, own]) => name !== '' && own.followers > 0 && own.posts >= (last - first) / MONTH)
    .sort(([a, one], [b, other]) => other.followers - one.followers || (a < b ? -1 : 1))
    .slice(0, most)
    .map(([name]) => name);
}
