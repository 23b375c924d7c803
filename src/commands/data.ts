import type { Dataset } from '../data/dataset.ts';
import { PRICE_FIELDS, priceColumns } from '../data/files/names.ts';
import { type ReadOptions, readDataset } from '../data/files/read.ts';
import { datasetId, loadDataset, saveDataset, storedIds } from '../data/store.ts';
import { type DatasetSummary, summarise } from '../data/summary.ts';
import { Workspace } from '../workspace/workspace.ts';
import type { WorkspaceOptions } from './options.ts';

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

const stored = (dataset: Dataset): StoredDataset => ({ id: datasetId(dataset), ...summarise(dataset) });

/** Adds files to the store. If one cannot be read, none is added. */
export async function dataImport({
  dir,
  files,
  ...options
}: WorkspaceOptions & ReadOptions & { files: readonly string[] }): Promise<StoredDataset[]> {
  const workspace = await Workspace.open(dir);
  const datasets: Dataset[] = [];
  for (const file of files) datasets.push(await readDataset(file, options));
  await workspace.write(async () => {
    for (const dataset of datasets) await saveDataset(workspace, dataset);
  });
  return datasets.map(stored);
}

/** Every version of every file in the store, by name. */
export async function dataList({ dir }: WorkspaceOptions = {}): Promise<StoredDataset[]> {
  const workspace = await Workspace.open(dir);
  const datasets: StoredDataset[] = [];
  for (const id of await storedIds(workspace)) datasets.push(stored(await loadDataset(workspace, id)));
  return datasets.sort((a, b) => (a.name + a.to < b.name + b.to ? -1 : 1));
}

/** Reads a file, or the dataset in the store with that id. */
export async function dataShow({
  dir,
  file,
  ...options
}: WorkspaceOptions & ReadOptions & { file: string }): Promise<ShownDataset> {
  const workspace = await Workspace.open(dir);
  const inStore = (await storedIds(workspace)).includes(file);
  const dataset = await (inStore ? loadDataset(workspace, file) : readDataset(file, options));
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
