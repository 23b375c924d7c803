import { InputError } from '../core/errors.ts';
import { quote, some } from '../core/format.ts';
import type { Bars } from '../core/types.ts';
import { allAsOf } from './as-of.ts';
import type { Dataset } from './dataset.ts';
import type { BarPosts } from './post-words.ts';
import { type Family, SOURCES } from './sources.ts';
import { withheldBecause } from './traits.ts';

export interface Column {
  readonly name: string;
  readonly family: Family;
  /** The latest value known at each bar's close, or NaN. */
  readonly values: Float64Array;
}

/** One coin's bars, and what else was known at each close. Nothing after the panel sees raw observations. */
export interface Panel extends Bars {
  readonly coin: string;
  readonly columns: readonly Column[];
  /** Where a model reads their words. */
  readonly posts?: BarPosts;
}

/** How a study uses one dataset. */
export interface Use {
  /** In milliseconds, from the end of a period until its value counts as known. */
  readonly lag?: number;
  /** The columns to take. By default, all but the withheld ones. */
  readonly columns?: readonly string[];
}

/** When each bar's decision is made: at its close. */
function decisionTimes({ times, bar }: Bars): Float64Array {
  return times.map((time) => time + bar);
}

/** The names of the columns in use, sorted so that their order in the file changes no result. */
export function chosenColumns(dataset: Dataset, use: Use): string[] {
  const all = [...dataset.columns.keys()];
  const named = use.columns?.map((wanted) => {
    const name = all.find((each) => each.toLowerCase() === wanted.toLowerCase());
    if (name !== undefined) return name;
    throw new InputError(`${dataset.name} has no column of numbers named ${quote(wanted)}. It has ${some(all, 30)}.`);
  });
  const chosen = named ?? all.filter((name) => !withheldBecause(dataset, name));
  if (chosen.length === 0) {
    throw new InputError(
      `Every column of ${dataset.name} is left out by default: ${withheldBecause(dataset, all[0])}. ` +
        'To use one all the same, name it under `columns` in a study file.',
    );
  }
  return [...new Set(chosen)].sort((a, b) => (a.toLowerCase() < b.toLowerCase() ? -1 : 1));
}

/** A dataset's columns as each of the bars' decisions saw them. */
export function columnsAsOf(bars: Bars, dataset: Dataset, use: Use): Column[] {
  const names = chosenColumns(dataset, use);
  const values = allAsOf(dataset, names, use.lag, decisionTimes(bars));
  return names.map((name, i) => ({
    name: columnName(dataset, name),
    family: SOURCES[dataset.source].family,
    values: values[i],
  }));
}

/** What the panel calls one of a dataset's columns. */
export function columnName({ name, source, fetched }: Dataset, column: string): string {
  return `${source === 'posts' ? source : fetched ? name : name.replace(/\.\w+$/, '')}.${column}`;
}
