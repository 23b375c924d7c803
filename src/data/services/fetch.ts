// Brings feeds up to date, and says which could not be.
import type { Controls } from '../../core/controls.ts';
import { InputError, ServiceError } from '../../core/errors.ts';
import { formatTime } from '../../core/time.ts';
import type { Finding } from '../../core/types.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Dataset } from '../dataset.ts';
import { periodEnd } from '../period.ts';
import { latestOf, saveFetched, storedFeeds } from '../store.ts';
import { checkKey, type Feed, feedOf, SERVICES } from './feeds.ts';
import { Client, type Network } from './http.ts';
import type { Service } from './service.ts';
import { update } from './update.ts';

export interface FetchOptions extends Omit<Controls, 'threads'> {
  readonly network?: Network;
  /**
   * `due` leaves a feed alone while it has its newest period. `new` always asks, `all` asks for the whole history, and
   * `never` takes what is stored.
   */
  readonly ask: 'never' | 'due' | 'new' | 'all';
}

export interface Outcome {
  readonly name: string;
  /** Absent where the feed failed and nothing stands in for it. */
  readonly dataset?: Dataset;
  /** What went wrong, and what was done about it. */
  readonly failure?: string;
  readonly error?: ServiceError;
}

const WITHOUT_NETWORK = 'To work without a network, run `nopeek demo`, or give a file with --prices FILE.';

/** One outcome for each name, `needed` first. If one of those has no data, nothing is stored and the rest is not tried. */
export async function fetchFeeds(
  workspace: Workspace,
  needed: readonly string[],
  optional: readonly string[],
  options: FetchOptions,
): Promise<Outcome[]> {
  const client = new Client(options.network, options.signal);
  const feeds = await Promise.all([...needed, ...optional].map((name) => feedOf(SERVICES, name, client)));
  const held = await storedFeeds(workspace);
  for (const feed of feeds)
    if (options.ask !== 'never' && !held.includes(feed.name)) checkKey(feed, client, InputError);
  const started = new Map<string, Promise<Outcome>>();
  let done = 0;
  const report = (): void => options.onProgress?.({ task: 'Fetching data', done, total: feeds.length });
  const refreshed = async (feed: Feed<Service>): Promise<Outcome> => {
    const own = await refresh(workspace, feed, client, options.ask);
    return (await standIn(workspace, feed, own, client, options.ask)) ?? own;
  };
  const outcomeOf = async (feed: Feed<Service>): Promise<Outcome> => {
    if (!started.has(feed.name)) started.set(feed.name, refreshed(feed));
    const outcome = await (started.get(feed.name) as Promise<Outcome>);
    done++;
    report();
    return outcome;
  };

  report();
  const outcomes: Outcome[] = [];
  for (const feed of feeds.slice(0, needed.length)) {
    const outcome = await outcomeOf(feed);
    if (!outcome.dataset) throw fatal(outcome);
    outcomes.push(outcome);
  }
  outcomes.push(...(await Promise.all(feeds.slice(needed.length).map(outcomeOf))));
  if (options.ask !== 'never')
    await saveFetched(
      workspace,
      outcomes.flatMap(({ dataset }) => dataset ?? []),
    );
  return outcomes;
}

async function refresh(
  workspace: Workspace,
  feed: Feed<Service>,
  client: Client,
  ask: FetchOptions['ask'],
): Promise<Outcome> {
  const { name } = feed;
  const stored = await latestOf(workspace, name);
  if (ask === 'never') return stored ? { name, dataset: stored } : { name, failure: 'it is not in the store' };
  if (ask === 'due' && stored && isCurrent(stored, client.now())) return { name, dataset: stored };
  try {
    checkKey(feed, client);
    return { name, dataset: await update(feed, stored, client, ask === 'all') };
  } catch (error) {
    if (!(error instanceof ServiceError)) throw error;
    const instead = stored
      ? `; the stored copy, to ${formatTime(stored.times[stored.times.length - 1])}, stands in`
      : '';
    return { name, dataset: stored, failure: error.message + instead, error };
  }
}

function isCurrent({ times, period }: Dataset, now: number): boolean {
  return periodEnd(periodEnd(times[times.length - 1], period), period) > now;
}

/**
 * Kraken's prices, where Binance is blocked. A passing failure is no reason: a study on Kraken's two years would score
 * the dates that a study on Binance's keeps for its holdout.
 */
async function standIn(
  workspace: Workspace,
  feed: Feed<Service>,
  { name, dataset, error, failure }: Outcome,
  client: Client,
  ask: FetchOptions['ask'],
): Promise<Outcome | undefined> {
  const blocked = ask === 'never' || error?.kind === 'unreachable' || error?.status === 451 || error?.status === 403;
  if (dataset || !blocked || !feed.name.startsWith('binance:')) return undefined;
  const other = await refresh(workspace, await feedOf(SERVICES, `kraken:${feed.subject}`, client), client, ask);
  return (
    other.dataset && {
      name,
      dataset: other.dataset,
      failure: `${failure}; ${other.dataset.name} stands in. Its history is shorter, and a study of it spends the holdout of a later one on Binance's`,
    }
  );
}

/** The error for a feed that the work cannot do without. */
export function fatal({ name, failure, error }: Outcome): Error {
  const cause = `Cannot get ${name}: ${failure}.`;
  if (!error) return new InputError(`${cause} Fetch it with \`nopeek data fetch ${name}\`.`);
  if (error.kind === 'unreachable' || error.kind === 'silent')
    return new ServiceError(`${cause} ${WITHOUT_NETWORK}`, error.kind);
  if (error.status === 400 || error.status === 404) return new InputError(`${cause} Check its name, and any key.`);
  return new ServiceError(`${cause} Try again later, or name another feed or a file.`, error.kind, error.status);
}

export function failuresIn(outcomes: readonly Outcome[]): Finding[] {
  return outcomes.flatMap(({ name, dataset, failure }) => {
    const message = `${name} ${dataset ? 'failed' : 'is left out'}: ${failure}.`;
    return failure ? [{ code: 'source-failed', message }] : [];
  });
}
