import { availableParallelism, hostname } from 'node:os';
import pLimit from 'p-limit';
import { listOf, type Several } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';
import { count } from '../core/format.ts';
import { checkedThreads } from '../core/options.ts';
import { isModule, moduleHash } from '../study/modules.ts';

export interface WorkerOptions {
  /** The URL of a Redis or Valkey server. */
  readonly redis: string;
  /** Default: all cores. */
  readonly threads?: number;
  /** Its own copies of the features and models that studies may name. */
  readonly module?: Several<string>;
  /** Ends the work. Its unfinished trials go to other workers. */
  readonly signal?: AbortSignal;
  /** Hears when it joins a search, is turned away, or loses Redis. */
  readonly onMessage?: (message: string) => void;
}

export interface WorkerResult {
  /** How many it finished. */
  readonly trials: number;
}

/** Fits trials for every `run` that names the same server, until `signal` ends it. It writes no file. */
export async function worker(options: WorkerOptions): Promise<WorkerResult> {
  const { signal = new AbortController().signal, onMessage: log = () => {} } = options;
  const threads = checkedThreads(options.threads) ?? availableParallelism();
  const modules = listOf(options.module);
  for (const file of modules) {
    if (!isModule(file)) throw new InputError(`${file} is not a module. Give --module a .js, .mjs or .cjs file.`);
    await moduleHash(file);
  }
  const { serveSearches } = await import('../study/cluster/host.ts');
  const { redis, address } = await (await import('../study/cluster/connection.ts')).connect(options.redis);
  const ready = (): void => {
    log(`Waiting for searches at ${address}, with ${count(threads, 'thread')}.`);
    redis.once('reconnecting', () => log(`Lost Redis at ${address}, and trying again.`));
  };
  redis.on('ready', ready);
  ready();
  const name = `${hostname()} (process ${process.pid})`;
  let trials = 0;
  const onDone = (done: number): void => {
    trials += done;
  };
  await serveSearches({ name, redis, threads, inTurn: pLimit(threads), modules, log, onDone }, signal).finally(() =>
    redis.disconnect(),
  );
  return { trials };
}
