import type { Finding } from '../core/types.ts';
import type { SourceName } from './sources.ts';
import type { Spread } from './spread.ts';

/** Rows of values, oldest first. Versions of one period follow in the order that they became known. */
export interface Observations {
  /** When each row's period starts. */
  readonly times: Float64Array;
  /** When each row could first be read, if its file or service says. */
  readonly knownAt?: Float64Array;
  /** A missing value is NaN. */
  readonly columns: ReadonlyMap<string, Float64Array>;
}

/** How one column differs from the rest of its file. */
export interface Trait {
  readonly column: string;
  readonly spread?: Spread;
  /** Where its name says that it comes from. */
  readonly publisher?: SourceName;
  /** Why it stays out of a study that does not name it. */
  readonly withheld?: string;
}

/** The observations of one file or feed. */
export interface Dataset extends Observations {
  /** The file's name, without its folder, or the feed's. */
  readonly name: string;
  readonly source: SourceName;
  /** The ticker that it gives for itself. */
  readonly symbol?: string;
  /** How long one row lasts, in milliseconds. */
  readonly period: number;
  /** The least and greatest offset from UTC, where rows are local days. Otherwise both are 0. */
  readonly utcOffsets: readonly [number, number];
  /** For a feed: when this copy was made, and what its service's client keeps from one fetch to the next. */
  readonly fetched?: { readonly at: number; readonly marks?: Readonly<Record<string, string>> };
  readonly traits?: readonly Trait[];
  /** Those of all its rows, where a study has read other `traits` from the rows before its holdout. */
  readonly laterTraits?: readonly Trait[];
  /** What was skipped or mended in reading it. */
  readonly findings: readonly Finding[];
}

export function firstRows(dataset: Dataset, count: number): Dataset {
  const head = (values: Float64Array): Float64Array => values.subarray(0, count);
  const columns = new Map([...dataset.columns].map(([name, values]) => [name, head(values)]));
  return { ...dataset, times: head(dataset.times), knownAt: dataset.knownAt && head(dataset.knownAt), columns };
}
