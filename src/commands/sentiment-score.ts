import { listOf, type Several } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';
import { scoreByCoin } from '../sentiment/by-coin.ts';
import { CoinFinder } from '../sentiment/coins/finder.ts';
import { checkLength } from '../sentiment/scorer.ts';
import { DEFAULT_SCORER, openScorer } from '../sentiment/scorers.ts';
import { contextOf, type ScorerOptions } from './sentiment-options.ts';

export interface ScoreOptions extends ScorerOptions {
  readonly text: Several<string>;
  /** `crypto` (the default), `vader`, a trained model's name, a folder, or `OWNER/NAME` on the Hugging Face Hub. */
  readonly scorer?: string;
}

/** Scores run from -1 to 1. */
export interface ScoredText {
  readonly text: string;
  readonly score: number;
  /** By ticker. */
  readonly coins: Readonly<Record<string, number>>;
}

/** Scores each text as a whole, and for each coin that it names. */
export async function sentimentScore({
  text,
  scorer = DEFAULT_SCORER,
  ...options
}: ScoreOptions): Promise<ScoredText[]> {
  const texts = listOf(text);
  if (text === undefined || texts.some((each) => typeof each !== 'string')) {
    throw new InputError('Give a text to score, as in --text "Bitcoin is rising", or a file of posts.');
  }
  for (const each of texts) checkLength(each, 'A text');
  const context = await contextOf(options);
  const posts = await scoreByCoin(texts, await openScorer(scorer, context), new CoinFinder(context.coins), context);
  return posts.map(({ whole, coins }, i) => ({
    text: texts[i],
    score: whole.score,
    coins: Object.fromEntries([...coins].map(([ticker, { score }]) => [ticker, score])),
  }));
}
