import { randomUUID } from 'node:crypto';
import { mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

/** A reader finds the old file or the whole new one, whenever the process dies. */
export async function writeWhole(path: string, data: Parameters<typeof writeFile>[1]): Promise<void> {
  const draft = `${path}.${randomUUID()}.tmp`;
  await mkdir(dirname(path), { recursive: true });
  try {
    await writeFile(draft, data, { flush: true });
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

/** Deletes what killed writers left in a folder, which may not exist. */
export async function dropDrafts(folder: string, recursive: boolean): Promise<void> {
  for (const name of await readdir(folder, { recursive }).catch(() => []))
    if (/\.[0-9a-f-]{36}\.tmp$/.test(name)) await rm(join(folder, name), { force: true });
}
