import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Workspace } from '../workspace/workspace.ts';
import { History } from './history.ts';

/** An empty ledger for a study on made-up data, whose tries count nowhere else. */
export async function withScratchHistory<Result>(work: (history: History) => Promise<Result>): Promise<Result> {
  const dir = await mkdtemp(join(tmpdir(), 'nopeek-'));
  try {
    return await work(await History.read(await Workspace.open(dir)));
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}
