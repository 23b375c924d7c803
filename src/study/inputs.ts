// From the files and feeds that a study names to its panel.
import { indexFrom } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';
import { some } from '../core/format.ts';
import { DAY, formatTime, parseDuration } from '../core/time.ts';
import type { Bars, Finding } from '../core/types.ts';
import { barsOf, joinBars, oneMarket, resample, sliceBars } from '../data/bars.ts';
import { coinOf, tickerOf, UNNAMED } from '../data/coin.ts';
import type { Dataset } from '../data/dataset.ts';
import { parseStamp, type Stamp } from '../data/files/dates.ts';
import { readDataset } from '../data/files/read.ts';
import { instantOf } from '../data/files/times.ts';
import { withMetrics } from '../data/onchain/metrics.ts';
import { columnsAsOf, type Panel, type Use } from '../data/panel.ts';
import { isFeed } from '../data/services/feeds.ts';
import type { FetchOptions } from '../data/services/fetch.ts';
import { datasetId, loadDataset, saveDatasets } from '../data/store.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { DataIds } from './entries.ts';
import type { Settings } from './settings.ts';

export interface Inputs {
  readonly prices: readonly Dataset[];
  /** One for each in the settings. A feed that failed has none. */
  readonly with: readonly (Dataset | undefined)[];
  readonly failures?: readonly Finding[];
}

/** Reads the files first, so that a mistake in one costs no fetch. */
export async function readInputs(settings: Settings, workspace: Workspace, fetching: FetchOptions): Promise<Inputs> {
  const { dates, decimal, coin } = settings;
  const prices: (Dataset | undefined)[] = [];
  const others: (Dataset | undefined)[] = [];
  for (const file of settings.prices) {
    prices.push(isFeed(file) ? undefined : oneMarket(await readDataset(file, { dates, decimal }), coin));
  }
  for (const { file, lag, columns = [], ...reading } of settings.with) {
    const dataset = isFeed(file) ? undefined : await readDataset(file, { dates, decimal, ...reading });
    if (dataset?.knownAt && lag !== undefined) {
      throw new InputError(`${file} says itself when each row became known. Remove its "lag", or that column.`);
    }
    others.push(dataset && withMetrics(dataset, columns));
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

export async function storeInputs(workspace: Workspace, inputs: Inputs): Promise<DataIds> {
  await saveDatasets(workspace, [...inputs.prices, ...inputs.with.flatMap((dataset) => dataset ?? [])]);
  const ids = inputs.with.map((dataset) => (dataset ? datasetId(dataset) : null));
  return { prices: inputs.prices.map(datasetId), with: ids, failures: inputs.failures };
}

export async function loadInputs(workspace: Workspace, ids: DataIds): Promise<Inputs> {
  const load = (id: string): Promise<Dataset> => loadDataset(workspace, id);
  return {
    prices: await Promise.all(ids.prices.map(load)),
    with: await Promise.all(ids.with.map((id) => (id === null ? undefined : load(id)))),
    failures: ids.failures,
  };
}

/** A date that the settings have already checked. */
export const timeOf = (date: string): number => instantOf(parseStamp(date, 'dmy') as Stamp);

export function studyCoin(settings: Settings, { prices }: Inputs): string {
  const named = [...new Set(prices.map(coinOf))].filter((coin) => coin !== UNNAMED);
  if (named.length > 1) throw new InputError(`The price files are for ${some(named)}. Run one study for each coin.`);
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
  const start = from === undefined ? 0 : indexFrom(bars.times, timeOf(from));
  // A date alone takes in its whole day.
  const end = to === undefined ? bars.times.length : indexFrom(bars.times, timeOf(to) + (to.length === 10 ? DAY : 1));
  if (end <= start && bars.times.length > 0) {
    const [first, last] = [bars.times[0], bars.times[bars.times.length - 1]].map(formatTime);
    throw new InputError(`No bar lies between "from" and "to": ${some(names)} covers ${first} to ${last}. Widen them.`);
  }
  return sliceBars(bars, start, end);
}

/** The other series that are at hand, each with how the study uses it. */
export function usesOf(settings: Settings, inputs: Inputs): { dataset: Dataset; use: Use }[] {
  return settings.with.flatMap(({ lag = settings.lag, columns }, i) => {
    const dataset = inputs.with[i];
    return dataset ? [{ dataset, use: { lag: lag === undefined ? undefined : parseDuration(lag), columns } }] : [];
  });
}

export function panelOf(settings: Settings, inputs: Inputs, bars: Bars): Panel {
  const columns = usesOf(settings, inputs).flatMap(({ dataset, use }) => columnsAsOf(bars, dataset, use));
  return { ...bars, coin: studyCoin(settings, inputs), columns };
}
