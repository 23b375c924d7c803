// From one coin's scored posts to its series. A period holds the posts that became known in it.
import { periodStart } from '../../core/time.ts';
import type { Observations } from '../../data/dataset.ts';
import type { Posts } from '../posts/post.ts';
import type { Answers } from './scores.ts';

/** Periods of this length, one of which starts at `origin`. */
export interface Grid {
  readonly period: number;
  readonly origin: number;
}

const startOf = (time: number, { period, origin }: Grid): number => periodStart(time, period, origin);

/** A coin's posts, as they became known. */
export interface Sample {
  /** Those that are scored. */
  readonly posts: Int32Array;
  /** How many there were in each period, by its start. */
  readonly volumes: ReadonlyMap<number, number>;
}

/** At most `size` posts a period, drawn by their texts' hashes, which no other period and no order in a file can change. */
export function sampleOf(posts: Posts, kept: Int32Array, grid: Grid, size = Infinity): Sample {
  const volumes = new Map<number, number>();
  const drawn = new Int32Array(kept.length);
  const periodAt = (i: number): number => startOf(posts.number(kept[i], 'knownAt'), grid);
  let count = 0;
  for (let start = 0, end = 0; start < kept.length; start = end) {
    while (end < kept.length && periodAt(end) === periodAt(start)) end++;
    volumes.set(periodAt(start), end - start);
    let own = kept.subarray(start, end);
    if (own.length > size) {
      const chosen = new Set(own.toSorted((a, b) => posts.number(a, 'low') - posts.number(b, 'low')).subarray(0, size));
      own = own.filter((post) => chosen.has(post));
    }
    drawn.set(own, count);
    count += own.length;
  }
  return { posts: drawn.subarray(0, count), volumes };
}

export interface Series extends Observations {
  /** How many posts have a weight. */
  readonly weighted: number;
}

const NO_POSTS = { count: 0, sum: 0, squares: 0, bullish: 0, bearish: 0, weight: 0, weightedSum: 0 };
type Totals = typeof NO_POSTS;

/** `settled` is how long after a post its likes may count as final. Without it, they must have been counted in its period. */
export function seriesOf(
  posts: Posts,
  sample: Sample,
  { scores, sides }: Answers,
  grid: Grid,
  settled?: number,
): Series {
  const periods = new Map<number, Totals>();
  const totalsAt = (time: number): Totals => {
    const start = startOf(time, grid);
    if (!periods.has(start)) periods.set(start, { ...NO_POSTS });
    return periods.get(start) as Totals;
  };
  let weighted = 0;
  sample.posts.forEach((post, i) => {
    const [knownAt, countedAt, importance] = [
      posts.number(post, 'knownAt'),
      posts.number(post, 'countedAt'),
      posts.number(post, 'importance'),
    ];
    const own = totalsAt(knownAt);
    own.count++;
    own.sum += scores[i];
    own.squares += scores[i] ** 2;
    own.bullish += Number(sides[i] > 0);
    own.bearish += Number(sides[i] < 0);

    const usableAt = countedAt <= startOf(knownAt, grid) + grid.period ? knownAt : knownAt + (settled ?? NaN);
    if (Number.isNaN(usableAt + importance)) return;
    weighted++;
    if (sides[i] === 0) return;
    // One is added so that a post that nobody answered still counts.
    totalsAt(usableAt).weight += 1 + importance;
    totalsAt(usableAt).weightedSum += (1 + importance) * scores[i];
  });

  const times = Float64Array.from(periods.keys()).sort();
  const column = (value: (totals: Totals) => number): Float64Array => times.map((time) => value(totalsAt(time)));
  const columns = new Map([
    ['volume', times.map((time) => sample.volumes.get(time) ?? NaN)],
    ['mean', column(({ sum, count }) => sum / count)],
    ['bullish', column(({ bullish, bearish }) => bullish / (bullish + bearish))],
    [
      'disagreement',
      column(({ count, sum, squares }) =>
        count > 1 ? Math.sqrt(Math.max(0, squares / count - (sum / count) ** 2)) : NaN,
      ),
    ],
    ['weighted', column(({ weight, weightedSum }) => weightedSum / weight)],
  ]);
  return { times, columns, weighted };
}
