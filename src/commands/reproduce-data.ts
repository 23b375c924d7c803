// Which data a reproduction runs on.

import { basename } from 'node:path';
import { indexFrom, listOf } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';
import { formatTime } from '../core/time.ts';
import { coinOf, tickerOf, UNNAMED } from '../data/coin.ts';
import type { FetchOptions } from '../data/services/fetch.ts';
import type { Recipe } from '../reproduce/recipe.ts';
import type { StudyResult } from '../study/assessment.ts';
import { DEVELOPMENT_SHARE } from '../study/boundary.ts';
import { eachCoin, oneCoin } from '../study/coins.ts';
import { rowsBetween, timeOf } from '../study/dates.ts';
import { type Inputs, studyBars, studyCoin } from '../study/inputs.ts';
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
  if (keys.bar !== undefined && keys.bar !== '1d')
    throw new InputError(`${name} studies days, and joins finer bars itself. Leave out --bar.`);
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
  const wanted = listOf(recipe.feeds.with).filter((feed) => typeof feed === 'string');
  if (keys.prices !== undefined && wanted.length > 0 && keys.with === undefined && keys.posts === undefined)
    throw new InputError(
      `${name} needs series besides the prices. Name a file with --with, such as Coin Metrics' btc.csv (on GitHub as coinmetrics/data), or a feed such as ${wanted[0]}. Without --prices, all are fetched.`,
    );
  if (keys.prices === undefined && !recipe.severalCoins && tickerOf(String(keys.coin ?? 'BTC')) !== 'BTC')
    throw new InputError(`${name} fetches data for Bitcoin only. For another coin, name its data with --prices.`);
  const ownDates = (['from', 'to'] as const).some(
    (key) => keys[key] !== undefined && keys[key] !== recipe.dates?.[key],
  );
  const feeds = { prices: recipe.feeds.prices, with: [...listOf(recipe.feeds.with), ...listOf(keys.with)] };
  return {
    ...(!ownDates && { ...recipe.dates, holdoutFrom: keys.holdoutFrom ?? recipe.dates?.holdoutFrom }),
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

export async function coinsFor(
  name: string,
  recipe: Recipe,
  settings: Settings,
  reading: FetchOptions,
): Promise<Settings[]> {
  const coins = recipe.severalCoins ? await eachCoin(settings, reading) : [await oneCoin(settings, name, reading)];
  const bare = coins.find((own) => recipe.posts && !own.posts?.length && own.with.length === 0);
  if (bare)
    throw new InputError(
      `No file has the sentiment of ${bare.coin}. Add one, or choose the coins, as in --coin btc,eth.`,
    );
  return coins;
}

export function checkCoin(settings: Settings, inputs: Inputs): void {
  const coin = studyCoin(settings, inputs);
  const other = settings.with.find((entry) => tickerOf(entry.coin ?? coin) !== coin && coin !== UNNAMED);
  if (other)
    throw new InputError(`${other.file} is for ${other.coin}, and the prices are for ${coin}. Give files of one coin.`);
}

export function datesNote({ dates: theirs }: Recipe, { dates, simulated }: StudyResult): string[] {
  const spans = [
    [theirs?.from, theirs?.to, theirs?.holdoutFrom],
    [dates.first, dates.last, dates.holdout],
  ].map(([from, to, holdout]) => `${from} to ${to}, with the test from ${holdout}`);
  return !theirs || simulated || spans[0] === spans[1]
    ? []
    : [`The published dates are ${spans[0]}. This run has ${spans[1]}.`];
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
