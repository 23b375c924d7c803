// Distillation (Hinton, Vinyals and Dean, 2015): a larger model answers questions that nobody labelled, and a smaller
// one learns from those answers.
import type { Controls } from '../core/controls.ts';
import { sum } from '../stats/moments.ts';
import type { Example, Query, Scorer } from './scorer.ts';
import { withoutHandles, withoutLinks } from './text/clean.ts';
import { countedAs } from './text/words.ts';

/** Softens the teacher's probabilities, whose doubts say what a label cannot. */
const TEMPERATURE = 2;
/** The answers about a text's words weigh as much as so many labels, and so does the one about the whole. */
const WEIGHT = 2;
/** Words further on may lie past the tokens that a model reads at once. */
const FIRST_CHARACTERS = 400;

/** A teacher's answer. */
export interface Taught extends Query {
  /** For each of `POLARITIES`, its weight in the loss, where a label has 1. */
  readonly target: readonly number[];
}

/** Asks about the examples' texts and the others, as the examples do: about the whole, or each word as an aspect. */
export async function taughtBy(
  teacher: Scorer,
  examples: readonly Example[],
  unlabelled: readonly string[],
  controls: Controls,
): Promise<Taught[]> {
  const byWord = teacher.readsAspect && examples.some(({ aspect }) => aspect);
  const whole = !byWord || examples.some(({ aspect }) => !aspect);
  const queries = [...new Set([...examples.map(({ text }) => text), ...unlabelled])].flatMap((text) => [
    ...(whole ? [{ text, weight: WEIGHT }] : []),
    ...(byWord ? wordsOf(text) : []).map((aspect, _, all) => ({ text, aspect, weight: WEIGHT / all.length })),
  ]);
  const answers = await teacher.score(queries, controls);
  return queries.map(({ weight, ...query }, i) => {
    const softened = answers[i].support.map((chance) => chance ** (1 / TEMPERATURE));
    return { ...query, target: softened.map((each) => (weight * each) / sum(softened)) };
  });
}

function wordsOf(text: string): string[] {
  const prose = withoutHandles(withoutLinks(text)).slice(0, FIRST_CHARACTERS).toLowerCase();
  return [...new Set(prose.match(/\p{L}{2,}/gu))].filter((word) => countedAs(word, { stop: true }));
}
