import pLimit from 'p-limit';
import { Piscina } from 'piscina';
import { Interrupted } from '../core/errors.ts';
import type { Evaluation } from './evaluate.ts';
import type { Trial } from './trial.ts';
import type { WorkerSetup } from './worker.ts';

// Threads run compiled code, also when this file is loaded from its source.
const WORKER = new URL('../../dist/study/worker.js', import.meta.url).href;

export type Evaluate = (trials: readonly Trial[]) => Promise<Evaluation[]>;

/** Lends `use` a function that evaluates trials on worker threads, and winds them down afterwards. */
export async function withWorkers<Result>(
  setup: Omit<WorkerSetup, 'stop'>,
  threads: number,
  signal: AbortSignal | undefined,
  use: (evaluate: Evaluate) => Promise<Result>,
): Promise<Result> {
  if (signal?.aborted) throw new Interrupted();
  const stop = new Int32Array(new SharedArrayBuffer(4));
  const askToStop = (): void => void Atomics.store(stop, 0, 1);
  const pool = new Piscina<readonly Trial[], Evaluation[]>({
    filename: WORKER,
    minThreads: threads,
    maxThreads: threads,
    workerData: { ...setup, stop } satisfies WorkerSetup,
    execArgv: [],
  });
  // The pool's own queue does not keep its order when every thread is busy.
  const inTurn = pLimit(threads);
  const running = new Set<Promise<unknown>>();
  signal?.addEventListener('abort', askToStop);
  try {
    return await use((trials) => {
      const task = inTurn(() => pool.run(trials));
      const settled: Promise<unknown> = task.catch(() => {}).finally(() => running.delete(settled));
      running.add(settled);
      return task;
    });
  } catch (error) {
    throw signal?.aborted ? new Interrupted() : error;
  } finally {
    // Ending a thread that is inside ONNX Runtime aborts the whole process, so each is asked, and waited for.
    askToStop();
    await Promise.all(running);
    await pool.destroy();
    signal?.removeEventListener('abort', askToStop);
  }
}
