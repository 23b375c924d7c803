import { randomUUID } from 'node:crypto';
import { mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

/** A reader finds the old file or the whole new one, whenever the process dies. */
export async function writeWhole(path: string, data: Parameters<typeof writeFile>[1]): Promise<void> {
  const draft = `${path}.${randomUUID()}.${process.pid}.tmp`;
  await mkdir(dirname(path), { recursive: true });
  try {
    await writeFile(draft, data, { flush: true });
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

/** Deletes what a killed process left anywhere in a folder. */
export async function dropDrafts(folder: string, pid: number): Promise<void> {
  const draft = new RegExp(`\\.[0-9a-f-]{36}\\.${pid}\\.tmp$`);
  for (const name of await readdir(folder, { recursive: true }))
    if (draft.test(name)) await rm(join(folder, name), { force: true });
}
