import type { Controls } from '../../core/controls.ts';
import type { Cluster } from '../cluster/cluster.ts';
import type { TrialScores } from '../entries.ts';
import { isFailure } from '../evaluate.ts';
import type { Stage } from '../stage.ts';
import { missingFiles } from '../stored.ts';
import type { Study } from '../study.ts';
import { trialOf } from '../trial.ts';
import { type Workers, withWorkers } from '../workers.ts';
import { AVERAGES_FILE, recordAverages } from './average.ts';
import { searchPoints } from './generations.ts';
import { type Context, scoresOf, writePredictions } from './recording.ts';

export interface SearchControls extends Controls {
  /** Fits the trials in place of this machine's threads. */
  readonly cluster?: Cluster;
}

export function withSearchWorkers<Result>(
  { study, stage }: Context,
  { cluster, ...controls }: SearchControls,
  use: (workers: Workers) => Promise<Result>,
): Promise<Result> {
  const jobs = Math.max(study.plan.points, study.settings.seeds - 1);
  const setup = { ...study.settings, panel: stage.panel, folds: stage.folds };
  return withWorkers(setup, jobs, controls, (local) => cluster?.lend(setup, local, controls, use) ?? use(local));
}

/** Does whatever part of the search the workspace does not hold yet. */
export async function search(context: Context, workers: Workers, controls: Controls): Promise<void> {
  const { study, record, history } = context;
  for (const file of missingFiles(record, history)) await restore(context, workers, file);
  if (record.finished) return;
  if (!record.generations.has(AVERAGES_FILE)) {
    await searchPoints(context, workers, controls);
    if (study.plan.averages.length > 0) await recordAverages(context);
  }
  await history.append({ type: 'finished', study: study.id, seeds: await otherSeeds(context, workers, controls) });
}

/** Makes a generation's predictions again. Its trials have been counted already. */
async function restore(context: Context, workers: Workers, file: string): Promise<void> {
  if (file === AVERAGES_FILE) return recordAverages(context);
  const { settings } = context.study;
  const columns = (context.record.generations.get(file) ?? []).map(async (trial): Promise<[string, Float64Array][]> => {
    const [result] = isFailure(trial)
      ? []
      : ((await workers.evaluate([trialOf(settings, trial)], settings.seed)) ?? []);
    return result && !isFailure(result) ? [[trial.id, result.values]] : [];
  });
  await writePredictions(context, file, (await Promise.all(columns)).flat());
}

/** The winner's scores when it is refitted with other seeds. They show how much of its lead is its seed's. */
async function otherSeeds(context: Context, workers: Workers, { onProgress }: Controls): Promise<TrialScores[]> {
  const { settings } = context.study;
  const { winner } = context.record;
  if (!winner || winner.members) return [];
  const total = settings.seeds - 1;
  let done = 0;
  const refits = Array.from({ length: total }, async (_, i) => {
    const [result] = (await workers.evaluate([trialOf(settings, winner)], settings.seed + 1 + i)) ?? [];
    onProgress?.({ task: 'Refitting the winner', done: ++done, total });
    return result && !isFailure(result) ? [scoresOf(context, winner, result.values)] : [];
  });
  return (await Promise.all(refits)).flat();
}

/** Refuses a device that does not work, before anything is written to the ledger. */
export async function checkDevice({ settings }: Study, { panel, folds }: Stage, controls: Controls): Promise<void> {
  if (settings.device !== 'cpu')
    await withWorkers({ ...settings, panel, folds }, 1, controls, (workers) => workers.evaluate([], 0));
}
