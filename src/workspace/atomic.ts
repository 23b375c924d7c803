import { randomUUID } from 'node:crypto';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';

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
