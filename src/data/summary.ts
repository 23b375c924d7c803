import { indexFrom } from '../core/arrays.ts';
import { formatTime } from '../core/time.ts';
import type { Finding } from '../core/types.ts';
import { checksOf, type Scope } from './checks.ts';
import type { Dataset } from './dataset.ts';
import { type Gaps, gapsIn } from './gaps.ts';
import { formatPeriod } from './period.ts';
import { SOURCES } from './sources.ts';

export interface DatasetSummary {
  readonly name: string;
  readonly source: string;
  /** The length of one row: `1d`, `4h`, `month`. */
  readonly period: string;
  readonly from: string;
  readonly to: string;
  readonly rows: number;
  /** How many of the rows add to, or change, an earlier row of their period. */
  readonly revisions: number;
  readonly columns: readonly string[];
  readonly gaps: Gaps;
  readonly findings: readonly Finding[];
}

/** Gaps are sought `within` the given times only. */
export function summarise(
  dataset: Dataset,
  scope: Scope = {},
  within = { from: -Infinity, to: Infinity },
): DatasetSummary {
  const { name, source, period, times } = dataset;
  const columns = [...dataset.columns.values()];
  const filled = times.filter((_, row) => columns.some((values) => !Number.isNaN(values[row])));
  return {
    name,
    source: SOURCES[source].title,
    period: formatPeriod(period),
    from: formatTime(times[0]),
    to: formatTime(times[times.length - 1]),
    rows: times.length,
    revisions: times.filter((time, row) => time === times[row - 1]).length,
    columns: [...dataset.columns.keys()],
    gaps: gapsIn(filled.subarray(indexFrom(filled, within.from), indexFrom(filled, within.to + 1)), period),
    findings: checksOf(dataset, scope),
  };
}
