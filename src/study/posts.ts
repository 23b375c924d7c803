// From the posts that a study names to its series, and to their words if a model reads them.

import { InputError } from '../core/errors.ts';
import { Memo } from '../core/memo.ts';
import { parseDuration } from '../core/time.ts';
import type { Bars, Finding } from '../core/types.ts';
import { UNNAMED } from '../data/coin.ts';
import type { Dataset } from '../data/dataset.ts';
import type { PostWords } from '../data/post-words.ts';
import { isPostFeed } from '../data/services/feeds.ts';
import type { FetchOptions } from '../data/services/fetch.ts';
import { COINS, coinsWith } from '../sentiment/coins/table.ts';
import type { PostFetchOptions } from '../sentiment/posts/services/harvest.ts';
import { linesOf, packed } from '../sentiment/posts/store.ts';
import { type Gathered, gatherPosts } from '../sentiment/series/gather.ts';
import { type Signal, signalOf } from '../sentiment/series/signal.ts';
import { Corpus, type CorpusLine, readKeywords } from '../sentiment/words/corpus.ts';
import { readsWords } from '../sentiment/words/models.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Settings } from './settings.ts';

export { saveTexts } from '../sentiment/posts/store.ts';

export interface StudyPosts {
  readonly series: Dataset;
  readonly words?: PostWords;
  /** The texts behind `words`: their id in the store and, until they are there, their bytes. */
  readonly texts?: { readonly id: string; readonly bytes?: Uint8Array };
  /** Where there are a few files or feeds, and they are still at hand: each, and what is left without it. */
  readonly origins?: readonly { readonly name: string; rest(): ReturnType<Signal['without']> }[];
}

/** More files than this are an archive cut into pieces, and are weighed as one. */
const MOST_ORIGINS = 8;

const gatherings = new Memo<FetchOptions, Promise<Gathered>>();

/** Gathers a study's posts once for all who pass the same `fetching`, as its coins do. Only feeds keep to `dates`. */
export function gatherOnce(
  workspace: Workspace,
  { posts: names = [], maxPosts, dates: order, zone }: Settings,
  fetching: FetchOptions,
  dates: Pick<PostFetchOptions, 'from' | 'to'> = {},
): Promise<Gathered> {
  return gatherings.get(fetching, [names, order, zone, names.some(isPostFeed) && dates], () =>
    gatherPosts(workspace, names, { dates: order, zone }, { ...fetching, ...dates, maxPosts }),
  );
}

/** Undefined posts mean that every feed failed. */
export async function readStudyPosts(
  settings: Settings,
  coin: string,
  { bar, times }: Bars,
  workspace: Workspace,
  fetching: FetchOptions,
  from?: number,
): Promise<{ posts?: StudyPosts; failures: readonly Finding[] }> {
  const reader = settings.models.find(readsWords);
  const keywords = settings.keywords === undefined ? undefined : await readKeywords(settings.keywords);
  // Posts after the last bar are of no use, and may cost money.
  const gathered = await gatherOnce(workspace, settings, fetching, { from, to: times[times.length - 1] + bar });
  const { posts, failures } = gathered;
  if (posts.length === 0) {
    if (!failures.some(({ code }) => code === 'source-failed'))
      throw new InputError(`There is no post with text in ${gathered.name}. Name other posts.`);
    if (reader) throw new InputError(`${reader} has no posts to read. ${failures[0].message}`);
    return { failures };
  }
  // A study's own coin is looked for even if nopeek does not know it.
  const own = coin !== UNNAMED && /^\w{1,20}$/.test(coin) && !COINS.some(({ ticker }) => ticker === coin) ? [coin] : [];
  const { signal, onProgress } = fetching;
  const context = {
    workspace,
    coins: coinsWith([...own, ...(settings.addCoin ?? [])]),
    threads: settings.threads,
    signal,
    onProgress,
  };
  const options = {
    ...settings,
    settled: settings.settled === undefined ? undefined : parseDuration(settings.settled),
  };
  const grid = { period: bar, origin: times[0] ?? 0 };
  const { series, sampled, without } = await signalOf(
    gathered,
    coin === UNNAMED ? undefined : coin,
    grid,
    options,
    context,
  );
  const each = gathered.origins.map(({ name, end }, i, all) => ({
    name,
    rest: () => without(all[i - 1]?.end ?? 0, end),
  }));
  const origins = each.length > 1 && each.length <= MOST_ORIGINS ? each : undefined;
  if (!reader) return { posts: { series, origins }, failures };

  const corpus = new Corpus();
  function* lines(): Generator<CorpusLine> {
    if (keywords) yield { keywords };
    for (const post of sampled) yield [posts.number(post, 'knownAt'), posts.at(post).text];
  }
  for (const line of lines()) corpus.add(line);
  return { posts: { series, origins, words: corpus.words, texts: packed(lines()) }, failures };
}

export async function loadWords(workspace: Workspace, id: string): Promise<PostWords> {
  const corpus = new Corpus();
  for await (const lines of linesOf(workspace, id)) for (const line of lines) corpus.add(line as CorpusLine);
  return corpus.words;
}
