// What has already scored dates in a study's holdout.
import { formatTime } from '../core/time.ts';
import type { Span } from './entries.ts';
import { type History, overlap } from './history.ts';
import { timeOf } from './inputs.ts';
import type { StudyRecord } from './record.ts';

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
