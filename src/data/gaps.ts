import { count, some } from '../core/format.ts';
import { DAY, formatTime } from '../core/time.ts';
import { periodEnd } from './period.ts';

export interface Gaps {
  /** How many periods have no row. */
  readonly missing: number;
  /** How many separate gaps they form. */
  readonly stretches: number;
  /** The longest gaps, each by its first and last missing period. */
  readonly longest: readonly { readonly from: string; readonly to: string }[];
  /** The series skips Saturdays and Sundays, which are then not counted as missing. */
  readonly weekdaysOnly: boolean;
}

const LISTED = 5;

const isWeekend = (time: number): boolean => new Date(time).getUTCDay() % 6 === 0;

export function gapsIn(times: Float64Array, period: number): Gaps {
  const weekdaysOnly = period === DAY && times.length >= 14 && !times.some(isWeekend);
  const gaps: { from: number; to: number; missing: number }[] = [];
  for (let i = 1; i < times.length; i++) {
    const from = periodEnd(times[i - 1], period);
    let missing = Math.floor((times[i] - from) / period + 0.1);
    if (period >= 30 * DAY && times[i] < periodEnd(from, period)) missing = 0;
    if (weekdaysOnly) for (let day = from; day < times[i]; day += DAY) missing -= Number(isWeekend(day));
    if (missing > 0) gaps.push({ from, to: Math.max(from, times[i] - period), missing });
  }
  const longest = gaps.toSorted((a, b) => b.missing - a.missing).slice(0, LISTED);
  return {
    missing: gaps.reduce((total, gap) => total + gap.missing, 0),
    stretches: gaps.length,
    longest: longest
      .sort((a, b) => a.from - b.from)
      .map(({ from, to }) => ({ from: formatTime(from), to: formatTime(to) })),
    weekdaysOnly,
  };
}

export function describeGaps({ missing, stretches, longest, weekdaysOnly }: Gaps): string {
  if (missing === 0) return weekdaysOnly ? 'none on weekdays' : 'none';
  const total = `${count(missing, weekdaysOnly ? 'weekday' : 'row')} missing`;
  if (weekdaysOnly) return `${total}, holidays included`;
  const spans = longest.map(({ from, to }) => (from === to ? from : `${from} to ${to}`));
  return `${total}${stretches > LISTED ? ` in ${count(stretches, 'gap')}, the longest being` : ':'} ${some(spans)}`;
}
