// From the files that a study names to its panel.
import { indexFrom } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';
import { some } from '../core/format.ts';
import { DAY, formatTime, parseDuration } from '../core/time.ts';
import type { Bars } from '../core/types.ts';
import { barsOf, joinBars, resample, sliceBars } from '../data/bars.ts';
import { coinOf, tickerOf, UNNAMED } from '../data/coin.ts';
import type { Dataset } from '../data/dataset.ts';
import { parseStamp, type Stamp } from '../data/files/dates.ts';
import { readDataset } from '../data/files/read.ts';
import { instantOf } from '../data/files/times.ts';
import { columnsAsOf, type Panel, type Use } from '../data/panel.ts';
import { loadDataset, saveDataset } from '../data/store.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { DataIds } from './entries.ts';
import type { Settings } from './settings.ts';

export interface Inputs {
  readonly prices: readonly Dataset[];
  readonly with: readonly Dataset[];
}

export async function readInputs(settings: Settings): Promise<Inputs> {
  const { dates, decimal } = settings;
  const inputs = { prices: [] as Dataset[], with: [] as Dataset[] };
  for (const file of settings.prices) inputs.prices.push(await readDataset(file, { dates, decimal }));
  for (const entry of settings.with) inputs.with.push(await readDataset(entry.file, { dates, decimal, ...entry }));
  const obeyed = settings.with.find(({ lag }, i) => lag !== undefined && inputs.with[i].knownAt);
  if (obeyed)
    throw new InputError(`${obeyed.file} says itself when each row became known. Remove its "lag", or that column.`);
  return inputs;
}

export async function storeInputs(workspace: Workspace, inputs: Inputs): Promise<DataIds> {
  const save = (datasets: readonly Dataset[]) =>
    Promise.all(datasets.map((dataset) => saveDataset(workspace, dataset)));
  return { prices: await save(inputs.prices), with: await save(inputs.with) };
}

export async function loadInputs(workspace: Workspace, ids: DataIds): Promise<Inputs> {
  const load = (list: readonly string[]) => Promise.all(list.map((id) => loadDataset(workspace, id)));
  return { prices: await load(ids.prices), with: await load(ids.with) };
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

export function useOf(settings: Settings, position: number): Use {
  const { lag = settings.lag, columns } = settings.with[position];
  return { lag: lag === undefined ? undefined : parseDuration(lag), columns };
}

export function panelOf(settings: Settings, inputs: Inputs, bars: Bars): Panel {
  const columns = inputs.with.flatMap((dataset, i) => columnsAsOf(bars, dataset, useOf(settings, i)));
  return { ...bars, coin: studyCoin(settings, inputs), columns };
}
