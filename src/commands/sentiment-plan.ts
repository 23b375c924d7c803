// From the options of a training to its examples, its teacher and its id.

import { resolve } from 'node:path';
import { listOf, mapValues, type Several } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';
import { count } from '../core/format.ts';
import { idOf } from '../core/hash.ts';
import { checked, wholeNumber } from '../core/options.ts';
import type { Params } from '../core/types.ts';
import { gridOf } from '../sentiment/grid.ts';
import { split } from '../sentiment/labelled/split.ts';
import { MODEL_FORMAT, readSeen, writeModel } from '../sentiment/model-folder.ts';
import type { Example } from '../sentiment/scorer.ts';
import { modelNamed, trainerOf } from '../sentiment/scorers.ts';
import { taughtBy } from '../sentiment/teaching.ts';
import { textKey } from '../sentiment/text/keys.ts';
import type { Training } from '../sentiment/trainer.ts';
import { Workspace } from '../workspace/workspace.ts';
import type { WorkspaceOptions } from './options.ts';
import { controlsOf } from './sentiment-options.ts';
import { type Mix, type MixOptions, mixOf } from './sentiment-sets.ts';
import { checkTeacher, type TeacherOptions, teacherOf } from './sentiment-teacher.ts';

export interface TrainOptions extends WorkspaceOptions, MixOptions, TeacherOptions {
  /** The kind of model: `ngram` (the default) or `hdba`. */
  readonly model?: string;
  /** The pretrained model to start from, for a kind that has one. */
  readonly encoder?: string;
  /** Its name in the workspace. Default: its kind. */
  readonly name?: string;
  /** A folder to write it to instead. */
  readonly out?: string;
  /** The values to try for some settings, as in `{ c: [1, 2] }`. */
  readonly set?: Readonly<Record<string, Several<Params[string]>>>;
  /** The share of the examples that is kept from training, and scored once at the end. Default 0.15. */
  readonly test?: number;
  /** The share of the rest on which settings are chosen. Default 0.15. */
  readonly validation?: number;
  readonly seed?: number;
}

export interface TrainingPlan extends Mix, Record<'train' | 'validation' | 'test', readonly Example[]> {
  /** The hash of all that decides the model. */
  readonly id: string;
  readonly seen: number;
  /** Trains it, and keeps it in the workspace under a name, or else in the folder `out`. */
  into(name: string, out?: string): Promise<Training & { readonly folder: string }>;
}

/** Checks the options, and reads and splits the examples. */
export async function planTraining(options: TrainOptions & { readonly model: string }): Promise<TrainingPlan> {
  const { model, seed = 1 } = options;
  const controls = controlsOf(options);
  const { test: testShare = 0.15, validation: validationShare = 0.15 } = options;
  checked('test', testShare, { min: 0, max: 0.9, whole: false });
  checked('validation', validationShare, { min: 0.01, max: 0.9, whole: false });
  wholeNumber('seed', seed, 0, 2 ** 32);
  const trainer = await trainerOf(model);
  const grid = gridOf(trainer.space, mapValues(options.set ?? {}, listOf<Params[string]>));
  const workspace = await Workspace.open(options.dir);
  const needless = (['encoder', 'teacher'] as const).find((key) => options[key] !== undefined && !trainer.pretrained);
  if (needless)
    throw new InputError(`The model ${model} has no ${needless}. Add --model hdba, or leave out --${needless}.`);
  const parent = options.encoder && modelNamed(options.encoder, workspace);
  const encoder = parent ?? options.encoder;

  const { sets, ranking } = await mixOf(options, seed, trainer.pretrained ? workspace : undefined);
  const teacher = await teacherOf(options, seed);
  // A model that goes on from another, or is taught by it, has seen all that the other has.
  const parents = [parent, teacher?.folder].flatMap((each) => each || []);
  const wasSeen = await readSeen(...parents);
  const { kept, held } = split(
    sets.flatMap(({ examples }) => examples),
    testShare,
    ['test', seed],
  );
  const test = held.filter(({ text }) => !wasSeen(text));
  const { kept: train, held: validation } = split(kept, validationShare, ['validation', seed]);
  if (new Set(train.map(({ polarity }) => polarity)).size < 2 || validation.length === 0) {
    throw new InputError(
      `${count(kept.length + test.length, 'example')} cannot train a model. It needs two classes or more, with ten different texts or more in each.`,
    );
  }

  if (teacher) await checkTeacher(teacher, kept, grid, controls);

  const examples = [train, validation].map((part) => part.map((each) => JSON.stringify(each)));
  const heldKeys = new Set(teacher && held.map(({ text }) => textKey(text)));
  const unlabelled = teacher?.texts.filter((text) => !heldKeys.has(textKey(text))) ?? [];
  const id = idOf([MODEL_FORMAT, model, grid, seed, encoder, ...examples, teacher?.scorer.id, unlabelled]);
  const into: TrainingPlan['into'] = async (name, out) => {
    const folder = out === undefined ? workspace.model(name) : resolve(out);
    if (folder === teacher?.folder)
      throw new InputError(`The new model would replace its teacher, ${folder}. Give it another --name.`);
    if (out === undefined) await workspace.create();
    const training = await writeModel(
      folder,
      { id, trainer: model, sets: sets.map((set) => set.name) },
      { texts: kept.map(({ text }) => text).concat(unlabelled), parents },
      async (draft) => {
        const taught = teacher && (await taughtBy(teacher.scorer, kept, unlabelled, controls));
        return trainer.train({ train, validation, taught, grid, seed, encoder, folder: draft }, controls);
      },
    );
    return { ...training, folder };
  };
  return { id, sets, ranking, train, validation, test, seen: held.length - test.length, into };
}
