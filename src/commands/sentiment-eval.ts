import { listOf, type Several } from '../core/arrays.ts';
import type { Controls } from '../core/controls.ts';
import { InputError } from '../core/errors.ts';
import { count } from '../core/format.ts';
import type { Finding } from '../core/types.ts';
import type { LabelledSet } from '../sentiment/labelled/read.ts';
import type { Classification, Comparison } from '../sentiment/metrics.ts';
import type { Scorer, Sentiment } from '../sentiment/scorer.ts';
import { DEFAULT_SCORER, openScorer } from '../sentiment/scorers.ts';
import {
  contextOf,
  type LabelledFiles,
  readSets,
  type ScorerOptions,
  type SetSummary,
  summaryOf,
} from './sentiment-options.ts';

export interface EvalOptions extends ScorerOptions, LabelledFiles {
  /** Default: `crypto` and `vader`. */
  readonly scorer?: Several<string>;
  /** Also scores texts that a model was trained on, which flatters it. */
  readonly keepSeen?: boolean;
}

export interface EvaluatedSet extends SetSummary {
  /** The examples scored. */
  readonly n: number;
  /** The accuracy of always calling the largest class. */
  readonly baseRate: number;
  readonly scorers: readonly (Classification & { readonly name: string })[];
  readonly comparisons: readonly (Comparison & { readonly scorers: readonly [string, string] })[];
}

export interface EvalResult {
  readonly sets: readonly EvaluatedSet[];
  readonly findings: readonly Finding[];
}

/** Judges scorers side by side on each labelled file. A text that any of them was trained on is left out for all. */
export async function sentimentEval({
  scorer = [DEFAULT_SCORER, 'vader'],
  keepSeen,
  ...options
}: EvalOptions): Promise<EvalResult> {
  const context = await contextOf(options);
  const sets = await readSets(options);
  const scorers = new Map<string, Scorer>();
  for (const name of listOf(scorer)) scorers.set(name, await openScorer(name, context));

  const findings: Finding[] = [];
  let unseen = sets;
  for (const [name, { seen }] of scorers) {
    const isSeen = await seen?.();
    if (!isSeen) continue;
    unseen = unseen.map((set) => {
      const examples = set.examples.filter(({ text }) => !isSeen(text));
      const known = set.examples.length - examples.length;
      if (examples.length === 0 && !keepSeen) {
        throw new InputError(`${name} was trained on every text in ${set.name}. Evaluate it on other texts.`);
      }
      const outcome = keepSeen ? 'They are scored, so its figures are too high' : 'They are left out for every scorer';
      const message = `${name} was trained on the text of ${count(known, 'example')} in ${set.name}. ${outcome}.`;
      if (known > 0) findings.push({ code: 'trained-on', message, file: set.name });
      return keepSeen ? set : { ...set, examples };
    });
  }

  const evaluated: EvaluatedSet[] = [];
  for (const set of unseen) evaluated.push(await evaluate(set, scorers, context));
  return { sets: evaluated, findings };
}

export async function evaluate(
  set: LabelledSet,
  scorers: ReadonlyMap<string, Scorer>,
  controls: Controls,
): Promise<EvaluatedSet> {
  // Student's distribution takes a tenth of a second to load, which other commands should not pay.
  const { classificationOf, compare } = await import('../sentiment/metrics.ts');
  const { examples } = set;
  // A scorer is never handed the labels.
  const queries = examples.map(({ text, aspect }) => ({ text, aspect }));
  const scored: { name: string; sentiments: Sentiment[] }[] = [];
  for (const [name, scorer] of scorers) {
    controls.onProgress?.({
      task: `Scoring ${count(examples.length, 'example')}`,
      done: scored.length,
      total: scorers.size,
    });
    scored.push({ name, sentiments: await scorer.score(queries, controls) });
  }
  const summary = summaryOf(set);
  return {
    ...summary,
    n: examples.length,
    baseRate: Math.max(...Object.values(summary.classes)) / examples.length,
    scorers: scored.map(({ name, sentiments }) => ({ name, ...classificationOf(examples, sentiments) })),
    comparisons: scored.flatMap((first, i) =>
      scored.slice(i + 1).map((second) => ({
        scorers: [first.name, second.name] as const,
        ...compare(examples, first.sentiments, second.sentiments),
      })),
    ),
  };
}
