// The store keeps each version of each file under the hash of its content, so that a study can be revealed on the
// very data that it was run on, whatever has happened to the files since.
import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../core/errors.ts';
import { idOf } from '../core/hash.ts';
import { writeWhole } from '../workspace/atomic.ts';
import { damaged, readTable, writeTable } from '../workspace/parquet.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Dataset } from './dataset.ts';

// The prefix keeps a user's column from clashing with `time` or `known_at`.
const VALUE = 'value.';

export function datasetId(dataset: Dataset): string {
  return idOf({ ...dataset, columns: [...dataset.columns] });
}

/** Returns the dataset's id. Saving it again changes nothing. */
export async function saveDataset(workspace: Workspace, dataset: Dataset): Promise<string> {
  const id = datasetId(dataset);
  const path = join(workspace.store, id);
  if (existsSync(`${path}.json`) && existsSync(`${path}.parquet`)) return id;
  const { times, knownAt, columns, ...description } = dataset;
  const table = new Map([['time', times]]);
  if (knownAt) table.set('known_at', knownAt);
  for (const [name, values] of columns) table.set(VALUE + name, values);
  await writeTable(`${path}.parquet`, table);
  // Written last, since it is what lists the dataset.
  await writeWhole(`${path}.json`, `${JSON.stringify(description)}\n`);
  return id;
}

export async function loadDataset(workspace: Workspace, id: string): Promise<Dataset> {
  const path = join(workspace.store, id);
  const description = await readFile(`${path}.json`, 'utf8')
    .then(JSON.parse)
    .catch((error) => Promise.reject(damaged(`${path}.json`, messageOf(error))));
  const table = await readTable(`${path}.parquet`);
  const values = [...table].filter(([name]) => name.startsWith(VALUE));
  const columns = new Map(values.map(([name, column]) => [name.slice(VALUE.length), column]));
  const dataset: Dataset = { ...description, times: table.get('time'), knownAt: table.get('known_at'), columns };
  if (datasetId(dataset) !== id) throw damaged(`${path}.parquet`, 'its content has changed');
  return dataset;
}

export async function storedIds(workspace: Workspace): Promise<string[]> {
  const files = existsSync(workspace.store) ? await readdir(workspace.store) : [];
  return files.flatMap((file) => /^([0-9a-f]+)\.json$/.exec(file)?.[1] ?? []);
}
