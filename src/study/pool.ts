import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { Piscina } from 'piscina';
import type { Controls } from '../core/controls.ts';
import { InputError, Interrupted } from '../core/errors.ts';
import type { Evaluation } from './evaluate.ts';
import type { Trial } from './trial.ts';
import type { Task, WorkerSetup } from './worker.ts';

// Threads run compiled code, also when this file is loaded from its source.
const WORKER = new URL('../../dist/study/worker.js', import.meta.url).href;

export interface Workers {
  readonly threads: number;
  /** Tasks start in the order that they are given. One that is called off gives no results. */
  evaluate(trials: readonly Trial[], seed: number): Promise<Evaluation[] | undefined>;
  /** Calls off every task given so far. Later ones run as usual. */
  callOff(): void;
}

/** Lends `use` worker threads, and winds them down afterwards. `tasks` is the most that can use a thread at once. */
export async function withWorkers<Result>(
  { panel, folds, device, features, models }: Omit<WorkerSetup, 'stop'>,
  tasks: number,
  { signal, ...controls }: Controls,
  use: (workers: Workers) => Promise<Result>,
): Promise<Result> {
  if (signal?.aborted) throw new Interrupted();
  // Threads would only queue for the one GPU.
  const threads = device === 'cpu' ? Math.min(controls.threads ?? availableParallelism(), tasks) : 1;
  const stop = new Int32Array(new SharedArrayBuffer(4));
  let round = 1;
  const callOff = (): void => void Atomics.store(stop, 0, round++);
  const pool = new Piscina<Task, Evaluation[]>({
    filename: WORKER,
    minThreads: threads,
    maxThreads: threads,
    workerData: { panel, folds, device, features, models, stop } satisfies WorkerSetup,
    execArgv: [],
  });
  // The pool's own queue does not keep its order when every thread is busy.
  const inTurn = pLimit(threads);
  const running = new Set<Promise<unknown>>();

  const perform = async (task: Task): Promise<Evaluation[] | undefined> => {
    const calledOff = (): boolean => {
      if (signal?.aborted) throw new Interrupted();
      return task.round < round;
    };
    if (calledOff()) return undefined;
    return pool.run(task).catch((error: Error) => {
      if (calledOff()) return undefined;
      // An error loses its class between threads, but its stack still starts with its name.
      throw error.stack?.startsWith('InputError') ? new InputError(error.message) : error;
    });
  };
  const evaluate: Workers['evaluate'] = (trials, seed) => {
    const task = inTurn(perform, { trials, seed, round });
    const settled: Promise<unknown> = task.catch(() => {}).finally(() => running.delete(settled));
    running.add(settled);
    return task;
  };

  signal?.addEventListener('abort', callOff);
  try {
    return await use({ threads, evaluate, callOff });
  } finally {
    // Ending a thread that is inside ONNX Runtime aborts the whole process, so each is asked, and waited for.
    callOff();
    await Promise.all(running);
    await pool.destroy();
    signal?.removeEventListener('abort', callOff);
  }
}
