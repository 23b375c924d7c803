// What a reader should know about a dataset before trusting it. Nothing here changes a value.
import { count, noted, some } from '../core/format.ts';
import { DAY, formatTime } from '../core/time.ts';
import type { Finding } from '../core/types.ts';
import { seriesOf } from './as-of.ts';
import { candleFindings } from './candles.ts';
import type { Dataset } from './dataset.ts';
import { traitFindings, withheldBecause } from './traits.ts';

/** What a dataset is checked against. */
export interface Scope {
  /** The only columns that matter. By default, all that are not withheld. */
  readonly columns?: readonly string[];
  /** The time that its series should reach, and how to say that one does not. By default, its own last row. */
  readonly until?: { readonly time: number; readonly before: string };
}

/** A series that moved in most rows, and then repeats one value for this many, has stopped. */
const FROZEN_ROWS = 30;

export function checksOf(dataset: Dataset, { columns, until }: Scope): Finding[] {
  const used = columns ?? [...dataset.columns.keys()].filter((name) => !withheldBecause(dataset, name));
  return [
    ...dataset.findings,
    ...candleFindings(dataset),
    ...traitFindings(dataset, columns),
    ...stopped(
      dataset,
      used,
      until ?? { time: dataset.times[dataset.times.length - 1], before: 'before the other columns' },
    ),
    ...frozen(dataset, used),
  ];
}

function stopped(dataset: Dataset, used: readonly string[], until: NonNullable<Scope['until']>): Finding[] {
  const ended = used.flatMap((name) => {
    const last = dataset.times[(dataset.columns.get(name) as Float64Array).findLastIndex(Number.isFinite)] ?? 0;
    if (until.time - last <= 7 * DAY) return [];
    const { knownAt, shelfLives } = seriesOf(dataset, name);
    return until.time - (knownAt.at(-1) ?? -Infinity) > (shelfLives.at(-1) ?? 0) ? [{ name, last }] : [];
  });
  if (ended.length === 0) return [];
  const last = formatTime(Math.max(...ended.map((column) => column.last)));
  const names = some(ended.map(({ name }) => name));
  const what =
    ended.length === used.length ? 'It stops at' : ended.length > 1 ? `${names} stop by` : `${names} stops at`;
  return [{ code: 'stale', message: `${what} ${last}, ${until.before}. Later dates count as missing.` }];
}

function frozen({ times, columns }: Dataset, used: readonly string[]): Finding[] {
  const stuck = used.flatMap((name) => {
    const all = columns.get(name) as Float64Array;
    const last = all[all.findLastIndex(Number.isFinite)];
    const change = all.findLastIndex((value) => value !== last && !Number.isNaN(value));
    const repeats = all.subarray(change + 1).filter(Number.isFinite).length;
    if (repeats < FROZEN_ROWS || change < FROZEN_ROWS) return [];
    const before = all.subarray(change - FROZEN_ROWS, change + 1).filter(Number.isFinite);
    if (new Set(before).size <= FROZEN_ROWS / 2) return [];
    return [`${name} (${count(repeats, 'row')} from ${formatTime(times[all.indexOf(last, change)])})`];
  });
  return noted(
    'stale',
    stuck.length,
    `The last value only repeats, as if the series had stopped: ${some(stuck)}. It is kept as given.`,
  );
}
