import type { Controls } from '../core/controls.ts';
import type { Evaluation } from './evaluate.ts';
import type fitting from './fitting.ts';
import type { FittingSetup, Ground } from './fitting.ts';
import { type Pool, withPool } from './pool.ts';
import type { Trial } from './trial.ts';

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
  return withPool<typeof fitting, Result>(work, controls, (pool) =>
    use({
      ...pool,
      evaluate: (trials, seed, ground) =>
        pool.run('evaluate', { trials, seed, ground }).catch((error) => ended(trials, error)),
    }),
  );
}

/** A user's module can end its thread, with `process.exit`. That fails its trial, as an error would. */
function ended(trials: readonly Trial[], error: Error): Evaluation[] {
  if (trials.length === 0 || !error.message.startsWith('worker exited')) throw error;
  return trials.map(({ model }) => ({ error: `${model.name}, or one of its features, ended its thread.` }));
}
