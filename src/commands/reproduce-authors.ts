// Whose posts count, where a published study reads influencers and the user lists none.

import { count } from '../core/format.ts';
import { formatTime } from '../core/time.ts';
import { isPostFeed } from '../data/services/feeds.ts';
import type { FetchOptions } from '../data/services/fetch.ts';
import type { Recipe } from '../reproduce/recipe.ts';
import { influencersIn } from '../sentiment/posts/influencers.ts';
import { gatherOnce } from '../study/posts.ts';
import type { Settings } from '../study/settings.ts';
import type { Study } from '../study/study.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Chosen } from './reproduce-data.ts';

export interface Authors {
  /** Chosen as the study did, knowing who came to be followed. */
  readonly published: Pick<Settings, 'accounts'>;
  /** Chosen before the first date that any of the studies scores. */
  honest(studies: readonly Study[]): Chosen;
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
  const chosen = (before?: number): { keys: Pick<Settings, 'accounts'>; words: string } => {
    const { accounts, byFollowers } = influencersIn(posts, influencers, before);
    if (accounts.length === 0) return { keys: { accounts: undefined }, words: 'all authors, for want of regular ones' };
    const words = `the ${count(accounts.length, 'regular author')} with the most ${byFollowers ? 'followers' : 'posts'}`;
    return { keys: { accounts: [...accounts] }, words };
  };
  const published = chosen();
  return {
    published: published.keys,
    honest(studies) {
      const before = Math.min(...studies.map(({ development, folds }) => development.times[folds[0].start]));
      const { keys, words } = chosen(before);
      const message = `Their protocol reads ${published.words}, whenever those were counted. The honest side reads ${words} before ${formatTime(before)}, when scoring starts. --accounts names a list for both.`;
      return { keys, substitutions: [message] };
    },
  };
}
