// Whose posts count, where a published study reads influencers and the user lists none.

import { count } from '../core/format.ts';
import { formatTime } from '../core/time.ts';
import { UNNAMED } from '../data/coin.ts';
import { isPostFeed } from '../data/services/feeds.ts';
import type { FetchOptions } from '../data/services/fetch.ts';
import type { Recipe } from '../reproduce/recipe.ts';
import { CoinFinder } from '../sentiment/coins/finder.ts';
import { coinsWith } from '../sentiment/coins/table.ts';
import { type Influencers, influencersIn } from '../sentiment/posts/influencers.ts';
import { gatherOnce } from '../study/posts.ts';
import type { Settings } from '../study/settings.ts';
import type { Study } from '../study/study.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Chosen } from './reproduce-data.ts';

export interface Authors {
  /** Chosen as the study did, knowing who came to be followed. */
  readonly published: Pick<Settings, 'accounts'>;
  /** Chosen among those who wrote of a study's coin, before the first date that it scores. */
  honest(study: Study): Chosen;
}

export async function authorsFor(
  { influencers }: Recipe,
  settings: Settings,
  workspace: Workspace,
  fetching: FetchOptions,
): Promise<Authors | undefined> {
  // A feed names its accounts itself.
  if (!influencers || settings.accounts || !settings.posts?.length || settings.posts.some(isPostFeed)) return undefined;
  const { posts } = await gatherOnce(workspace, settings, fetching);
  const finder = new CoinFinder(coinsWith(settings.addCoin ?? []));
  const published = influencersIn(posts, influencers);
  return {
    published: keysOf(published),
    honest({ development: { coin, times }, folds }) {
      const before = times[folds[0].start];
      const isAbout = (text: string): boolean => coin === UNNAMED || finder.queriesFor(text).has(coin);
      const own = influencersIn(posts, influencers, { before, isAbout });
      const substitutions = [
        `Their protocol reads ${wordsFor(published)}, over all dates. --accounts names a list for both sides.`,
        `For ${coin} the honest side reads ${wordsFor(own)}, going by what was known before ${formatTime(before)}.`,
      ];
      return { keys: keysOf(own), substitutions };
    },
  };
}

const keysOf = ({ accounts }: Influencers): Authors['published'] => ({
  accounts: accounts.length > 0 ? [...accounts] : undefined,
});

function wordsFor({ accounts, byFollowers }: Influencers): string {
  if (accounts.length === 0) return 'all authors, for want of regular ones';
  return `the ${count(accounts.length, 'regular author')} with the most ${byFollowers ? 'followers' : 'posts'}`;
}
