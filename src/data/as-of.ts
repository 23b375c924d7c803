// The one clock: when each observation could first be read, and so which value a decision sees.
import { pick, presentIn, range } from '../core/arrays.ts';
import { hashOf } from '../core/hash.ts';
import { DAY, formatDuration } from '../core/time.ts';
import type { Dataset } from './dataset.ts';
import { nominal, periodEnd } from './period.ts';
import { SOURCES, type Source, type SourceName } from './sources.ts';
import { spreadEnd } from './spread.ts';
import { traitOf } from './traits.ts';

/** One column's observations, in the order that they became known. */
export interface Series {
  /** How long after it became known each observation still stands in for the present. */
  readonly shelfLives: Float64Array;
  readonly times: Float64Array;
  readonly knownAt: Float64Array;
  /** Where each is among the column's `values`. */
  readonly rows: Float64Array;
  readonly values: Float64Array;
}

/** A study's `lag` replaces the guess for an unknown source, but cannot bring a known one's publication forward. */
function lagOf(sources: readonly SourceName[], lag: number | undefined): Source['lag'] {
  const counted = sources.map((name): Source => SOURCES[name]).filter(({ guessed }) => lag === undefined || !guessed);
  return (end, period) =>
    counted.reduce((longest, source) => Math.max(longest, source.lag(end, period)), lag ?? -Infinity);
}

export function seriesOf(dataset: Dataset, column: string, lag?: number): Series {
  const all = dataset.columns.get(column) as Float64Array;
  const present = presentIn(all);
  const times = pick(dataset.times, present);
  const { spread, publisher = dataset.source } = traitOf(dataset, column) ?? {};
  const { fleeting }: Source = SOURCES[dataset.source];
  const periods = fleeting ? times.map(() => dataset.period) : ownPeriods(times, dataset.period);
  const ends = times.map((time, i) => periodEnd(time, periods[i]));
  for (let i = 0; spread && i < times.length; i++) {
    ends[i] = Math.max(ends[i], spreadEnd(times[i], spread));
    periods[i] = Math.max(periods[i], spread.period);
  }
  const delay = lagOf([dataset.source, publisher], lag);
  const west = -Math.min(0, dataset.utcOffsets[0]);
  const least = (dataset.fetched && lag) || -Infinity;
  const knownAt = dataset.knownAt
    ? pick(dataset.knownAt, present).map((time, i) => Math.max(time, ends[i] + least))
    : ends.map((end, i) => end + west + delay(end + west, periods[i]));
  const order = range(0, times.length);
  if (knownAt.some((time, i) => time < knownAt[i - 1])) order.sort((a, b) => knownAt[a] - knownAt[b] || a - b);
  return {
    shelfLives: pick(periods, order).map((period) => (fleeting ? 0 : shelfLife(period))),
    times: pick(times, order),
    knownAt: pick(knownAt, order),
    rows: pick(present, order),
    values: all,
  };
}

/**
 * A value that stands apart from both its neighbours describes that longer stretch: a monthly column in a daily file,
 * or the weekly years of a file that later turns daily.
 */
function ownPeriods(times: Float64Array, shortest: number): Float64Array {
  const step = (i: number): number => (i >= 1 && i < times.length ? times[i] - times[i - 1] : Infinity);
  return times.map((_, i) => {
    const apart = Math.min(step(i), step(i + 1 < times.length ? i + 1 : i - 1));
    return apart > shortest && apart < Infinity ? Math.max(shortest, nominal(apart)) : shortest;
  });
}

/** How long a value stands in for the present: over closed markets and a late release, but not once a series stops. */
function shelfLife(period: number): number {
  return 7 * DAY + 2 * period;
}

/** For each decision time, the latest known version of the latest known period; NaN if there is none, or it is stale. */
export function asOf(series: Series, decisions: Float64Array): Float64Array {
  return valuesAt(series.values, rowsAsOf(series, decisions));
}

/** `asOf` for several columns. Those that are filled in the same rows, and have the same traits, share the work. */
export function allAsOf(
  dataset: Dataset,
  columns: readonly string[],
  lag: number | undefined,
  decisions: Float64Array,
): Float64Array[] {
  const found = new Map<string, Int32Array>();
  return columns.map((column) => {
    const values = dataset.columns.get(column) as Float64Array;
    const key = hashOf([{ ...traitOf(dataset, column), column: '' }, values.includes(NaN) && presentIn(values)]);
    const rows = found.get(key) ?? rowsAsOf(seriesOf(dataset, column, lag), decisions);
    found.set(key, rows);
    return valuesAt(values, rows);
  });
}

function valuesAt(values: Float64Array, rows: Int32Array): Float64Array {
  const seen = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) seen[i] = rows[i] < 0 ? NaN : values[rows[i]];
  return seen;
}

function rowsAsOf({ shelfLives, times, knownAt, rows }: Series, decisions: Float64Array): Int32Array {
  const seen = new Int32Array(decisions.length).fill(-1);
  let next = 0;
  let latest = -1;
  for (let row = 0; row < decisions.length; row++) {
    for (; next < times.length && knownAt[next] <= decisions[row]; next++) {
      if (latest < 0 || times[next] >= times[latest]) latest = next;
    }
    if (latest >= 0 && decisions[row] - knownAt[latest] <= shelfLives[latest]) seen[row] = rows[latest];
  }
  return seen;
}

/** In words: when a row counts as known and, for daily rows and bars, which close first uses it. */
export function describeLag(dataset: Dataset, bar: number, lag?: number): string {
  if (dataset.knownAt && !dataset.fetched) return 'known when its own column of release times says';
  const source: Source = SOURCES[dataset.source];
  if (source.known) return source.known + (lag ? `, and at least ${formatDuration(lag)} after its period ends` : '');
  // A midweek row stands for all.
  const delay = lagOf([dataset.source], lag)(0, dataset.period);
  const known =
    delay < 0
      ? `published ${formatDuration(dataset.period + delay)} into its period`
      : `known ${delay === 0 ? 'as' : `${formatDuration(delay)} after`} its period ends`;
  if (dataset.period !== DAY || bar !== DAY) return known;
  const days = Math.ceil(delay / DAY);
  const close = days <= 0 ? "that day's close" : days === 1 ? "the next day's close" : `the close ${days} days later`;
  return `${known}, so first used at ${close}`;
}
