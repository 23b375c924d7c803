// What has already scored dates in a study's holdout.
import { formatTime } from '../core/time.ts';
import { timeOf } from './dates.ts';
import type { Span } from './entries.ts';
import { type History, overlap } from './history.ts';
import type { StudyRecord } from './record.ts';

/** An earlier look at dates in a holdout. */
export interface Look {
  readonly study: string;
  readonly by: 'validation' | 'opening';
  readonly scored: Span;
  readonly bar: number;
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
      { study, by: 'validation', scored: entry.scored, bar: entry.bar, tries: trials.length },
      ...openings.map(({ scored }): Look => ({ study, by: 'opening', scored, bar: entry.bar, tries: 1 })),
    ]);
  return looks.filter(({ scored, tries }) => tries > 0 && overlap(scored, holdoutSpan(record)));
}

/** A span runs from one close to another, and people name bars by their starts. */
export function barsOfSpan({ from, to }: Span, bar: number): Span {
  return { from: formatTime(timeOf(from) - bar), to: formatTime(timeOf(to) - bar) };
}

export function describeLook({ study, by, scored, bar }: Look): string {
  const { from, to } = barsOfSpan(scored, bar);
  return `study ${study} scored ${from} to ${to} ${by === 'opening' ? 'as its holdout' : 'in validation'}`;
}
