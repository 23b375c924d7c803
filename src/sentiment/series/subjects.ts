// What each post is asked about when every coin counts: the whole, and each coin that it names.
import { Growing } from '../../core/growing.ts';
import type { CoinFinder } from '../coins/finder.ts';
import type { Posts } from '../posts/post.ts';
import { tokensOf } from '../text/tokens.ts';
import type { Answers } from './scores.ts';

/** Each post's answers: the whole's at `starts[post]`, and then one for each coin that it names. */
export interface Scored extends Answers {
  readonly starts: Int32Array;
  /** For each answer, its place in `tickers`. The whole has place 0. */
  readonly subjects: Int32Array;
  readonly tickers: readonly string[];
}

export function questionsOf(posts: Posts, finder: CoinFinder): Omit<Scored, keyof Answers> & { owners: Int32Array } {
  const [starts, owners, subjects] = [0, 1, 2].map(() => new Growing(Int32Array));
  const places = new Map([['', 0]]);
  for (let post = 0; post < posts.length; post++) {
    starts.push(owners.length);
    const named = finder.mentionsIn(tokensOf(posts.at(post).text)).map(({ ticker }) => ticker);
    for (const ticker of new Set(['', ...named])) {
      if (!places.has(ticker)) places.set(ticker, places.size);
      owners.push(post);
      subjects.push(places.get(ticker) as number);
    }
  }
  starts.push(owners.length);
  return { starts: starts.values, owners: owners.values, subjects: subjects.values, tickers: [...places.keys()] };
}
