import type { Controls } from '../core/controls.ts';
import { InputError } from '../core/errors.ts';
import { fixed } from '../core/format.ts';
import { MAX_CHARACTERS } from '../data/tables/limits.ts';

export const POLARITIES = ['negative', 'neutral', 'positive'] as const;
export type Polarity = (typeof POLARITIES)[number];

/** A text, and what it is asked about. */
export interface Query {
  readonly text: string;
  /** A coin or other subject, as the text spells it. Without one, the text is judged as a whole. */
  readonly aspect?: string;
}

export interface Example extends Query {
  readonly polarity: Polarity;
}

export function classCounts(examples: readonly Example[]): Record<Polarity, number> {
  const counts = { negative: 0, neutral: 0, positive: 0 };
  for (const { polarity } of examples) counts[polarity]++;
  return counts;
}

/** The polarities that occur, in their usual order. */
export function classesOf(examples: readonly Example[]): Polarity[] {
  const counts = classCounts(examples);
  return POLARITIES.filter((polarity) => counts[polarity] > 0);
}

export interface Sentiment {
  /** From -1 to 1. */
  readonly score: number;
  readonly polarity: Polarity;
  /** For each of `POLARITIES`, a figure that grows with it: its probability, where the scorer has one. */
  readonly support: readonly [number, number, number];
}

export interface PostSentiment {
  readonly whole: Sentiment;
  /** By ticker, in order of appearance. */
  readonly coins: ReadonlyMap<string, Sentiment>;
}

export interface Scorer {
  /** As a report shows it. */
  readonly name: string;
  /** Changes with anything that changes a score, such as the weights. It keys the cache. */
  readonly id: string;
  /** Whether an aspect can change a score. If not, a post is scored once for all its coins. */
  readonly readsAspect: boolean;
  /** No query's sentiment depends on the others in the list. */
  score(queries: readonly Query[], controls?: Controls): Promise<Sentiment[]>;
  /** For a scorer that finds coins anyway: what `score` would say of a post and its coins, in half the time. */
  readonly scorePost?: (text: string) => PostSentiment;
  /** For a model that nopeek trained: loads the test of whether it learnt from a text. */
  seen?(): Promise<(text: string) => boolean>;
}

/** The sentiment of a classifier's probabilities, in the order of `POLARITIES`. A class that it lacks has 0. */
export function sentimentFrom(support: Sentiment['support']): Sentiment {
  return { score: support[2] - support[0], polarity: POLARITIES[support.indexOf(Math.max(...support))], support };
}

export function checkLength(text: string, subject: string): void {
  if (text.length > MAX_CHARACTERS)
    throw new InputError(`${subject} has over ${fixed(MAX_CHARACTERS, 0)} characters, the limit. Shorten or split it.`);
}
