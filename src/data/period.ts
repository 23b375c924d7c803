import { indexFrom, mapped } from '../core/arrays.ts';
import { DAY, formatDuration, parseDuration } from '../core/time.ts';

/** Calendar periods differ in length, so each is known by a nominal one. */
export const CALENDAR = [
  { name: 'month', months: 1, days: 30, slack: 3 },
  { name: 'quarter', months: 3, days: 91, slack: 4 },
  { name: 'year', months: 12, days: 365, slack: 4 },
];

export const CALENDAR_BY_PERIOD = new Map(CALENDAR.map((calendar) => [calendar.days * DAY, calendar]));
const USUAL = '1m 5m 15m 30m 1h 2h 4h 6h 8h 12h 1d 1w'.split(' ').map(parseDuration);

/** How long each row lasts: the median step between sorted times. A day if there is only one. */
export function periodOf(times: Float64Array): number {
  const all = mapped(times.subarray(1), (time, i) => time - times[i]).sort();
  const steps = all.subarray(indexFrom(all, Number.MIN_VALUE));
  return nominal(steps[(steps.length - 1) >> 1] ?? DAY);
}

/** The period that a step stands for. Stamps jitter, months differ, and local days are an hour off twice a year. */
export function nominal(step: number): number {
  const calendar = CALENDAR.find(({ days, slack }) => Math.abs(step / DAY - days) <= slack);
  return calendar ? calendar.days * DAY : (USUAL.find((period) => Math.abs(step - period) <= period / 20) ?? step);
}

export function isCalendarPeriod(period: number): boolean {
  return CALENDAR_BY_PERIOD.has(period);
}

/** When the period that a time stamps is over. A month ends with the calendar's, whichever of its days stamps it. */
export function periodEnd(start: number, period: number): number {
  const calendar = CALENDAR_BY_PERIOD.get(period);
  if (!calendar) return start + period;
  const date = new Date(start);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + calendar.months);
}

export function formatPeriod(period: number): string {
  return CALENDAR_BY_PERIOD.get(period)?.name ?? formatDuration(period);
}
