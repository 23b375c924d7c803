import { count } from './format.ts';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
/** Crypto trades every day. */
export const YEAR = 365 * DAY;

const UNITS: Record<string, number> = { w: 7 * DAY, d: DAY, h: HOUR, m: MINUTE, s: 1000 };

/** Milliseconds in `15m`, `6h`, `1.5d`, `1w` or `0`; NaN for anything else. */
export function parseDuration(text: string): number {
  const match = /^(\d+(?:\.\d+)?) ?([wdhms])$/.exec(text.replace(/[WDH]/, (unit) => unit.toLowerCase()));
  if (match) return Math.round(Number(match[1]) * UNITS[match[2]]);
  return text === '0' ? 0 : NaN;
}

/** The inverse of `parseDuration`, in the largest of days, hours, minutes and seconds that fits exactly. */
export function formatDuration(duration: number): string {
  const unit = ['d', 'h', 'm'].find((name) => duration % UNITS[name] === 0) ?? 's';
  return duration === 0 ? '0' : `${duration / UNITS[unit]}${unit}`;
}

const WORDS = [
  [DAY, 'day'],
  [HOUR, 'hour'],
  [MINUTE, 'minute'],
] as const;

/** "7 days", in the largest unit that fits exactly. */
export function describeSpan(duration: number): string {
  const [length, unit] = WORDS.find(([each]) => duration % each === 0) ?? WORDS[2];
  return count(duration / length, unit);
}

/** "3 days", rounded down in the largest unit that it has two of. */
export function formatAge(duration: number): string {
  const [length, unit] = WORDS.find(([each]) => duration >= 2 * each) ?? WORDS[2];
  return count(Math.floor(duration / length), unit);
}

/** ISO 8601 in UTC: the date alone at midnight, to the second otherwise. */
export function formatTime(time: number): string {
  const iso = new Date(time).toISOString();
  return time % DAY === 0 ? iso.slice(0, 10) : `${iso.slice(0, 19)}Z`;
}

const clocks = new Map<string, Intl.DateTimeFormat>();

/** What a clock in that zone shows, with its offset: `2024-01-31 09:30:00 GMT-05:00`. */
export function localTime(time: Date | number, timeZone: string): string {
  const digits = { month: '2-digit', day: '2-digit', hour: '2-digit', minute: '2-digit', second: '2-digit' } as const;
  // Swedish writes times as ISO 8601 does, but for its minus sign.
  const clock =
    clocks.get(timeZone) ??
    new Intl.DateTimeFormat('sv', { timeZone, year: 'numeric', ...digits, timeZoneName: 'longOffset' });
  clocks.set(timeZone, clock);
  return clock.format(time).replace('−', '-');
}

/** The start of the period that holds `time`, among periods of one length of which one starts at `origin`. */
export function periodStart(time: number, period: number, origin: number): number {
  return Math.floor((time - origin) / period) * period + origin;
}

/** ISO 8601 in UTC, to the second unless it has a part of one. */
export function isoTime(time: number): string {
  return new Date(time).toISOString().replace('.000Z', 'Z');
}
