// From the files and feeds that a study names to its panel.

import type { Controls } from '../core/controls.ts';
import { InputError } from '../core/errors.ts';
import { some } from '../core/format.ts';
import { Memo } from '../core/memo.ts';
import { formatTime, parseDuration } from '../core/time.ts';
import type { Bars, Finding } from '../core/types.ts';
import { barsOf, joinBars, oneMarket, resample, sliceBars } from '../data/bars.ts';
import { coinOf, tickerOf, UNNAMED } from '../data/coin.ts';
import type { Dataset } from '../data/dataset.ts';
import { readDataset } from '../data/files/read.ts';
import { withMetrics } from '../data/onchain/metrics.ts';
import { chosenColumns, columnsAsOf, type Panel, type Use } from '../data/panel.ts';
import { postsOfBars } from '../data/post-words.ts';
import { isFeed } from '../data/services/feeds.ts';
import type { FetchOptions } from '../data/services/fetch.ts';
import { datasetId, loadDataset, saveDatasets } from '../data/store.ts';
import { checkSize } from '../data/tables/limits.ts';
import { readsWords } from '../sentiment/words/models.ts';
import { sum } from '../stats/moments.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { rowsBetween, timeOf } from './dates.ts';
import type { DataIds } from './entries.ts';
import type { StudyPosts } from './posts.ts';
import type { Settings } from './settings.ts';

export interface Inputs {
  readonly prices: readonly Dataset[];
  /** One for each in the settings. A feed that failed has none. */
  readonly with: readonly (Dataset | undefined)[];
  readonly posts?: StudyPosts;
  readonly failures?: readonly Finding[];
  /** The names of those whose dates the study keeps to, where they set `from` and `to` in place of the user. */
  readonly short?: readonly string[];
}

/** One coin's settings, and the data that they name. */
export interface Prepared {
  readonly settings: Settings;
  readonly inputs: Inputs;
}

// Loaded only for a study with posts.
const posting = () => import('./posts.ts');

const files = new Memo<object, Promise<Dataset>>();

/** Reads a file once for all who pass the same `reading`, as the coins of one study do. */
export function readOnce(
  reading: Controls,
  file: string,
  options: Parameters<typeof readDataset>[1],
): Promise<Dataset> {
  const { signal, onProgress } = reading;
  return files.get(reading, [file, options], () => readDataset(file, { ...options, signal, onProgress }));
}

export async function readInputs(settings: Settings, workspace: Workspace, fetching: FetchOptions): Promise<Inputs> {
  const reader = settings.models.find(readsWords);
  if (reader && !settings.posts?.length)
    throw new InputError(`${reader} reads posts, and the study has none. Add --posts FILE.`);
  const inputs = await readSeries(settings, workspace, fetching);
  if (!settings.posts?.length) return inputs;
  const [coin, bars] = [studyCoin(settings, inputs), studyBars(settings, inputs)];
  const from = settings.from === undefined ? undefined : timeOf(settings.from);
  const { posts, failures } = await (await posting()).readStudyPosts(settings, coin, bars, workspace, fetching, from);
  return { ...inputs, posts, failures: [...(inputs.failures ?? []), ...failures] };
}

/** Reads the files first, so that a mistake in one costs no fetch. */
async function readSeries(settings: Settings, workspace: Workspace, fetching: FetchOptions): Promise<Inputs> {
  const { dates, decimal, coin } = settings;
  const prices: (Dataset | undefined)[] = [];
  const others: (Dataset | undefined)[] = [];
  for (const file of settings.prices) {
    prices.push(isFeed(file) ? undefined : oneMarket(await readOnce(fetching, file, { dates, decimal }), coin));
  }
  for (const { file, lag, columns, ...reading } of settings.with) {
    const dataset = isFeed(file)
      ? undefined
      : await readOnce(fetching, file, { dates, decimal, ...reading, used: columns });
    if (dataset?.knownAt && lag !== undefined) {
      throw new InputError(`${file} says itself when each row became known. Remove its "lag", or that column.`);
    }
    others.push(dataset && withMetrics(dataset, columns ?? []));
  }

  const [needed, optional] = [settings.prices, settings.with.map(({ file }) => file)].map((names) =>
    names.filter(isFeed),
  );
  if (needed.length + optional.length === 0) return { prices: prices as Dataset[], with: others };
  const { fetchFeeds, failuresIn } = await import('../data/services/fetch.ts');
  const outcomes = await fetchFeeds(workspace, needed, optional, fetching);
  const failures = failuresIn(outcomes);
  const filled = (dataset: Dataset | undefined): Dataset | undefined => dataset ?? outcomes.shift()?.dataset;
  return { prices: prices.map(filled) as Dataset[], with: others.map(filled), failures };
}

export async function storeInputs(
  workspace: Workspace,
  { prices, with: others, posts, failures, short }: Inputs,
): Promise<DataIds> {
  if (posts?.texts?.bytes) await (await posting()).saveTexts(workspace, posts.texts.id, posts.texts.bytes);
  await saveDatasets(
    workspace,
    [...prices, ...others, posts?.series].flatMap((dataset) => dataset ?? []),
  );
  return {
    prices: prices.map(datasetId),
    with: others.map((dataset) => (dataset ? datasetId(dataset) : null)),
    posts: posts && { series: datasetId(posts.series), texts: posts.texts?.id },
    failures,
    short,
  };
}

export async function loadInputs(
  workspace: Workspace,
  { prices, with: others, posts, failures, short }: DataIds,
): Promise<Inputs> {
  const load = (id: string): Promise<Dataset> => loadDataset(workspace, id);
  const words = posts?.texts === undefined ? undefined : await (await posting()).loadWords(workspace, posts.texts);
  return {
    prices: await Promise.all(prices.map(load)),
    with: await Promise.all(others.map((id) => (id === null ? undefined : load(id)))),
    posts: posts && { series: await load(posts.series), words },
    failures,
    short,
  };
}

export function studyCoin(settings: Settings, { prices }: Inputs): string {
  const named = [...new Set(prices.map(coinOf))].filter((coin) => coin !== UNNAMED);
  if (named.length > 1)
    throw new InputError(
      `The price files are for ${some(named)}. To study several, leave out --coin or list them, as in --coin btc,eth.`,
    );
  return settings.coin === undefined ? (named[0] ?? UNNAMED) : tickerOf(settings.coin);
}

/** The bars of all the study's dates, holdout included. */
export function studyBars({ bar, from, to }: Settings, { prices }: Inputs): Bars {
  const names = prices.map(({ name }) => name);
  const own = joinBars(
    prices.map((dataset) => barsOf(dataset).bars),
    names,
  );
  const bars = bar === undefined ? own : resample(own, parseDuration(bar));
  const [start, end] = rowsBetween(bars.times, { from, to });
  if (end <= start && bars.times.length > 0) {
    const [first, last] = [bars.times[0], bars.times[bars.times.length - 1]].map(formatTime);
    throw new InputError(`No bar lies between "from" and "to": ${some(names)} covers ${first} to ${last}. Widen them.`);
  }
  return sliceBars(bars, start, end);
}

/** The other series that are at hand, each with how the study uses it. */
export function usesOf(settings: Settings, inputs: Inputs): { dataset: Dataset; use: Use }[] {
  const others = settings.with.flatMap(({ lag = settings.lag, columns }, i) => {
    const dataset = inputs.with[i];
    return dataset ? [{ dataset, use: { lag: lag === undefined ? undefined : parseDuration(lag), columns } }] : [];
  });
  return inputs.posts ? [...others, { dataset: inputs.posts.series, use: { columns: settings.postColumns } }] : others;
}

export function panelOf(settings: Settings, inputs: Inputs, bars: Bars): Panel {
  const uses = usesOf(settings, inputs);
  checkSize('The study', bars.times.length, sum(uses.map(({ dataset, use }) => chosenColumns(dataset, use).length)));
  const columns = uses.flatMap(({ dataset, use }) => columnsAsOf(bars, dataset, use));
  const words = inputs.posts?.words;
  return {
    ...bars,
    coin: studyCoin(settings, inputs),
    columns,
    posts: words && postsOfBars(words, bars.times, bars.bar),
  };
}
