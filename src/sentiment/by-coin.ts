import type { Controls } from '../core/controls.ts';
import type { CoinFinder } from './coins/finder.ts';
import type { PostSentiment, Scorer } from './scorer.ts';

/** The sentiment of each post, and of each coin in it. The finder must know the coins that the scorer was opened with. */
export async function scoreByCoin(
  texts: readonly string[],
  scorer: Scorer,
  finder: CoinFinder,
  controls?: Controls,
): Promise<PostSentiment[]> {
  if (scorer.scorePost) return texts.map(scorer.scorePost);
  const coins = texts.map((text) => finder.queriesFor(text));
  const queries = texts.flatMap((text, i) => [{ text }, ...(scorer.readsAspect ? coins[i].values() : [])]);
  const sentiments = await scorer.score(queries, controls);
  let next = 0;
  return coins.map((tickers) => {
    const whole = sentiments[next++];
    const own = [...tickers.keys()].map((ticker) => [ticker, scorer.readsAspect ? sentiments[next++] : whole] as const);
    return { whole, coins: new Map(own) };
  });
}
