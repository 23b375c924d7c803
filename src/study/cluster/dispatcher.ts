// The coordinator's side of one search. It alone knows which jobs are open, so no loss in Redis loses one, and a job
// that is done twice counts once.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { deserialize, serialize } from 'node:v8';
import { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import type { Controls } from '../../core/controls.ts';
import { InputError, messageOf, ServiceError } from '../../core/errors.ts';
import { sha256 } from '../../core/hash.ts';
import type { Evaluation } from '../evaluate.ts';
import {
  announce,
  clear,
  type Data,
  type Delivery,
  keyOf,
  LEASE,
  type Notice,
  type Order,
  openSearches,
  ownVersion,
  PARTING,
  queueOptions,
} from './board.ts';
import { adviceOn, every, type Server, within } from './connection.ts';
import { Crew } from './crew.ts';

/** Milliseconds between looks at Redis. */
const LOOK = 500;
/** Redis holds no longer value. */
const MOST_BYTES = 500e6;
const RESULTS_AT_ONCE = 256;
const GO_ON = 'repeat this command: no finished trial is lost. --wait sets how long it waits.';

interface OpenJob {
  readonly order: Order;
  resolve(results?: Evaluation[]): void;
  reject(error: unknown): void;
}

export class Dispatcher {
  readonly crew = new Crew();
  /** Why workers were turned away, at any time. */
  readonly refusals = new Set<string>();
  readonly #id = randomUUID();
  readonly #server: Server;
  readonly #data: Buffer;
  readonly #notice: Notice;
  readonly #queue: Queue<Order>;
  /** A connection of its own, since it blocks. */
  readonly #inbox: Redis;
  readonly #open = new Map<string, OpenJob>();
  readonly #stopLooking: () => Promise<void>;
  readonly #watchdog: NodeJS.Timeout;
  #jobs = 0;
  #failure?: unknown;
  /** Since Redis last answered, and since a worker was last there. Counted in looks, which pause while this thread is busy. */
  readonly #silence = { server: 0, crew: 0 };
  #seemedShort = false;

  /** It gives up once Redis or all workers have been away for `patience` milliseconds. */
  constructor(server: Server, data: Data, patience: number, { onProgress }: Controls) {
    this.#data = serialize(data);
    if (this.#data.length > MOST_BYTES)
      throw new InputError(
        'The data is over 500 MB, the most that Redis can hand to workers. Narrow the study, or leave out --redis.',
      );
    this.#server = server;
    this.#notice = { version: ownVersion(), coin: data.panel.coin, data: sha256(this.#data) };
    const fail = (error: unknown): void =>
      this.fail(
        new ServiceError(`Redis at ${server.address} failed (${messageOf(error)}). ${adviceOn(messageOf(error))}`),
      );
    const defaultJobOptions = { removeOnComplete: true };
    this.#queue = new Queue(this.#id, {
      ...queueOptions(server.redis),
      defaultJobOptions,
      streams: { events: { maxLen: 100 } },
    });
    this.#inbox = server.redis.duplicate();
    // A lost connection shows as silence.
    for (const emitter of [this.#queue, this.#inbox] as NodeJS.EventEmitter[]) emitter.on('error', () => {});
    this.#receive().catch(fail);
    this.#stopLooking = every(LOOK, () => this.#look(), fail);
    this.#watchdog = setInterval(() => this.#watch(patience, onProgress), LOOK);
  }

  /** One that is called off gives no result. */
  evaluate(order: Order): Promise<Evaluation[] | undefined> {
    if (this.#failure) return Promise.reject(this.#failure);
    const jobId = `job-${++this.#jobs}`;
    // A job that does not arrive is sent again.
    this.#queue.add('trials', order, { jobId }).catch(() => {});
    return new Promise((resolve, reject) => this.#open.set(jobId, { order, resolve, reject }));
  }

  callOff(): void {
    for (const { resolve } of this.#open.values()) resolve();
    this.#open.clear();
    this.#queue.drain().catch(() => {});
  }

  fail(error: unknown): void {
    this.#failure ??= error;
    for (const { reject } of this.#open.values()) reject(this.#failure);
    this.#open.clear();
  }

  /** Lets the workers go, and leaves nothing in Redis. If Redis is away, the next process to reach it does that. */
  async close(): Promise<void> {
    const { redis } = this.#server;
    clearInterval(this.#watchdog);
    this.#inbox.disconnect();
    const leave = async (): Promise<void> => {
      await this.#stopLooking();
      await redis.del(keyOf(this.#id, 'notice'));
      const deadline = Date.now() + PARTING;
      while (this.crew.alive.length > 0 && Date.now() < deadline) {
        await sleep(LOOK / 10);
        this.crew.look(await redis.hgetall(keyOf(this.#id, 'workers')));
      }
      await this.#queue.close();
      await clear(redis, this.#id);
      await openSearches(redis);
    };
    await within(
      2 * PARTING,
      leave().catch(() => {}),
    );
  }

  async #receive(): Promise<void> {
    const key = keyOf(this.#id, 'results');
    for (;;) {
      const first = await this.#inbox.blpopBuffer(key, 0);
      const rest = await this.#inbox.lpopBuffer(key, RESULTS_AT_ONCE);
      for (const bytes of [first?.[1] ?? [], rest ?? []].flat()) {
        const delivery: Delivery = deserialize(bytes);
        const job = this.#open.get(delivery.job);
        this.#open.delete(delivery.job);
        if ('results' in delivery) job?.resolve(delivery.results);
        else job?.reject(new (delivery.ofInput ? InputError : Error)(delivery.error));
      }
    }
  }

  /** Puts back whatever Redis lacks, and sees who is there. */
  async #look(): Promise<void> {
    const { redis } = this.#server;
    const data = keyOf(this.#id, 'data');
    await announce(redis, this.#id, this.#notice);
    if (!(await redis.pexpire(data, LEASE))) await redis.set(data, this.#data, 'PX', LEASE);
    this.crew.look(await redis.hgetall(keyOf(this.#id, 'workers')));
    for (const refusal of this.crew.refusals) this.refusals.add(refusal);
    this.#silence.server = 0;

    const open = this.#open.size;
    const [{ wait, active, failed }, undelivered] = await Promise.all([
      this.#queue.getJobCounts('wait', 'active', 'failed'),
      redis.llen(keyOf(this.#id, 'results')),
    ]);
    const [lost] = failed > 0 ? await this.#queue.getFailed(0, 0) : [];
    if (lost) this.fail(new ServiceError(causeOf(lost.failedReason)));
    // Results on their way make it seem short once. Adding a job that the queue has changes nothing.
    const short = wait + active + undelivered < Math.min(open, this.#open.size);
    if (short && this.#seemedShort)
      await this.#queue.addBulk(
        [...this.#open].map(([jobId, { order }]) => ({ name: 'trials', data: order, opts: { jobId } })),
      );
    this.#seemedShort = short;
  }

  #watch(patience: number, onProgress: Controls['onProgress']): void {
    const [{ address }, silence] = [this.#server, this.#silence];
    silence.server++;
    silence.crew = this.crew.threads > 0 || this.#open.size === 0 ? 0 : silence.crew + 1;
    const waited = LOOK * Math.max(silence.server - 1, silence.crew);
    if (this.#open.size === 0 || waited < Math.min(patience, 4 * LOOK)) return;
    const away = silence.server > 2;
    if (waited >= patience) this.fail(away ? this.#lostServer(waited) : this.#noWorker(waited));
    else onProgress?.({ task: `Waiting for ${away ? 'Redis' : 'a worker'} at ${address}`, done: 0, total: 1 });
  }

  #lostServer(waited: number): Error {
    const message = `Redis at ${this.#server.address} has not answered for ${waited / 1000} s. Start it again, and ${GO_ON}`;
    return new ServiceError(message, 'unreachable');
  }

  #noWorker(waited: number): Error {
    const cause = [`No worker has served at ${this.#server.address} for ${waited / 1000} s.`, ...this.crew.refusals];
    return new InputError(`${cause.join(' ')} Start one with \`nopeek worker --redis URL\`, and ${GO_ON}`);
  }
}

function causeOf(reason: string): string {
  return /stalled/.test(reason)
    ? 'Several workers in turn died on one trial, perhaps for lack of memory. Give them more, or fewer threads, and repeat the command.'
    : `A worker could not hand in a result (${reason}). ${adviceOn(reason)}`;
}
