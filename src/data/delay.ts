import { indexFrom, mapped } from '../core/arrays.ts';
import type { Bars } from '../core/types.ts';
import { seriesOf } from './as-of.ts';
import type { Dataset } from './dataset.ts';
import { periodEnd } from './period.ts';

/** The median number of closes from the end of a value's period until it is known, among those that these bars saw. */
export function usualDelay({ times, bar }: Bars, dataset: Dataset, column: string, lag?: number): number {
  const series = seriesOf(dataset, column, lag);
  const [start, end] = [times[0], times[times.length - 1] + bar + 1].map((time) => indexFrom(series.knownAt, time));
  const closeAfter = (time: number): number => Math.ceil((time - times[0]) / bar);
  const delays = mapped(
    series.knownAt.subarray(start, end),
    (known, i) => closeAfter(known) - closeAfter(periodEnd(series.times[start + i], dataset.period)),
  ).sort();
  return Math.max(0, delays[(delays.length - 1) >> 1] ?? 0);
}
