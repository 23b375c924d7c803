// What a coordinator and its workers keep in Redis. All of it can be lost: the coordinator puts it back.
import { readFileSync } from 'node:fs';
import { serialize } from 'node:v8';
import type { Redis } from 'ioredis';
import { VERSION } from '../../core/version.ts';
import { currentEngine } from '../../nn/engine.ts';
import type { Evaluation } from '../evaluate.ts';
import type { FittingSetup } from '../fitting.ts';
import type { Trial } from '../trial.ts';

export const PREFIX = 'nopeek';
const SEARCHES = `${PREFIX}:searches`;
/** In milliseconds. A search whose coordinator has been silent for so long is cleared away. */
export const LEASE = 20_000;
/** How many milliseconds each side waits for the other at the end. */
export const PARTING = 2000;

/** The check of the version needs a command that hardened servers deny, and warns of evictions, which do no harm here. */
export const queueOptions = (connection: Redis) => ({ connection, prefix: PREFIX, skipVersionCheck: true });

/** Each search has a BullMQ queue under its id, and these beside it. */
export const keyOf = (search: string, name: 'notice' | 'data' | 'workers' | 'results'): string =>
  `${PREFIX}:${search}:${name}`;

/** A search that wants workers. */
export interface Notice {
  readonly version: string;
  readonly coin: string;
  /** The SHA-256 of its serialised `Data`. */
  readonly data: string;
}

/** The development data. Parts go by their names, and the user's modules by their hashes too. */
export interface Data extends FittingSetup {
  readonly modules: Readonly<Record<string, string>>;
}

export interface Presence {
  readonly name: string;
  readonly threads: number;
  /** Rises for as long as the worker lives. Clocks of different machines are never compared. */
  readonly beat: number;
  /** Why it cannot serve this search. */
  readonly refusal?: string;
}

export interface Order {
  readonly trials: readonly Trial[];
  readonly seed: number;
}

export type Delivery = { readonly job: string } & (
  | { readonly results: Evaluation[] }
  | { readonly error: string; readonly ofInput: boolean }
);

/** Processes that agree in this run the same code on the same engine, and can read each other's data. */
export function ownVersion(): string {
  const build = readFileSync(new URL('../../../dist/.built', import.meta.url), 'utf8').slice(0, 8);
  return `${VERSION} (build ${build}, ${currentEngine()} engine, wire format ${serialize(0)[1]})`;
}

/** Starts or renews a search's lease. */
export async function announce(redis: Redis, search: string, notice: Notice): Promise<void> {
  // In this order, a listed search never lacks its notice.
  await Promise.all([
    redis.set(keyOf(search, 'notice'), JSON.stringify(notice), 'PX', LEASE),
    redis.sadd(SEARCHES, search),
  ]);
}

/** The notices by search. Whatever a killed coordinator left is cleared. */
export async function openSearches(redis: Redis): Promise<Map<string, Notice>> {
  const open = new Map<string, Notice>();
  for (const search of await redis.smembers(SEARCHES)) {
    const notice = await redis.get(keyOf(search, 'notice'));
    if (notice === null) await clear(redis, search);
    else open.set(search, JSON.parse(notice));
  }
  return open;
}

export async function clear(redis: Redis, search: string): Promise<void> {
  for await (const keys of redis.scanStream({ match: `${PREFIX}:${search}:*`, count: 10_000 }))
    if (keys.length > 0) await redis.unlink(keys);
  await redis.srem(SEARCHES, search);
}
