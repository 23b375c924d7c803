// Where a study's holdout starts.
import { indexFrom } from '../core/arrays.ts';
import { idOf } from '../core/hash.ts';
import type { Bars } from '../core/types.ts';
import { timeOf } from './dates.ts';
import type { History } from './history.ts';
import { type Prepared, studyCoin } from './inputs.ts';
import { looksAt } from './looks.ts';
import type { StudyRecord } from './record.ts';

export const DEVELOPMENT_SHARE = 0.8;
/** A study gives up dates to keep another's holdout sealed, as long as this share stays for development. */
const LEAST_DEVELOPMENT = 0.5;

export function fingerprintOf({ times, close }: Bars): string {
  return idOf([times.subarray(0, 100), close.subarray(0, 100)]);
}

/** The recorded studies of this coin and target. */
export function rivalsOf({ settings, inputs }: Prepared, bars: Bars, history: History): StudyRecord[] {
  return history.rivals({ coin: studyCoin(settings, inputs), fingerprint: fingerprintOf(bars), settings });
}

/** The holdout is the last fifth, or starts earlier where that keeps an earlier study's holdout unseen. */
export function holdoutRow(prepared: Prepared, bars: Bars, history: History): number {
  const { settings, inputs } = prepared;
  const { times, bar } = bars;
  if (settings.holdoutFrom !== undefined) return indexFrom(times, timeOf(settings.holdoutFrom));
  const usual = Math.floor(DEVELOPMENT_SHARE * times.length);
  const rowOf = ({ entry }: StudyRecord): number => indexFrom(times, timeOf(entry.dates.holdout));
  const earlier = rivalsOf(prepared, bars, history).filter((rival) => rowOf(rival) <= usual);

  // Bars that only extend an earlier study's leave its holdout where it was, and join it.
  const extended = earlier.find(
    ({ entry }) =>
      entry.bar === bar &&
      entry.settings.holdoutFrom === undefined &&
      timeOf(entry.dates.first) === times[0] &&
      // An end that short inputs set moves as they grow.
      (entry.settings.to === settings.to || (entry.data.short && inputs.short)),
  );
  if (extended) return rowOf(extended);
  const sealed = earlier.filter((rival) => rival.finished && looksAt(rival, history).length === 0);
  return Math.min(usual, ...sealed.map(rowOf).filter((row) => row >= LEAST_DEVELOPMENT * times.length));
}

/** Where each unopened holdout of this coin starts among the bars, whatever its target. */
export function sealedRows(coin: string, bars: Bars, history: History): number[] {
  return history
    .ofCoin({ coin, fingerprint: fingerprintOf(bars) })
    .filter((study) => looksAt(study, history).length === 0 && timeOf(study.entry.dates.last) >= bars.times[0])
    .map(({ entry }) => indexFrom(bars.times, timeOf(entry.dates.holdout)));
}
