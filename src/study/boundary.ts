// Where a study's holdout starts, and what has looked at it.
import { indexFrom } from '../core/arrays.ts';
import { idOf } from '../core/hash.ts';
import { formatTime } from '../core/time.ts';
import type { Bars } from '../core/types.ts';
import type { Span } from './entries.ts';
import { type History, overlap, type StudyRecord } from './history.ts';
import { timeOf } from './inputs.ts';
import type { Settings } from './settings.ts';

export const DEVELOPMENT_SHARE = 0.8;
/** A study gives up dates to keep another's holdout sealed, as long as this share stays for development. */
const LEAST_DEVELOPMENT = 0.5;

export function fingerprintOf({ times, close }: Bars): string {
  return idOf([times.subarray(0, 100), close.subarray(0, 100)]);
}

/** The holdout is the last fifth, or starts earlier where that keeps an earlier study's holdout unseen. */
export function holdoutRow(settings: Settings, coin: string, bars: Bars, history: History): number {
  const { times, bar } = bars;
  if (settings.holdoutFrom !== undefined) return indexFrom(times, timeOf(settings.holdoutFrom));
  const usual = Math.floor(DEVELOPMENT_SHARE * times.length);
  const rowOf = ({ entry }: StudyRecord): number => indexFrom(times, timeOf(entry.dates.holdout));
  const earlier = history
    .rivals({ coin, fingerprint: fingerprintOf(bars), settings })
    .filter((rival) => rival.entry.settings.to === settings.to && rowOf(rival) <= usual);

  // Bars that only extend an earlier study's leave its holdout where it was, and join it.
  const extended = earlier.find(
    ({ entry }) =>
      entry.bar === bar && entry.settings.holdoutFrom === undefined && timeOf(entry.dates.first) === times[0],
  );
  if (extended) return rowOf(extended);
  const sealed = earlier.filter((rival) => rival.finished && looksAt(rival, history).length === 0);
  return Math.min(usual, ...sealed.map(rowOf).filter((row) => row >= LEAST_DEVELOPMENT * times.length));
}

/** An earlier look at dates in a holdout. */
export interface Look {
  readonly study: string;
  readonly by: 'validation' | 'opening';
  readonly scored: Span;
  /** How many forecasts it scored there. */
  readonly tries: number;
}

export function holdoutSpan({ entry: { dates, bar } }: StudyRecord): Span {
  return { from: formatTime(timeOf(dates.holdout) + bar), to: formatTime(timeOf(dates.last) + bar) };
}

/** Whatever has scored dates in this study's holdout, for the same coin and target. */
export function looksAt(record: StudyRecord, history: History): Look[] {
  const looks = history
    .rivals(record.entry)
    .flatMap(({ id: study, entry, trials, openings }): Look[] => [
      { study, by: 'validation', scored: entry.scored, tries: trials.length },
      ...openings.map(({ scored }): Look => ({ study, by: 'opening', scored, tries: 1 })),
    ]);
  return looks.filter(({ scored, tries }) => tries > 0 && overlap(scored, holdoutSpan(record)));
}

export function describeLook({ study, by, scored }: Look): string {
  return `study ${study} scored ${scored.from} to ${scored.to} ${by === 'opening' ? 'as its holdout' : 'in validation'}`;
}
