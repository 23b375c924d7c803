import type { Controls } from '../core/controls.ts';
import { InputError } from '../core/errors.ts';
import { quote } from '../core/format.ts';
import { badOption } from '../core/options.ts';
import type { Finding } from '../core/types.ts';
import { PRESETS, presetOf } from '../data/presets.ts';
import { isFeed, isPostFeed, POST_SERVICE_NAMES, SERVICES } from '../data/services/feeds.ts';
import { storedFeeds } from '../data/store.ts';
import { checkDate, timeOf } from '../study/dates.ts';
import { Workspace } from '../workspace/workspace.ts';
import { type StoredDataset, stored, storedPosts } from './data.ts';
import type { NetworkOptions, WorkspaceOptions } from './options.ts';

export interface DataFetchOptions extends WorkspaceOptions, NetworkOptions, Omit<Controls, 'threads'> {
  /** Feeds such as `fred:DGS10`, and presets such as `btc`. Default: every feed in the store but X's posts. */
  readonly feeds?: readonly string[];
  /** Reads each history from its start, to find old revisions. */
  readonly full?: boolean;
  /** For feeds of posts: the first date to ask for, and the most posts to take from each. */
  readonly from?: string;
  readonly maxPosts?: number;
}

export interface FetchResult {
  readonly datasets: readonly StoredDataset[];
  /** One for each feed that failed. */
  readonly findings: readonly Finding[];
}

/** These are fetched only when they are named. */
const PAID = /^x(-search)?:/;

/** Brings feeds up to date. One that fails is named and the rest go on, unless it is a preset's prices or none is left. */
export async function dataFetch({
  dir,
  feeds = [],
  full,
  from,
  maxPosts,
  ...options
}: DataFetchOptions = {}): Promise<FetchResult> {
  const workspace = await Workspace.open(dir);
  const names =
    feeds.length > 0
      ? feeds
      : [
          ...(await storedFeeds(workspace)),
          ...(await storedPosts(workspace)).map(({ name }) => name).filter((name) => !PAID.test(name)),
        ];
  if (names.length === 0) notAFeed('The store has no feed to update');
  const presets = names
    .filter((name) => !isFeed(name) && !isPostFeed(name))
    .map((name) => presetOf(name) ?? notAFeed(`${quote(name)} is not a feed`));
  const start = from === undefined ? undefined : timeOf(checkDate('from', from));
  if (maxPosts !== undefined && !(maxPosts >= 1)) throw badOption('maxPosts', maxPosts, '1 or more');

  const { fetchFeeds, failuresIn, fatal } = await import('../data/services/fetch.ts');
  const optional = new Set([...presets.flatMap((preset) => preset.with), ...names.filter(isFeed)]);
  const needed = presets.map(({ prices }) => prices);
  const series = await fetchFeeds(workspace, needed, [...optional], { ...options, ask: full ? 'all' : 'new' });
  const { fetchPostFeeds } = await import('../sentiment/posts/services/fetch.ts');
  const posts = await fetchPostFeeds(workspace, names.filter(isPostFeed), {
    ...options,
    ask: 'new',
    from: start,
    maxPosts,
  });
  const outcomes = [...series, ...posts];
  if (outcomes.every(({ error }) => error)) throw fatal({ ...outcomes[0], failure: outcomes[0].error?.message });
  const datasets = new Set(series.flatMap(({ dataset }) => dataset ?? []));
  return {
    datasets: [
      ...Array.from(datasets, (dataset) => stored(dataset, options.network?.now?.())),
      ...(posts.length > 0 ? await storedPosts(workspace) : []).filter(({ name }) =>
        posts.some((feed) => feed.name === name),
      ),
    ],
    findings: [...failuresIn(series), ...posts.flatMap(({ findings }) => findings)],
  };
}

function notAFeed(cause: string): never {
  throw new InputError(
    `${cause}. Name a preset (${PRESETS.join(', ')}), or a service (${[...Object.keys(SERVICES), ...POST_SERVICE_NAMES].join(', ')}) and a subject, as in fred:DGS10.`,
  );
}
