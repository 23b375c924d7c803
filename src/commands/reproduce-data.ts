// Which data a reproduction runs on.
import { basename } from 'node:path';
import { indexFrom, listOf } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';
import { count } from '../core/format.ts';
import { formatTime } from '../core/time.ts';
import { coinOf, UNNAMED } from '../data/coin.ts';
import { isPostFeed } from '../data/services/feeds.ts';
import type { FetchOptions } from '../data/services/fetch.ts';
import type { Recipe } from '../reproduce/recipe.ts';
import { mostFollowed } from '../sentiment/posts/influencers.ts';
import { DEVELOPMENT_SHARE } from '../study/boundary.ts';
import { eachCoin, oneCoin } from '../study/coins.ts';
import { type Inputs, rowsBetween, studyBars, timeOf } from '../study/inputs.ts';
import { gatherOnce } from '../study/posts.ts';
import type { Settings, StudyKeys } from '../study/settings.ts';
import { fewestBars } from '../study/study.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { simulatedFiles } from './simulated.ts';

const SIMULATED_DAYS = 1000;

/** Keys that a recipe sets from the data, and what a reader must know of them. */
export interface Chosen {
  readonly keys?: Partial<Settings>;
  readonly substitutions: readonly string[];
}

/** The keys that complete the user's: a simulated market, or the authors' dates and the feeds that cover them. */
export async function dataFor(name: string, recipe: Recipe, keys: StudyKeys, workspace: Workspace): Promise<StudyKeys> {
  if (keys.simulated) {
    const named = (['prices', 'with', 'posts'] as const).find((key) => keys[key] !== undefined);
    if (named) throw new InputError(`--simulated makes up all of the data. Leave out --${named}, or --simulated.`);
    const market = {
      seed: keys.seed,
      days: recipe.simulatedDays ?? SIMULATED_DAYS,
      carrier: recipe.posts ? 'posts' : 'metric',
    } as const;
    return simulatedFiles(workspace, 'SIMULATED', market, `${name}.${keys.seed ?? 1}`);
  }
  const daily = recipe.dailyScore !== undefined && keys.posts === undefined ? listOf(keys.with) : [];
  if (recipe.posts && keys.posts === undefined && daily.length === 0)
    throw new InputError(
      `${name} reads posts. Name an export with --posts FILE, or try it with --simulated. ${recipe.posts}`,
    );
  const ownDates = keys.from !== undefined || keys.to !== undefined;
  const feeds = { prices: recipe.feeds.prices, with: [...listOf(recipe.feeds.with), ...listOf(keys.with)] };
  return {
    ...(!ownDates && recipe.dates),
    ...(keys.prices === undefined && feeds),
    ...(daily.length > 0 && { with: daily.map((entry) => dailyScores(entry, recipe.dailyScore)) }),
  } as StudyKeys;
}

/** One column of a file, for the coin in its name. */
function dailyScores<Entry>(entry: Entry | string, columns?: string): Entry | object {
  if (typeof entry !== 'string') return entry;
  const coin = coinOf({ name: basename(entry) });
  return { file: entry, columns, coin: coin === UNNAMED ? undefined : coin };
}

export async function coinsFor(name: string, recipe: Recipe, settings: Settings, reading: object): Promise<Settings[]> {
  const coins = recipe.severalCoins ? await eachCoin(settings, reading) : [await oneCoin(settings, name)];
  const bare = coins.find((own) => recipe.posts && !own.posts?.length && own.with.length === 0);
  if (bare)
    throw new InputError(
      `No file has the sentiment of ${bare.coin}. Add one, or choose the coins, as in --coin btc,eth.`,
    );
  return coins;
}

/** Where the recipe reads influencers and the user lists none, they are the most followed authors. */
export async function influencersFor(
  { influencers }: Recipe,
  settings: Settings,
  workspace: Workspace,
  fetching: FetchOptions,
): Promise<Chosen> {
  if (influencers === undefined || !settings.posts?.length || settings.accounts) return { substitutions: [] };
  // A feed names its accounts itself.
  const files = !settings.posts.some(isPostFeed);
  const accounts = files ? mostFollowed((await gatherOnce(workspace, settings, fetching)).posts, influencers) : [];
  if (accounts.length === 0)
    return { substitutions: ['No counts of followers choose among the authors, so all count. --accounts lists some.'] };
  const message = `The influencers are the ${count(accounts.length, 'author')} with the most followers. Those were counted later, which can only flatter both sides.`;
  return { keys: { accounts }, substitutions: [message] };
}

/**
 * Keeps to the dates with sentiment, since others would only dilute the test. Where those are too few for a study, it
 * starts earlier on the prices alone, and still holds out their last fifth.
 */
export function withinSentiment(settings: Settings, inputs: Inputs): Settings {
  const known = (inputs.posts?.series ?? inputs.with[0])?.times;
  if (!known) return settings;
  const [first, last] = [known[0], known[known.length - 1]].map(formatTime);
  const dates = { from: settings.from ?? first, to: settings.to ?? last };
  const { times } = studyBars({ ...settings, from: undefined, to: undefined }, inputs);
  const [start, end] = rowsBetween(times, dates);
  const holdout =
    settings.holdoutFrom === undefined
      ? start + Math.floor(DEVELOPMENT_SHARE * (end - start))
      : indexFrom(times, timeOf(settings.holdoutFrom));
  const { development } = fewestBars(settings);
  const earliest = Math.min(holdout - development, end - Math.ceil(development / DEVELOPMENT_SHARE));
  if (earliest >= start || earliest < 0 || holdout >= end) return { ...settings, ...dates };
  return { ...settings, to: dates.to, from: formatTime(times[earliest]), holdoutFrom: formatTime(times[holdout]) };
}
