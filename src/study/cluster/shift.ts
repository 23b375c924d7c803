// A worker's side of one search: it takes the data, and fits that search's trials on its own threads.
import { once } from 'node:events';
import { deserialize, serialize } from 'node:v8';
import { Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import { LRUCache } from 'lru-cache';
import type { LimitFunction } from 'p-limit';
import { InputError, Interrupted, messageOf } from '../../core/errors.ts';
import { sha256 } from '../../core/hash.ts';
import type { FittingSetup } from '../fitting.ts';
import { isModule, moduleHash, partName } from '../modules.ts';
import { type Workers, withWorkers } from '../workers.ts';
import {
  type Data,
  type Delivery,
  keyOf,
  type Notice,
  type Order,
  ownVersion,
  PARTING,
  queueOptions,
} from './board.ts';
import { adviceOn, within } from './connection.ts';

/** A killed worker's jobs go to others after about `lockDuration` milliseconds. */
const STALLING = { lockDuration: 8000, stalledInterval: 1000, maxStalledCount: 5 };

/** One worker process. */
export interface Host {
  /** What messages call it. */
  readonly name: string;
  readonly redis: Redis;
  readonly threads: number;
  /** Shares the threads among searches. */
  readonly inTurn: LimitFunction;
  /** The paths of its own copies of users' modules. It loads no others. */
  readonly modules: readonly string[];
  log(message: string): void;
  onDone(trials: number): void;
}

/** By their hashes. */
const held = new LRUCache<string, Data>({ maxSize: 1e9 });

/** Serves until `signal` says to leave. It throws if this worker cannot serve the search. */
export async function workShift(host: Host, search: string, notice: Notice, signal: AbortSignal): Promise<void> {
  const { redis, threads, log } = host;
  if (notice.version !== ownVersion())
    throw new InputError(
      `it has nopeek ${ownVersion()}, and the search has ${notice.version}. Install the same on both.`,
    );
  const data = await dataOf(host, search, notice.data);
  if (!data) return;
  const setup = await withOwnModules(data, host.modules);
  await withWorkers(setup, threads, { threads, signal }, async (workers) => {
    // An empty job shows whether the modules load and the device works.
    await workers.evaluate([], 0);
    log(`Joined a search of ${notice.coin}.`);
    const left = signal.aborted ? Promise.resolve() : once(signal, 'abort').then(() => undefined);
    // A user's model may not stop when it is asked to, and must keep neither its job nor its turn.
    const evaluate = ({ trials, seed }: Order) =>
      host.inTurn(() => untilAborted(workers.evaluate(trials, seed), signal));
    const options = { ...queueOptions(redis), concurrency: threads, ...STALLING };
    const queue = new Worker<Order>(
      search,
      (job) => deliver(host, search, String(job.id), evaluate(job.data)),
      options,
    );
    // A lost connection is no refusal, and the host reports it.
    const refused = new Promise<string>((resolve) =>
      queue.on(
        'error',
        ({ name, message }) =>
          name === 'ReplyError' && /NOPERM|ACL|OOM|unknown command/.test(message) && resolve(message),
      ),
    );
    const refusal = await Promise.race([left, refused]);
    await within(PARTING, queue.close(redis.status !== 'ready'));
    if (refusal) throw new InputError(`Redis refuses it (${refusal}). ${adviceOn(refusal)}`);
  });
}

/** Undefined if Redis has just lost it. */
async function dataOf({ redis, log }: Host, search: string, hash: string): Promise<Data | undefined> {
  if (held.has(hash)) return held.get(hash);
  const bytes = await redis.getBuffer(keyOf(search, 'data'));
  if (bytes === null) return undefined;
  if (sha256(bytes) !== hash)
    throw new InputError('the data in Redis is not what the search announced. Start the search again.');
  const data: Data = deserialize(bytes);
  held.set(hash, data, { size: bytes.length });
  log(`Received data ${hash.slice(0, 12)}, of ${Math.ceil(bytes.length / 1000)} kB.`);
  return data;
}

async function withOwnModules(
  { panel, folds, device, modules, ...parts }: Data,
  own: readonly string[],
): Promise<FittingSetup> {
  const located = async (name: string): Promise<string> => {
    if (!isModule(name)) return name;
    const copies = own.filter((file) => partName(file) === name);
    for (const file of copies) if ((await moduleHash(file)) === modules[name]) return file;
    throw new InputError(
      copies.length > 0
        ? `its copy of ${name}, or of a file that this imports, differs from the study's. Copy it again.`
        : `it lacks ${name}. Copy that file there, and start the worker with --module ${name}.`,
    );
  };
  const [features, models] = await Promise.all(
    [parts.features, parts.models].map((names) => Promise.all(names.map(located))),
  );
  return { panel, folds, device, features, models };
}

function untilAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(new Interrupted());
    signal.addEventListener('abort', stop);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', stop));
  });
}

/** A job that is broken off ends without a result, and the coordinator sends it again. */
async function deliver(
  { name, redis, onDone }: Host,
  search: string,
  job: string,
  work: ReturnType<Workers['evaluate']>,
): Promise<void> {
  let delivery: Delivery;
  try {
    delivery = { job, results: (await work) ?? [] };
  } catch (error) {
    if (error instanceof Interrupted) return;
    delivery = { job, error: `On the worker ${name}: ${messageOf(error)}`, ofInput: error instanceof InputError };
  }
  await redis.rpush(keyOf(search, 'results'), serialize(delivery));
  if ('results' in delivery) onDone(delivery.results.length);
}
