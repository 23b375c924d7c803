import { randomUUID } from 'node:crypto';
import { mkdir, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { hostname, uptime } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, InputError } from '../core/errors.ts';

/** Two that ask at once both step back, and try again after random pauses of up to so many milliseconds. */
const RETRY = { times: 8, pause: 100 };

const held = new Set<string>();

/**
 * Takes a folder for writing, and returns the function that gives it back. Each taker leaves a claim and then looks
 * for others, so two can never both win. If the last holder died, `tidy` runs before its claim is cleared.
 */
export async function lock(dir: string, tidy?: () => Promise<void>): Promise<() => Promise<void>> {
  const folder = join(dir, 'locks');
  const mine = [process.pid, randomUUID(), encodeURIComponent(hostname())].join('+');
  const release = async (): Promise<void> => {
    await rm(join(folder, mine), { force: true });
    held.delete(mine);
  };
  await mkdir(folder, { recursive: true });
  for (let tries = 1; ; tries++) {
    held.add(mine);
    await writeFile(join(folder, mine), '');
    const others = (await readdir(folder)).filter((claim) => claim !== mine && claim.split('+').length === 3);
    const living = await Promise.all(others.map((claim) => isAlive(folder, claim)));
    if (!living.includes(true)) {
      if (others.length > 0) await tidy?.();
      for (const claim of others) await rm(join(folder, claim), { force: true });
      return release;
    }
    await release();
    if (tries === RETRY.times) {
      const [pid, , host] = others[living.indexOf(true)].split('+');
      throw new InputError(
        `The workspace ${dir} is in use by process ${pid} on ${host}. Wait for it to end, or choose another ` +
          `workspace with --dir. If that process is gone, delete ${folder}.`,
      );
    }
    await sleep(RETRY.pause * Math.random());
  }
}

async function isAlive(folder: string, claim: string): Promise<boolean> {
  const [pid, , host] = claim.split('+');
  if (host !== encodeURIComponent(hostname())) return true;
  if (Number(pid) === process.pid) return held.has(claim);
  try {
    // After a power cut, another process may have its number.
    const { mtimeMs } = await stat(join(folder, claim));
    return mtimeMs > Date.now() - 1000 * uptime() && process.kill(Number(pid), 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
