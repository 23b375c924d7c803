import { randomUUID } from 'node:crypto';
import { mkdir, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { hostname, uptime } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Busy, codeOf } from '../core/errors.ts';
import { dropDrafts } from './atomic.ts';

/** What a lock guards, and how many milliseconds to wait for it. Fitting and fetching posts can take hours. */
const PATIENCE = { fitting: 400, posts: 400, files: 120_000, ledger: 120_000 };
export type Guarded = keyof typeof PATIENCE;

/** Two that ask at once both step back, and try again after random pauses of up to so many milliseconds. */
const PAUSE = 100;

interface Claim {
  readonly name: string;
  readonly pid: number;
  /** Without one it guards everything, as an earlier release expects. */
  readonly guarded?: string;
  readonly host: string;
}

const held = new Set<string>();

/** Does `work` as the only one in a folder with that lock. Each taker leaves a claim and then looks for others. */
export async function withLock<Result>(dir: string, guarded: Guarded, work: () => Promise<Result>): Promise<Result> {
  const folder = join(dir, 'locks');
  const mine = [process.pid, `${guarded}.${randomUUID()}`, encodeURIComponent(hostname())].join('+');
  await mkdir(folder, { recursive: true });
  for (const end = performance.now() + PATIENCE[guarded]; ; await sleep(PAUSE * Math.random())) {
    try {
      held.add(mine);
      await writeFile(join(folder, mine), '');
      const rival = (await livingClaims(dir, folder)).find(
        (claim) => claim.name !== mine && (claim.guarded ?? guarded) === guarded,
      );
      if (!rival) return await work();
      if (performance.now() > end) {
        throw new Busy(
          `The workspace ${dir} is in use by process ${rival.pid} on ${rival.host}. Wait for it to end, or choose ` +
            `another workspace with --dir. If that process is gone, delete ${folder}.`,
        );
      }
    } finally {
      await rm(join(folder, mine), { force: true });
      held.delete(mine);
    }
  }
}

/** Clears the claims of processes that died, after the drafts that they left. */
async function livingClaims(dir: string, folder: string): Promise<Claim[]> {
  const living: Claim[] = [];
  for (const name of await readdir(folder)) {
    const [, pid, guarded, host] = /^(\d+)\+(?:(\w+)\.)?[^+]+\+([^+]+)$/.exec(name) ?? [];
    if (pid === undefined) continue;
    const claim = { name, pid: Number(pid), guarded, host };
    const life = await lifeOf(claim, folder);
    if (life === 'alive') living.push(claim);
    if (life !== 'dead') continue;
    await dropDrafts(dir, claim.pid);
    await rm(join(folder, name), { force: true });
  }
  return living;
}

/** A claim that has just been released may be of a process that lives on, whose drafts must stay. */
async function lifeOf({ name, pid, host }: Claim, folder: string): Promise<'alive' | 'dead' | 'released'> {
  if (host !== encodeURIComponent(hostname()) || held.has(name)) return 'alive';
  try {
    // After a power cut, another process may have its number.
    const { mtimeMs } = await stat(join(folder, name));
    return pid !== process.pid && mtimeMs > Date.now() - 1000 * uptime() && process.kill(pid, 0) ? 'alive' : 'dead';
  } catch (error) {
    return codeOf(error) === 'ENOENT' ? 'released' : codeOf(error) === 'EPERM' ? 'alive' : 'dead';
  }
}
