import { indexFrom, pick } from '../core/arrays.ts';

/** Posts as the numbers of their words, in the order that they became known. Words are numbered as they first come. */
export interface PostWords {
  readonly times: Float64Array;
  /** Where each post's words end among `tokens`. */
  readonly ends: Int32Array;
  readonly tokens: Int32Array;
  /** In lower case, by number. */
  readonly words: readonly string[];
  /** The only words to count, if the study names any. */
  readonly keywords?: readonly string[];
}

/** The posts of each bar: from `first[bar]` up to `last[bar]`. */
export interface BarPosts extends PostWords {
  readonly first: Int32Array;
  readonly last: Int32Array;
}

/** Nothing is left of the posts after the last bar, not even their words. */
export function postsOfBars(posts: PostWords, times: Float64Array, bar: number): BarPosts {
  const at = (offset: number): Int32Array => Int32Array.from(times, (time) => indexFrom(posts.times, time + offset));
  const own = postsUpTo({ ...posts, first: at(0), last: at(bar) }, times.length);
  const newest = own.tokens.reduce((greatest, word) => Math.max(greatest, word), -1);
  // A view would take its whole buffer to each worker.
  return {
    ...own,
    times: own.times.slice(),
    ends: own.ends.slice(),
    tokens: own.tokens.slice(),
    words: own.words.slice(0, newest + 1),
  };
}

/** Only the posts at these places, which ascend. */
export function somePosts(posts: PostWords, places: Int32Array): PostWords {
  const tokens = new Int32Array(posts.tokens.length);
  let used = 0;
  const ends = places.map((place) => {
    const own = posts.tokens.subarray(posts.ends[place - 1] ?? 0, posts.ends[place]);
    tokens.set(own, used);
    used += own.length;
    return used;
  });
  return { ...posts, times: pick(posts.times, places), ends, tokens: tokens.subarray(0, used) };
}

/** The posts of the first `bars` bars. */
export function postsUpTo(posts: BarPosts, bars: number): BarPosts {
  const count = posts.last[bars - 1] ?? 0;
  return {
    ...posts,
    first: posts.first.subarray(0, bars),
    last: posts.last.subarray(0, bars),
    times: posts.times.subarray(0, count),
    ends: posts.ends.subarray(0, count),
    tokens: posts.tokens.subarray(0, posts.ends[count - 1] ?? 0),
  };
}
