// The worker's side of a pool.
import { type Checkpoint, Interrupted } from '../core/errors.ts';

/** The default export of a module that threads serve: from what all jobs share, a function for each kind of job. */
export type Service = (
  setup: never,
) => Promise<Record<string, (job: never, checkpoint: Checkpoint) => Promise<unknown>>>;

export interface WorkerData {
  /** The URL of a service. */
  readonly module: string;
  readonly setup: unknown;
  /** Shared memory. Its first element holds the number of the last round of tasks that has been called off. */
  readonly stop: Int32Array;
}

export interface Task {
  readonly name: string;
  readonly job: unknown;
  readonly round: number;
}

export function serve({ module, setup, stop }: WorkerData): (task: Task) => Promise<unknown> {
  let jobs: ReturnType<Service> | undefined;
  return async ({ name, job, round }) => {
    jobs ??= import(module).then((service) => service.default(setup));
    return (await jobs)[name](job as never, () => {
      if (Atomics.load(stop, 0) >= round) throw new Interrupted();
    });
  };
}
