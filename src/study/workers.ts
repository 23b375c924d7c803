import { isNew } from '../core/arrays.ts';
import type { Controls } from '../core/controls.ts';
import type { Evaluation } from './evaluate.ts';
import type fitting from './fitting.ts';
import type { FittingSetup, Ground } from './fitting.ts';
import { type Pool, withPool } from './pool.ts';
import { PREPARATIONS, type Trial } from './trial.ts';

export interface Workers extends Pool<typeof fitting> {
  evaluate(trials: readonly Trial[], seed: number, ground?: Ground): Promise<Evaluation[] | undefined>;
}

/** Lends `use` threads that fit trials. `jobs` is the most that can use a thread at once. Another `module` may serve them. */
export function withWorkers<Result>(
  { panel, folds, device, features, models }: FittingSetup,
  jobs: number,
  controls: Controls,
  use: (workers: Workers) => Promise<Result>,
  { module, ...more }: { readonly module: string; readonly [key: string]: unknown } = { module: 'study/fitting' },
): Promise<Result> {
  // Threads would only queue for the one GPU.
  const work = {
    module,
    setup: { ...more, panel, folds, device, features, models },
    jobs: device === 'cpu' ? jobs : 1,
  };
  return withPool<typeof fitting, Result>(work, controls, (pool) => {
    const begun = new Set<string>();
    const evaluate: Workers['evaluate'] = (trials, seed, ground) => {
      const shared = !ground && pool.threads > 1 && trials.length > 0 && sharedWork(trials[0]);
      // Otherwise each thread would prepare every fold for itself. A failure shows again when the trial is fitted.
      if (shared && isNew(begun, shared))
        for (const fold of folds) pool.run('prepare', { trial: trials[0], fold }).catch(() => {});
      return pool.run('evaluate', { trials, seed, ground }).catch((error) => ended(trials, error));
    };
    return use({ ...pool, evaluate });
  });
}

/** Names the rows on which a trial takes a step whose results threads tell each other, if it takes one. */
function sharedWork({ target, features, prepare }: Trial): string | false {
  const step = prepare.findIndex(({ name, params }) => PREPARATIONS[name].isShared?.(params));
  return step >= 0 && JSON.stringify([target, features, prepare.slice(0, step)]);
}

/** A user's module can end its thread, with `process.exit`. That fails its trial, as an error would. */
function ended(trials: readonly Trial[], error: Error): Evaluation[] {
  if (trials.length === 0 || !error.message.startsWith('worker exited')) throw error;
  return trials.map(({ model }) => ({ error: `${model.name}, or one of its features, ended its thread.` }));
}
