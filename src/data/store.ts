// The store keeps each version of each file under the hash of its content, so that a study can be revealed on the
// very data that it was run on, whatever has happened to the files since.

import { existsSync } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf, damaged, messageOf } from '../core/errors.ts';
import { idOf } from '../core/hash.ts';
import { writeWhole } from '../workspace/atomic.ts';
import { readTable, writeTable } from '../workspace/parquet.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Dataset, Observations } from './dataset.ts';

// The prefix keeps a user's column from clashing with `time` or `known_at`.
const VALUE = 'value.';
/** Lists the datasets that are being added. They do not count until it is gone, so all appear at once or none does. */
const PENDING = 'pending';

type Description = Omit<Dataset, keyof Observations>;

const ids = new WeakMap<Dataset, string>();

export function datasetId(dataset: Dataset): string {
  const id = ids.get(dataset) ?? idOf({ ...dataset, columns: [...dataset.columns] });
  ids.set(dataset, id);
  return id;
}

/** Adds all the datasets or none. One that is already there changes nothing. It needs the lock on files. */
export async function saveDatasets(workspace: Workspace, datasets: readonly Dataset[]): Promise<void> {
  await dropUnfinished(workspace);
  const isWhole = (id: string): boolean => filesOf(workspace, id).every(existsSync);
  const fresh = new Map(
    datasets.map((dataset) => [datasetId(dataset), dataset] as const).filter(([id]) => !isWhole(id)),
  );
  if (fresh.size === 0) return;
  try {
    await writeWhole(join(workspace.store, PENDING), [...fresh.keys()].join('\n'));
    for (const [id, { times, knownAt, columns, ...description }] of fresh) {
      const [json, parquet] = filesOf(workspace, id);
      const table = new Map([['time', times]]);
      if (knownAt) table.set('known_at', knownAt);
      for (const [name, values] of columns) table.set(VALUE + name, values);
      await writeTable(parquet, table);
      await writeWhole(json, `${JSON.stringify(description)}\n`);
    }
    await rm(join(workspace.store, PENDING));
  } finally {
    await dropUnfinished(workspace);
  }
}

/** Saves feeds. Each holds all of its older copy, which therefore goes unless a study was run on it. */
export async function saveFetched(workspace: Workspace, datasets: readonly Dataset[]): Promise<void> {
  const before = await descriptions(workspace);
  const fresh = datasets.filter((dataset) => !before.has(datasetId(dataset)));
  if (fresh.length === 0) return;
  await workspace.write(async () => {
    await saveDatasets(workspace, fresh);
    const ledger = existsSync(workspace.ledger) ? await readFile(workspace.ledger) : Buffer.alloc(0);
    for (const [id, { name, fetched }] of before) {
      if (fetched && fresh.some((dataset) => dataset.name === name) && !ledger.includes(id))
        await remove(workspace, id);
    }
  });
}

export async function loadDataset(workspace: Workspace, id: string): Promise<Dataset> {
  const [json, parquet] = filesOf(workspace, id);
  const description = await describe(json);
  const table = await readTable(parquet);
  const values = [...table].filter(([name]) => name.startsWith(VALUE));
  const columns = new Map(values.map(([name, column]) => [name.slice(VALUE.length), column]));
  const dataset = { ...description, times: table.get('time') as Float64Array, knownAt: table.get('known_at'), columns };
  if (datasetId(dataset) !== id) throw damaged(parquet, 'its content has changed');
  return dataset;
}

/** The ids of every version of every file, and of each feed's newest copy. */
export async function currentIds(workspace: Workspace): Promise<string[]> {
  const all = await descriptions(workspace);
  return [...[...all].flatMap(([id, { fetched }]) => (fetched ? [] : id)), ...newestCopies(all).values()];
}

export async function storedFeeds(workspace: Workspace): Promise<string[]> {
  return [...newestCopies(await descriptions(workspace)).keys()].sort();
}

export async function latestOf(workspace: Workspace, feed: string): Promise<Dataset | undefined> {
  const id = newestCopies(await descriptions(workspace)).get(feed);
  return id === undefined ? undefined : loadDataset(workspace, id);
}

/** For each feed's name, the id of its newest copy. */
function newestCopies(all: ReadonlyMap<string, Description>): Map<string, string> {
  const copies = [...all].flatMap(([id, { name, fetched }]) => (fetched ? { id, name, at: fetched.at } : []));
  return new Map(copies.sort((a, b) => a.at - b.at).map(({ name, id }) => [name, id]));
}

export async function storedIds(workspace: Workspace): Promise<string[]> {
  const pending = await pendingIds(workspace);
  const listed = (await namesIn(workspace)).flatMap((file) => /^([0-9a-f]+)\.json$/.exec(file)?.[1] ?? []);
  return listed.filter((id) => !pending.includes(id));
}

async function descriptions(workspace: Workspace): Promise<Map<string, Description>> {
  const all = new Map<string, Description>();
  for (const id of await storedIds(workspace)) all.set(id, await describe(filesOf(workspace, id)[0]));
  return all;
}

function describe(json: string): Promise<Description> {
  return readFile(json, 'utf8')
    .then(JSON.parse)
    .catch((error) => Promise.reject(damaged(json, messageOf(error))));
}

/** The description comes first, since it is what lists a dataset. */
function filesOf({ store }: Workspace, id: string): string[] {
  return ['json', 'parquet'].map((ending) => join(store, `${id}.${ending}`));
}

async function namesIn({ store }: Workspace): Promise<string[]> {
  return existsSync(store) ? readdir(store) : [];
}

async function pendingIds({ store }: Workspace): Promise<string[]> {
  const text = await readFile(join(store, PENDING), 'utf8').catch((error) =>
    codeOf(error) === 'ENOENT' ? '' : Promise.reject(error),
  );
  return text.match(/^[0-9a-f]+$/gm) ?? [];
}

async function remove(workspace: Workspace, id: string): Promise<void> {
  for (const file of filesOf(workspace, id)) await rm(file, { force: true });
}

/** Clears what a failed or killed write left. */
async function dropUnfinished(workspace: Workspace): Promise<void> {
  for (const id of await pendingIds(workspace)) await remove(workspace, id);
  await rm(join(workspace.store, PENDING), { force: true });
}
