// The scorer that a published study trains for its posts.

import { listOf, type Several } from '../core/arrays.ts';
import type { Controls } from '../core/controls.ts';
import { InputError } from '../core/errors.ts';
import { count, some } from '../core/format.ts';
import type { Comparison, Recipe } from '../reproduce/recipe.ts';
import { scorerFigures } from '../reproduce/scorer-figures.ts';
import { isModelFolder } from '../sentiment/model-folder.ts';
import { DEFAULT_SCORER, openScorer } from '../sentiment/scorers.ts';
import type { Settings } from '../study/settings.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Chosen } from './reproduce-data.ts';
import { contextOf } from './sentiment-options.ts';
import { planTraining } from './sentiment-plan.ts';

export interface ScorerFiles {
  /** Texts with labels, for the study's scorer to learn from. */
  readonly labelled?: Several<string>;
  /** What their labels mean, as for `sentimentTrain`. */
  readonly labels?: Several<string>;
}

type Scoring = Chosen & Required<Pick<Comparison, 'tables' | 'charts'>>;

const untrained = (...substitutions: string[]): Scoring => ({ substitutions, tables: [], charts: [] });

/** Trains the recipe's scorer, unless the workspace has it already, and tests it beside VADER. */
export async function scorerFor(
  name: string,
  { scorer: wanted }: Recipe,
  { scorer: named, posts, simulated, seed }: Settings,
  { labelled, labels, full }: ScorerFiles & { readonly full: boolean },
  workspace: Workspace,
  controls: Controls,
): Promise<Scoring> {
  const files = listOf(labelled);
  if (files.length > 0 && (!wanted || named !== undefined))
    throw new InputError(`${name} trains no scorer${wanted ? ' beside --scorer' : ''}. Leave out --labelled.`);
  if (!wanted) return untrained();
  const { model, title, set, sample, sets: missing } = wanted;
  if (files.length === 0 && (named !== undefined || missing !== undefined || simulated || !posts?.length))
    return untrained(
      ...(posts?.length
        ? [`The posts are scored by ${named ?? `the ${DEFAULT_SCORER} lexicon`}, in place of the authors' ${title}.`]
        : []),
      ...(missing !== undefined && named === undefined ? [missing] : []),
    );

  const { dir } = workspace;
  const training = await planTraining({
    dir,
    model,
    files,
    labels,
    set,
    seed,
    sample: full ? undefined : sample,
    ...controls,
  });
  const scorer = `${name}-${training.id}`;
  if (!isModelFolder(workspace.model(scorer))) await training.into(scorer);
  const context = await contextOf({ dir, ...controls });
  const queries = training.test.map(({ text, aspect }) => ({ text, aspect }));
  const scored = [];
  for (const each of [scorer, 'vader']) scored.push(await (await openScorer(each, context)).score(queries, controls));
  const taught = count(training.train.length + training.validation.length, 'example');
  return {
    keys: posts?.length ? { scorer } : {},
    substitutions: [
      `The ${title} learnt from ${taught} of ${some(training.sets.map((each) => each.name))}${full ? '' : '; --full takes more, if there are any'}. It is kept as --scorer ${scorer}.`,
    ],
    ...scorerFigures(wanted, training.test, scored),
  };
}
