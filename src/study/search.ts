import { availableParallelism } from 'node:os';
import { backtestModel } from '../backtest/strategies.ts';
import { performanceOf } from '../evidence/scores.ts';
import { writeTable } from '../workspace/parquet.ts';
import type { TrialRecord } from './entries.ts';
import { type Evaluation, isFailure } from './evaluate.ts';
import type { History, StudyRecord } from './history.ts';
import { withWorkers } from './pool.ts';
import { randomTrials } from './propose.ts';
import type { Stage } from './stage.ts';
import type { Study } from './study.ts';
import { type Trial, trialId } from './trial.ts';

/** Trials are recorded in generations of this size, whatever the number of threads. */
const GENERATION = 10;

export interface Progress {
  readonly task: string;
  readonly done: number;
  readonly total: number;
}

export interface Controls {
  /** Default: all cores. */
  readonly threads?: number;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

/** Evaluates and records the trials that the ledger does not have yet. */
export async function search(
  study: Study,
  stage: Stage,
  record: StudyRecord,
  history: History,
  controls: Controls,
): Promise<void> {
  const total = record.entry.planned;
  let done = record.trials.length;
  if (done >= total) return;
  const report = (): void => controls.onProgress?.({ task: 'Searching', done, total });
  const threads = Math.min(controls.threads ?? availableParallelism(), total - done);
  const setup = { panel: stage.panel, folds: stage.folds, seed: study.settings.seed };

  report();
  await withWorkers(setup, threads, controls.signal, async (evaluate) => {
    const run = async (trial: Trial): Promise<[Trial, Evaluation]> => {
      const [evaluation] = await evaluate([trial]);
      done++;
      report();
      return [trial, evaluation];
    };
    // Later generations start early, so that no thread waits for another's slow trial, but are recorded in order.
    const started: Promise<[Trial, Evaluation][]>[] = [];
    const recordOldest = async (): Promise<void> =>
      recordGeneration(study, stage, record, history, (await started.shift()) ?? []);
    for (const generation of generations(randomTrials(study.settings), done)) {
      const results = Promise.all(generation.map(run));
      // Its failure is raised when its turn comes.
      results.catch(() => {});
      started.push(results);
      if (started.length > 1 + (4 * threads) / GENERATION) await recordOldest();
    }
    while (started.length > 0) await recordOldest();
  });
}

function* generations(trials: Iterable<Trial>, skip: number): Generator<Trial[]> {
  let generation: Trial[] = [];
  let seen = 0;
  for (const trial of trials) {
    if (seen++ >= skip) generation.push(trial);
    if (generation.length < GENERATION) continue;
    yield generation;
    generation = [];
  }
  if (generation.length > 0) yield generation;
}

async function recordGeneration(
  study: Study,
  stage: Stage,
  record: StudyRecord,
  history: History,
  results: readonly [Trial, Evaluation][],
): Promise<void> {
  const table = new Map([['time', stage.panel.times.subarray(stage.folds[0].start)]]);
  const trials = results.map(([trial, evaluation]): TrialRecord => {
    const id = trialId(trial);
    if (isFailure(evaluation)) return { id, trial, ...evaluation };
    table.set(id, evaluation.values);
    const { loss, skill, accuracy } = performanceOf(stage.card, evaluation.values);
    const { sharpe } = backtestModel(stage.panel, evaluation, { ...study.settings, position: trial.position }).metrics;
    return { id, trial, loss, skill, accuracy, sharpe, features: evaluation.features };
  });
  const file = `trials-${record.generations.length + 1}`;
  await writeTable(history.workspace.predictions(study.id, file), table);
  await history.append({ type: 'trials', study: study.id, file, trials });
}
