// The default scorer: VADER's rules with the words of markets, and a score for each coin from its own clauses.
import { idOf } from '../../core/hash.ts';
import { CoinFinder } from '../coins/finder.ts';
import type { Coin } from '../coins/table.ts';
import type { Scorer } from '../scorer.ts';
import { Post } from './post.ts';
import * as slang from './slang.ts';

/** Raise it with any change to the rules. Changes to the slang and the coins show in the id by themselves. */
const RULES_VERSION = 1;

export function cryptoScorer(coins: readonly Coin[]): Scorer {
  const finder = new CoinFinder(coins);
  return {
    name: 'crypto',
    id: idOf({ RULES_VERSION, slang: { ...slang }, coins }),
    readsAspect: true,
    async score(queries) {
      // The queries about one post come together, and share the work.
      let post: Post | undefined;
      return queries.map(({ text, aspect }) => {
        if (post?.text !== text) post = new Post(text, finder);
        return aspect === undefined ? post.whole : post.about(aspect);
      });
    },
    scorePost(text) {
      // Returning the post itself would keep its tokens alive.
      const { whole, coins } = new Post(text, finder);
      return { whole, coins };
    },
  };
}
