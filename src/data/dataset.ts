import type { Finding } from '../core/types.ts';
import type { SourceName } from './sources.ts';

/** The observations of one file, oldest first. Versions of one period follow in the order that they became known. */
export interface Dataset {
  /** The file's name, without its folder. */
  readonly name: string;
  readonly source: SourceName;
  /** The ticker that the file gives for itself. */
  readonly symbol?: string;
  /** How long one row lasts, in milliseconds. */
  readonly period: number;
  /** The least and greatest offset from UTC, where rows are local days. Otherwise both are 0. */
  readonly utcOffsets: readonly [number, number];
  /** When each row's period starts. */
  readonly times: Float64Array;
  /** When each row could first be read, if the file says. */
  readonly knownAt?: Float64Array;
  /** A missing value is NaN. */
  readonly columns: ReadonlyMap<string, Float64Array>;
  /** What was skipped in reading it. */
  readonly findings: readonly Finding[];
}
