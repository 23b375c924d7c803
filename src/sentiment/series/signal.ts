// From posts to one coin's series, as a dataset that a study takes like any other.
import { keep, range } from '../../core/arrays.ts';
import { InputError } from '../../core/errors.ts';
import { count, fixed, noted } from '../../core/format.ts';
import { formatDuration } from '../../core/time.ts';
import type { Finding } from '../../core/types.ts';
import type { Dataset } from '../../data/dataset.ts';
import { CoinFinder } from '../coins/finder.ts';
import { type Filters, filterPosts } from '../posts/filter.ts';
import type { Posts } from '../posts/post.ts';
import { BUILT_IN, DEFAULT_SCORER, openScorer, type ScorerContext } from '../scorers.ts';
import { tokensOf } from '../text/tokens.ts';
import { type Grid, sampleOf, seriesOf } from './daily.ts';
import type { Gathered } from './gather.ts';
import { answersAt, scorePosts } from './scores.ts';

export interface SignalOptions extends Filters {
  readonly scorer?: string;
  /** The most posts to score in each period. */
  readonly sample?: number;
  /** In milliseconds: how long after a post its likes count as final. */
  readonly settled?: number;
  /** `named` takes the posts that name the coin, and `all` also those that name none. */
  readonly about?: 'auto' | 'named' | 'all';
}

export interface Signal {
  readonly series: Dataset;
  /** The posts that were scored, as they became known. */
  readonly sampled: Int32Array;
  /** The series without the posts from `start` up to `end`, and the places in `sampled` of those that are left. */
  without(start: number, end: number): { series: Dataset; places: Int32Array };
}

/** `auto` goes by the posts so far, until there are this many. */
const FIRST_POSTS = 1000;
/** If no post of so many has less importance than this, they were picked for it. */
const PICKED = { posts: 200, importance: 10 };

export async function signalOf(
  { name: origin, posts, findings }: Gathered,
  coin: string | undefined,
  grid: Grid,
  options: SignalOptions,
  context: ScorerContext,
): Promise<Signal> {
  const { scorer: name = DEFAULT_SCORER, settled } = options;
  const scorer = await openScorer(name, context);
  const { kept, dropped } = await filterPosts(posts, options);
  const { own, named, which } = postsAbout(posts, kept, coin, options, new CoinFinder(context.coins));
  const lost = dropped.length > 0 ? `; dropped ${dropped.join(', ')}` : '';
  if (own.length === 0) {
    const step =
      kept.length > 0
        ? `None names ${coin}: check --coin, add its names with --add-coin, or use --about all.`
        : 'Loosen the filters.';
    throw new InputError(`No post of ${fixed(posts.length, 0)} is left for the study${lost}. ${step}`);
  }
  const sample = sampleOf(posts, own, grid, options.sample);
  const questions = { posts: sample.posts, tickerAt: (i: number) => (named[sample.posts[i]] ? (coin as string) : '') };
  const answers = await scorePosts(posts, questions, scorer, context);
  const { times, columns, weighted } = seriesOf(posts, sample, answers, grid, settled);

  const drawn = sample.posts.length < own.length ? `, on a sample of ${fixed(sample.posts.length, 0)}` : '';
  const counted = keep(own, (post) => !Number.isNaN(posts.number(post, 'importance')));
  const picked =
    counted.length >= PICKED.posts && counted.every((post) => posts.number(post, 'importance') >= PICKED.importance);
  const notes: Finding[] = [
    {
      code: 'posts',
      message: `Of ${count(posts.length, 'post')}, ${fixed(own.length, 0)} count: ${which}${lost}. The scorer is ${scorer.name}${drawn}.`,
    },
    { code: 'post-weights', message: weightsText(counted.length, weighted, sample.posts.length, settled) },
    ...noted(
      'picked-posts',
      Number(picked),
      'Every post has many likes or reposts, so they seem to have been picked for a popularity that came later. No forecast made at the time could have picked them.',
    ),
    ...noted(
      'trained-scorer',
      Number(!BUILT_IN.has(name)),
      `${scorer.name} may have learnt from texts written after these posts, and so know how things turned out.`,
    ),
  ];
  const filled = new Map([...columns].filter(([, values]) => values.some(Number.isFinite)));
  const series: Dataset = {
    name: origin,
    source: 'posts',
    period: grid.period,
    utcOffsets: [0, 0],
    times,
    columns: filled,
    findings: [...notes, ...findings],
  };
  const without: Signal['without'] = (start, end) => {
    const stays = (post: number): boolean => post < start || post >= end;
    const places = keep(range(0, sample.posts.length), (place) => stays(sample.posts[place]));
    const rest = { posts: keep(sample.posts, stays), volumes: sampleOf(posts, keep(own, stays), grid).volumes };
    const others = seriesOf(posts, rest, answersAt(answers, places), grid, settled);
    return { series: { ...series, times: others.times, columns: others.columns }, places };
  };
  return { series, sampled: sample.posts, without };
}

/** The coin's posts, and a flag on each that names it. */
function postsAbout(
  posts: Posts,
  kept: Int32Array,
  coin: string | undefined,
  { about = 'auto' }: SignalOptions,
  finder: CoinFinder,
): { own: Int32Array; named: Uint8Array; which: string } {
  const named = new Uint8Array(posts.length);
  if (coin === undefined) return { own: kept, named, which: 'all of them, since the prices name no coin' };
  const first = { posts: 0, naming: 0 };
  let unnamed = 0;
  const own = keep(kept, (post) => {
    const found = finder.mentionsIn(tokensOf(posts.at(post).text));
    if (first.posts < FIRST_POSTS) {
      first.posts++;
      first.naming += Number(found.length > 0);
    }
    named[post] = Number(found.some(({ ticker }) => ticker === coin));
    // In a coin's own forum few posts name it. In the results of a search, one that names no coin is a false match.
    const implied = found.length === 0 && (about === 'auto' ? 2 * first.naming < first.posts : about === 'all');
    unnamed += Number(implied);
    return named[post] > 0 || implied;
  });
  const naming = unnamed > 0 ? `${fixed(own.length - unnamed, 0)} that name ${coin}, and ${fixed(unnamed, 0)}` : '';
  const which =
    unnamed === 0 ? `those that name ${coin}` : `${unnamed < own.length ? naming : 'those'} that name no coin`;
  return { own, named, which };
}

function weightsText(counted: number, weighted: number, scored: number, settled: number | undefined): string {
  if (counted === 0) return 'The posts have no counts of likes, so there is no weighted mean.';
  if (settled !== undefined) {
    return `The weighted mean takes likes as final ${formatDuration(settled)} after a post, as the study declares, and waits that long. Any that came later leak into it.`;
  }
  return weighted > 0
    ? `The weighted mean has the ${fixed(weighted, 0)} of ${count(scored, 'post')} whose likes were counted before the decision.`
    : 'No likes are known to have been counted before the decision, so there is no weighted mean. --settled declares a delay after which they count as final.';
}
