import { rm } from 'node:fs/promises';
import { groupBy } from '../../core/arrays.ts';
import type { Controls } from '../../core/controls.ts';
import { parseDuration } from '../../core/time.ts';
import { rowsKey } from '../evaluate.ts';
import type { Parts } from '../parts.ts';
import { costOf } from '../record.ts';
import { type Point, type Trial, trialId, trialOf } from '../trial.ts';
import type { Workers } from '../workers.ts';
import { Journal } from './journal.ts';
import { SEARCH_METHODS } from './methods.ts';
import { type Context, recordTrials } from './recording.ts';

// Sizes follow from the study alone, never from the threads. Large ones give networks more partners to train with.
const GENERATION = { adaptive: 10, small: 32, large: 256 };
const LARGE_SEARCH = 500;
const LONGEST_TIMER = 2 ** 31 - 1;

interface Generation {
  readonly file: string;
  readonly points: readonly Point[];
  /** Resolves once no trial of it is running. Absent if it is in the ledger already. */
  readonly finished?: Promise<Journal>;
}

/** Proposes, evaluates and records generations until the plan or the time budget is used up. */
export async function searchPoints(context: Context, workers: Workers, { onProgress }: Controls): Promise<void> {
  const { study, record, history } = context;
  const { settings, plan, parts } = study;
  const searcher = SEARCH_METHODS[settings.search](plan.spaces, settings.seed);
  const size = searcher.tell ? GENERATION.adaptive : plan.points > LARGE_SEARCH ? GENERATION.large : GENERATION.small;
  // Later generations start early, so that no thread waits for another's slow trial. What a searcher has been told
  // must not depend on the threads.
  const underWay = (): number => (searcher.tell ? 2 : 2 + Math.floor((16 * workers.threads) / size));

  const budget = settings.budget === undefined ? undefined : Math.min(LONGEST_TIMER, parseDuration(settings.budget));
  const deadline = budget === undefined ? undefined : Date.now() + budget;
  let done = record.trials.length;
  let over = false;
  const advance = (trials: number): void => {
    done += trials;
    onProgress?.({ task: 'Searching', done, total: plan.points, deadline });
    // A budget too small for one trial still gets one.
    if (over || deadline === undefined || Date.now() < deadline || done === 0) return;
    over = true;
    workers.callOff();
  };

  const evaluate = async (file: string, points: readonly Point[]): Promise<Journal> => {
    const journal = new Journal(history.workspace.journal(study.id, file));
    const trials = points
      .map((point) => trialOf(settings, point))
      .filter((trial) => !journal.results.has(trialId(trial)));
    // Networks go first, so that the threads end together on quick trials. A budget cuts off a fair sample instead.
    const quick = ([{ model }]: Trial[]): number => Number(deadline === undefined && !parts.models[model.name].pack);
    const tasks = packs(trials, parts)
      .sort((a, b) => quick(a) - quick(b))
      .map(async (pack) => {
        const results = (await workers.evaluate(pack, settings.seed)) ?? [];
        for (const [i, result] of results.entries()) journal.add(trialId(pack[i]), result);
        advance(results.length);
      });
    advance(points.length - trials.length);
    await Promise.all(tasks);
    return journal;
  };

  const settle = async ({ file, points, finished }: Generation): Promise<void> => {
    if (finished) {
      const journal = await finished;
      const results = points.flatMap((point) => {
        const result = journal.results.get(trialId(trialOf(settings, point)));
        return result ? [[point, result] as const] : [];
      });
      if (results.length > 0) await recordTrials(context, file, results);
    }
    // Also where a kill came between the ledger and this.
    await rm(history.workspace.journal(study.id, file), { force: true });
    for (const trial of searcher.tell ? (record.generations.get(file) ?? []) : [])
      searcher.tell?.(trial, costOf(settings, trial));
  };

  const timer = budget === undefined ? undefined : setTimeout(() => advance(0), budget + 1);
  try {
    const queue: Generation[] = [];
    for (let proposed = 0; proposed < plan.points && !over; proposed += size) {
      const file = `trials-${proposed / size + 1}`;
      const points = Array.from({ length: Math.min(size, plan.points - proposed) }, () => searcher.next());
      const finished = record.generations.has(file) ? undefined : evaluate(file, points);
      // Its failure is raised when its turn comes.
      finished?.catch(() => {});
      queue.push({ file, points, finished });
      while (queue.length >= underWay()) await settle(queue.shift() as Generation);
    }
    for (const generation of queue) await settle(generation);
  } finally {
    clearTimeout(timer);
  }
}

/** Trials that share work go to a thread together. */
export function packs(trials: readonly Trial[], { models }: Parts): Trial[][] {
  const key = (trial: Trial): string => `${rowsKey(trial)} ${models[trial.model.name].pack?.key(trial.model.params)}`;
  return groupBy(trials, key).flatMap((group) => {
    const { name, params } = group[0].model;
    const size = group.length > 1 ? (models[name].pack?.size(params) ?? 1) : 1;
    return Array.from({ length: Math.ceil(group.length / size) }, (_, i) => group.slice(i * size, (i + 1) * size));
  });
}
