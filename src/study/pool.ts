import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { Piscina } from 'piscina';
import type { Controls } from '../core/controls.ts';
import { InputError, stopIfAsked } from '../core/errors.ts';
import { type Service, serve, type Task, type WorkerData } from './serve.ts';

// Threads run compiled code, also when this file is loaded from its source.
const compiled = (path: string): string => new URL(`../../dist/${path}.js`, import.meta.url).href;

type JobsOf<Served extends Service> = Awaited<ReturnType<Served>>;

export interface Pool<Served extends Service> {
  readonly threads: number;
  /** Jobs start in the order that they are given. One that is called off gives no result. */
  run<Name extends keyof JobsOf<Served> & string>(
    name: Name,
    job: Parameters<JobsOf<Served>[Name]>[0],
  ): Promise<Awaited<ReturnType<JobsOf<Served>[Name]>> | undefined>;
  /** Calls off every job given so far. Later ones run as usual. */
  callOff(): void;
}

export interface Work<Served extends Service> {
  /** The service's path under `src/`, without its extension. */
  readonly module: string;
  readonly setup: Parameters<Served>[0];
  /** The most jobs that can use a thread at once. */
  readonly jobs: number;
}

/** For `threads`, where the caller is a worker itself: its jobs take turns on its own thread. */
export const THIS_THREAD = 0;

/** Lends `use` worker threads, which start at the first job and are wound down afterwards. */
export async function withPool<Served extends Service, Result>(
  { module, setup, jobs }: Work<Served>,
  { signal, threads: asked = availableParallelism() }: Controls,
  use: (pool: Pool<Served>) => Promise<Result>,
): Promise<Result> {
  stopIfAsked(signal);
  const threads = Math.max(1, Math.min(asked, jobs));
  const stop = new Int32Array(new SharedArrayBuffer(4));
  const workerData: WorkerData = { module: compiled(module), setup, stop };
  let round = 1;
  const callOff = (): void => void Atomics.store(stop, 0, round++);
  let piscina: Piscina<Task> | undefined;
  const onThread = (task: Task): Promise<unknown> => {
    const filename = compiled('study/worker');
    piscina ??= new Piscina({ filename, minThreads: threads, maxThreads: threads, workerData, execArgv: [] });
    return piscina.run(task);
  };
  const start = asked === THIS_THREAD ? serve(workerData) : onThread;
  // The pool's own queue does not keep its order when every thread is busy.
  const inTurn = pLimit(threads);
  const running = new Set<Promise<unknown>>();

  const perform = async (task: Task): Promise<unknown> => {
    const calledOff = (): boolean => {
      stopIfAsked(signal);
      return task.round < round;
    };
    if (calledOff()) return undefined;
    return start(task).catch((error: Error) => {
      if (calledOff()) return undefined;
      // An error loses its class between threads, but its stack still starts with its name.
      throw error.stack?.startsWith('InputError') ? new InputError(error.message) : error;
    });
  };
  const run = (name: string, job: unknown): Promise<unknown> => {
    const task = inTurn(perform, { name, job, round });
    const settled: Promise<unknown> = task.catch(() => {}).finally(() => running.delete(settled));
    running.add(settled);
    return task;
  };

  signal?.addEventListener('abort', callOff);
  try {
    return await use({ threads, run, callOff } as Pool<Served>);
  } finally {
    // Ending a thread that is inside ONNX Runtime aborts the whole process, so each is asked, and waited for.
    callOff();
    await Promise.all(running);
    await piscina?.destroy();
    signal?.removeEventListener('abort', callOff);
  }
}
