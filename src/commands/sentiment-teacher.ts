// The larger model that teaches a new one, and the texts without labels that it is asked about.

import { listOf, type Several } from '../core/arrays.ts';
import type { Controls } from '../core/controls.ts';
import { InputError } from '../core/errors.ts';
import type { Params } from '../core/types.ts';
import { classesOf, type Example, POLARITIES, type Scorer } from '../sentiment/scorer.ts';
import { BUILT_IN, modelNamed, openScorer } from '../sentiment/scorers.ts';
import { contextOf, type ScorerOptions } from './sentiment-options.ts';
import { atMost, type MixOptions, textsIn } from './sentiment-sets.ts';

/** Each costs as much time as a labelled one. */
const UNLABELLED_SAMPLE = 15_000;

export interface TeacherOptions extends Pick<ScorerOptions, 'outputs'> {
  /** A trained model or a checkpoint, whose answers are learnt beside the labels. */
  readonly teacher?: string;
  /** Tables of more texts for the teacher to answer, such as your posts. */
  readonly unlabelled?: Several<string>;
}

interface Teacher {
  readonly scorer: Scorer;
  /** If nopeek trained it. */
  readonly folder?: string;
  readonly texts: readonly string[];
}

export async function teacherOf(
  options: TeacherOptions & MixOptions & ScorerOptions,
  seed: number,
): Promise<Teacher | undefined> {
  const { teacher, sample = UNLABELLED_SAMPLE } = options;
  const files = listOf(options.unlabelled);
  if (teacher === undefined) {
    if (files.length > 0) throw new InputError('--unlabelled needs --teacher, with a model that answers those texts.');
    return undefined;
  }
  if (BUILT_IN.has(teacher))
    throw new InputError(
      `${teacher} gives no probabilities, so it cannot teach. Name a trained model or a checkpoint.`,
    );
  const context = await contextOf(options);
  const scorer = await openScorer(teacher, context);
  let texts: string[] = [];
  for (const file of files) texts = texts.concat(atMost(await textsIn(file, options), sample, seed));
  return { scorer, folder: modelNamed(teacher, context.workspace), texts };
}

/** Refuses a teacher that would teach nothing, or teach a class away. */
export async function checkTeacher(
  { scorer }: Teacher,
  examples: readonly Example[],
  grid: readonly Params[],
  { threads }: Controls,
): Promise<void> {
  // A transformer keeps the threads of its first call.
  const [{ support }] = await scorer.score(examples.slice(0, 1), { threads });
  const lacking = classesOf(examples).find((each) => support[POLARITIES.indexOf(each)] === 0);
  if (lacking)
    throw new InputError(
      `${scorer.name} never says ${lacking}, so it cannot teach these examples. Name one that does.`,
    );
  if (examples.some(({ aspect }) => aspect) && grid.some(({ aspect, head }) => aspect !== 'yes' || head === 'none'))
    throw new InputError(
      'A teacher of aspects needs aspect=yes, and a head other than none. Change those, or leave out --teacher.',
    );
}
