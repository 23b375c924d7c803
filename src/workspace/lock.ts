import { randomUUID } from 'node:crypto';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { codeOf, InputError } from '../core/errors.ts';

const held = new Set<string>();

/**
 * Takes the workspace for writing, and returns the function that gives it back. Each taker leaves a claim and then
 * looks for others, so two can never both win; a claim whose process has died is cleared at once.
 */
export async function lock(dir: string): Promise<() => Promise<void>> {
  const folder = join(dir, 'locks');
  const mine = [process.pid, randomUUID(), encodeURIComponent(hostname())].join('+');
  const release = async (): Promise<void> => {
    await rm(join(folder, mine), { force: true });
    held.delete(mine);
  };
  await mkdir(folder, { recursive: true });
  held.add(mine);
  await writeFile(join(folder, mine), '');
  for (const claim of await readdir(folder)) {
    const [pid, , host] = claim.split('+');
    if (claim === mine || host === undefined) continue;
    if (host !== encodeURIComponent(hostname()) || isRunning(Number(pid), claim)) {
      await release();
      throw new InputError(
        `The workspace ${dir} is in use by process ${pid} on ${host}. Wait for it to end, or choose another ` +
          `workspace with --dir. If that process is gone, delete ${folder}.`,
      );
    }
    await rm(join(folder, claim), { force: true });
  }
  return release;
}

function isRunning(pid: number, claim: string): boolean {
  if (pid === process.pid) return held.has(claim);
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
