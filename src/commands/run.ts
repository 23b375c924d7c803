import { labelled } from '../core/controls.ts';
import { InputError } from '../core/errors.ts';
import { badOption, wholeNumber } from '../core/options.ts';
import { parseDuration } from '../core/time.ts';
import type { StudyResult } from '../study/assessment.ts';
import type { Cluster } from '../study/cluster/cluster.ts';
import { readCoins, registerGroup } from '../study/coins.ts';
import { type Begun, begin, complete } from '../study/conduct.ts';
import { History } from '../study/history.ts';
import { checkUnspent, openHoldout } from '../study/holdout.ts';
import type { Prepared } from '../study/inputs.ts';
import { runControls } from '../study/probes/controls.ts';
import type { SearchControls } from '../study/search/search.ts';
import type { Settings } from '../study/settings.ts';
import { Workspace } from '../workspace/workspace.ts';
import { fetchingOf, type StudyOptions, settingsOf } from './options.ts';
import { type Published, publish } from './publish.ts';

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
  const settings = await settingsOf(name, keys, () => History.read(workspace));
  const cluster = await clusterOf(redis, wait);
  try {
    const coins = await readCoins(settings, workspace, fetchingOf(options));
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

/** All of `run` that follows the reading. `settings` are those that name all the coins. */
export function conduct(
  settings: Settings,
  coins: readonly Prepared[],
  workspace: Workspace,
  { reveal, again = false, rounds = 0 }: Pick<RunOptions, 'reveal' | 'again' | 'rounds'>,
  controls: SearchControls,
): Promise<Published> {
  return workspace.write(async () => {
    const history = await History.read(workspace);
    const studies: Begun[] = [];
    for (const own of coins) studies.push(await begin(own.settings, own.inputs, history, controls));
    const records = studies.map(({ context }) => context.record);
    const group = coins.length > 1 ? await registerGroup(settings, records, history) : undefined;
    for (const { context, inputs } of studies) {
      const own = group ? labelled(context.record.entry.coin, controls) : controls;
      await complete(context, inputs, own);
      await runControls(context, rounds, own);
    }
    if (reveal && !again) checkUnspent(records, history);
    // A result on record is shown again, so its predictions are remade if they are gone.
    for (const { context } of studies)
      if (reveal || context.record.openings.at(-1)?.result)
        await openHoldout(context, Boolean(reveal) && again, controls);
    return publish(studies, group?.id, controls);
  }, 'fitting');
}
