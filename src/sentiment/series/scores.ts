// Scores many posts, each for one coin or as a whole, and never the same one twice.
import { setImmediate } from 'node:timers/promises';
import { pick } from '../../core/arrays.ts';
import { stopIfAsked } from '../../core/errors.ts';
import { idOf } from '../../core/hash.ts';
import { VERSION } from '../../core/version.ts';
import { CoinFinder } from '../coins/finder.ts';
import { type Digest, digestOf, type Posts } from '../posts/post.ts';
import { POLARITIES, type PostSentiment, type Scorer, type Sentiment } from '../scorer.ts';
import type { ScorerContext } from '../scorers.ts';
import { ScoreCache } from './cache.ts';

/** Posts, each with what it is asked about: a coin that it names, or with an empty ticker, the whole. */
export interface Questions {
  readonly posts: ArrayLike<number>;
  tickerAt(question: number): string;
}

export interface Answers {
  readonly scores: Float64Array;
  /** -1, 0 or 1, for negative, neutral or positive. */
  readonly sides: Int8Array;
}

export function answersAt({ scores, sides }: Answers, places: Int32Array): Answers {
  return { scores: pick(scores, places), sides: new Int8Array(pick(sides, places)) };
}

const BATCH = 4096;
/** So much work, at most, is lost to a kill. */
const SAVE_INTERVAL = 30_000;

export async function scorePosts(
  posts: Posts,
  questions: Questions,
  scorer: Scorer,
  context: ScorerContext,
): Promise<Answers> {
  const { workspace, coins, signal, threads, onProgress } = context;
  const cache = await ScoreCache.open(workspace.scores(idOf([VERSION, scorer.id, coins])));
  const finder = new CoinFinder(coins);
  const total = questions.posts.length;
  const answers = { scores: new Float64Array(total), sides: new Int8Array(total) };
  const tickerAt = (question: number): string => (scorer.readsAspect ? questions.tickerAt(question) : '');
  const salts = new Map<string, number>();
  const keyOf = (question: number): Digest => {
    const [[high, low], ticker] = [posts.digest(questions.posts[question]), tickerAt(question)];
    if (!salts.has(ticker)) salts.set(ticker, digestOf(ticker)[0]);
    return [high + (salts.get(ticker) as number), low];
  };

  async function score(asked: readonly number[]): Promise<Sentiment[]> {
    const texts = asked.map((question) => posts.at(questions.posts[question]).text);
    const { scorePost } = scorer;
    if (!scorePost) {
      const queries = texts.map(
        (text, i) => (tickerAt(asked[i]) && finder.queriesFor(text).get(tickerAt(asked[i]))) || { text },
      );
      return scorer.score(queries, { signal, threads });
    }
    let post: PostSentiment | undefined;
    return texts.map((text, i) => {
      if (!post || text !== texts[i - 1]) post = scorePost(text);
      return post.coins.get(tickerAt(asked[i])) ?? post.whole;
    });
  }

  let savedAt = performance.now();
  try {
    for (let start = 0; start < total; start += BATCH) {
      // Lets a signal through.
      await setImmediate();
      stopIfAsked(signal);
      onProgress?.({ task: 'Scoring posts', done: start, total });
      const keys = Array.from({ length: Math.min(BATCH, total - start) }, (_, i) => keyOf(start + i));
      const asked = [
        ...new Map(keys.flatMap((key, i) => (cache.get(key) ? [] : [[key.join(), start + i] as const]))).values(),
      ];
      for (const [i, { score: value, polarity }] of (asked.length > 0 ? await score(asked) : []).entries()) {
        cache.set(keys[asked[i] - start], [value, POLARITIES.indexOf(polarity) - 1]);
      }
      for (const [i, key] of keys.entries())
        [answers.scores[start + i], answers.sides[start + i]] = cache.get(key) ?? [NaN, 0];
      if (performance.now() - savedAt > SAVE_INTERVAL) {
        await cache.save();
        savedAt = performance.now();
      }
    }
  } finally {
    await cache.save();
  }
  return answers;
}
