import type { Controls } from '../core/controls.ts';
import { InputError, stopIfAsked } from '../core/errors.ts';
import { formatTime } from '../core/time.ts';
import type { Dataset } from '../data/dataset.ts';
import { PRICE_FIELDS, priceColumns } from '../data/files/names.ts';
import { type ReadOptions, readDataset } from '../data/files/read.ts';
import { CATALOGUE, VENDORS } from '../data/onchain/catalogue.ts';
import { reachOf } from '../data/onchain/metrics.ts';
import { isFeed, isPostFeed } from '../data/services/feeds.ts';
import { currentIds, datasetId, loadDataset, saveDatasets, storedIds } from '../data/store.ts';
import { type DatasetSummary, summarise } from '../data/summary.ts';
import { storedPostFeeds } from '../sentiment/posts/store.ts';
import { Workspace } from '../workspace/workspace.ts';
import type { WorkspaceOptions } from './options.ts';

export interface FileOptions extends WorkspaceOptions, ReadOptions, Omit<Controls, 'threads'> {}

export interface StoredDataset extends DatasetSummary {
  readonly id: string;
}

/** A file as it was understood. Times are milliseconds since 1970 UTC, and a missing value is NaN. */
export interface ShownDataset extends StoredDataset {
  readonly times: Float64Array;
  readonly knownAt?: Float64Array;
  /** Open, high, low, close and volume under those names, where present, and then the rest. */
  readonly values: ReadonlyMap<string, Float64Array>;
}

export interface CatalogueEntry {
  readonly name: string;
  readonly meaning: string;
  /** Those that give it, directly or through a formula. */
  readonly services: readonly string[];
  /** Why it stays out of a study that does not name it. */
  readonly withheld: string | null;
}

export function stored(dataset: Dataset, now = Date.now()): StoredDataset {
  // A file may well be old, but a feed should be current.
  const until = dataset.fetched && { time: now, before: 'well before today' };
  return { id: datasetId(dataset), ...summarise(dataset, { until }) };
}

/** The feeds of posts, each post as a row. */
export async function storedPosts(workspace: Workspace): Promise<StoredDataset[]> {
  const gaps = { missing: 0, stretches: 0, longest: [], weekdaysOnly: false };
  return (await storedPostFeeds(workspace)).map(({ name, posts, from, to }) => {
    const [first, last] = [from, to].map((time) => (time === null ? '' : formatTime(time)));
    return {
      id: '',
      name,
      source: 'posts',
      period: '',
      from: first,
      to: last,
      rows: posts,
      revisions: 0,
      columns: [],
      gaps,
      findings: [],
    };
  });
}

/** The on-chain catalogue. */
export function dataMetrics(): CatalogueEntry[] {
  const reaches = VENDORS.map((vendor) => ({ vendor, names: reachOf(vendor) }));
  return Object.entries(CATALOGUE).map(([name, { meaning, withheld = null }]) => {
    const services = reaches.filter(({ names }) => names.includes(name)).map(({ vendor }) => vendor);
    return { name, meaning, services, withheld };
  });
}

/** Adds files to the store. If one cannot be read, none is added. */
export async function dataImport({
  dir,
  files,
  ...options
}: FileOptions & { files: readonly string[] }): Promise<StoredDataset[]> {
  const workspace = await Workspace.open(dir);
  const datasets: Dataset[] = [];
  for (const file of files) datasets.push(await readDataset(file, options));
  stopIfAsked(options.signal);
  await workspace.write(() => saveDatasets(workspace, datasets));
  return datasets.map((dataset) => stored(dataset));
}

/** Every version of every file in the store, and the newest copy of each feed, by name. */
export async function dataList({ dir }: WorkspaceOptions = {}): Promise<StoredDataset[]> {
  const workspace = await Workspace.open(dir);
  const datasets = await storedPosts(workspace);
  for (const id of await currentIds(workspace)) datasets.push(stored(await loadDataset(workspace, id)));
  return datasets.sort((a, b) => (a.name + a.to < b.name + b.to ? -1 : 1));
}

/** Reads a file, or the dataset in the store with that id or that feed's name. */
export async function dataShow({ dir, file, ...options }: FileOptions & { file: string }): Promise<ShownDataset> {
  const workspace = await Workspace.open(dir);
  const dataset = await datasetNamed(workspace, file, options);
  const prices = priceColumns([...dataset.columns.keys()]);
  const fields = prices.close === undefined ? [] : PRICE_FIELDS.filter((field) => field in prices);
  const values = new Map<string, Float64Array>(
    fields.map((field) => [field, dataset.columns.get(prices[field] as string) as Float64Array]),
  );
  for (const [name, column] of dataset.columns) {
    if (!fields.some((field) => prices[field] === name)) values.set(name, column);
  }
  return { ...stored(dataset), times: dataset.times, knownAt: dataset.knownAt, values };
}

async function datasetNamed(workspace: Workspace, name: string, options: ReadOptions): Promise<Dataset> {
  if ((await storedIds(workspace)).includes(name)) return loadDataset(workspace, name);
  if (isPostFeed(name))
    throw new InputError(`${name} holds posts. To see them, use \`nopeek sentiment score ${name} --out posts.csv\`.`);
  if (!isFeed(name)) return readDataset(name, options);
  const { fetchFeeds } = await import('../data/services/fetch.ts');
  const [{ dataset }] = await fetchFeeds(workspace, [name], [], { ask: 'never' });
  return dataset as Dataset;
}
