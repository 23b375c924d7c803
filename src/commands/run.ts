import { InputError } from '../core/errors.ts';
import { badOption, wholeNumber } from '../core/options.ts';
import { parseDuration } from '../core/time.ts';
import type { StudyResult } from '../study/assessment.ts';
import type { Cluster } from '../study/cluster/cluster.ts';
import { readCoins } from '../study/coins.ts';
import { History } from '../study/history.ts';
import { checkShortInputs } from '../study/shared-dates.ts';
import { Workspace } from '../workspace/workspace.ts';
import { conduct } from './conduct.ts';
import { fetchingOf, type StudyOptions, settingsOf } from './options.ts';

export interface RunOptions extends StudyOptions {
  /** Opens the holdout after the search. By default it stays sealed. */
  readonly reveal?: boolean;
  /** Searches again on the same data with its link to the outcome broken, and then with an edge planted. */
  readonly controls?: boolean;
  /** How many times to do each of those. Default 3. */
  readonly rounds?: number;
  /** The URL of a Redis or Valkey server, whose workers then fit the trials. */
  readonly redis?: string;
  /** How long to wait for a worker, or for Redis to come back. Default `30s`. */
  readonly wait?: string;
}

/** Searches, judges the trials on the validation dates, and writes the report. An interrupted search goes on. */
export async function run(options: RunOptions = {}): Promise<StudyResult> {
  const { dir, study: name, reveal, again, offline, network, signal, onProgress, ...rest } = options;
  const { controls: controlled, rounds: asked, redis, wait, ...keys } = rest;
  const rounds = controlled || asked !== undefined ? wholeNumber('rounds', asked ?? 3, 1, 1000) : 0;
  const workspace = await Workspace.open(dir);
  const history = await History.read(workspace);
  const settings = await settingsOf(name, keys, history);
  const cluster = await clusterOf(redis, wait);
  try {
    const coins = await readCoins(settings, history, fetchingOf(options));
    for (const coin of coins) checkShortInputs(coin, history);
    const controls = { threads: settings.threads, cluster, signal, onProgress };
    const { result } = await conduct(settings, coins, workspace, { reveal, again, rounds }, controls);
    return { ...result, findings: [...result.findings, ...(cluster?.findings() ?? [])] };
  } finally {
    cluster?.close();
  }
}

async function clusterOf(url: string | undefined, wait: string | undefined): Promise<Cluster | undefined> {
  if (url === undefined && wait === undefined) return undefined;
  if (url === undefined)
    throw new InputError('--wait is for workers on other machines. Add --redis URL, or leave it out.');
  const patience = parseDuration(String(wait ?? '30s'));
  if (!(patience > 0)) throw badOption('wait', wait, 'a duration such as 30s or 10m');
  return (await import('../study/cluster/cluster.ts')).openCluster(url, patience);
}
