import { listOf, type Several } from '../core/arrays.ts';
import type { Controls } from '../core/controls.ts';
import { InputError } from '../core/errors.ts';
import { count } from '../core/format.ts';
import { checked, checkedThreads } from '../core/options.ts';
import { coinsWith } from '../sentiment/coins/table.ts';
import type { ColumnOptions } from '../sentiment/labelled/columns.ts';
import { type LabelledSet, readLabelled } from '../sentiment/labelled/read.ts';
import { classCounts, type Polarity } from '../sentiment/scorer.ts';
import type { ScorerContext } from '../sentiment/scorers.ts';
import type { ClassifierOptions } from '../sentiment/transformer/classifier.ts';
import { Workspace } from '../workspace/workspace.ts';
import type { WorkspaceOptions } from './options.ts';

export interface ScorerOptions extends WorkspaceOptions, ClassifierOptions {
  /** More coins to find, each as its ticker and then its names: `WIF,dogwifhat`. */
  readonly addCoin?: Several<string>;
}

export interface LabelledFiles extends ColumnOptions {
  readonly files: Several<string>;
  /** What the labels mean, as in `0=negative,1=skip,2=positive`: one for all files, or one for each. */
  readonly labels?: Several<string>;
}

/** A labelled file, as it was understood. */
export interface SetSummary extends Omit<LabelledSet, 'examples'> {
  readonly classes: Readonly<Record<Polarity, number>>;
}

export async function contextOf(options: ScorerOptions): Promise<ScorerContext> {
  const { dir, addCoin, precision, outputs } = options;
  if (precision !== undefined) checked('precision', precision, ['int8', 'float32']);
  return {
    ...controlsOf(options),
    workspace: await Workspace.open(dir),
    coins: coinsWith(listOf(addCoin)),
    precision,
    outputs,
  };
}

export function controlsOf({ threads, signal, onProgress }: Controls): Controls {
  return { threads: checkedThreads(threads), signal, onProgress };
}

export async function readSets({ files, labels, ...columns }: LabelledFiles): Promise<LabelledSet[]> {
  const [paths, meanings] = [listOf(files), listOf(labels)];
  if (paths.length === 0) throw new InputError('Name a file of texts and their labels.');
  if (meanings.length > 1 && meanings.length !== paths.length) {
    throw new InputError(
      `--labels is given ${meanings.length} times for ${count(paths.length, 'file')}. Give it once, or once for each.`,
    );
  }
  const sets: LabelledSet[] = [];
  for (const [i, path] of paths.entries())
    sets.push(await readLabelled(path, { ...columns, labels: meanings[i] ?? meanings[0] }));
  return sets;
}

export function summaryOf({ examples, ...set }: LabelledSet): SetSummary {
  return { ...set, classes: classCounts(examples) };
}
