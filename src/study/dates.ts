// Dates as a study's settings and the ledger write them: ISO 8601, with or without a time.
import { indexFrom } from '../core/arrays.ts';
import { badOption } from '../core/options.ts';
import { DAY } from '../core/time.ts';
import { parseStamp, type Stamp } from '../data/files/dates.ts';
import { instantOf } from '../data/files/times.ts';

export const DATE = 'a date such as 2024-01-31';

export const isDate = (text: string): boolean => /^\d{4}-\d\d-\d\d/.test(text) && parseStamp(text, 'dmy') !== null;

/** Checks an option that is no key of a study. */
export function checkDate(name: string, value: string): string {
  if (typeof value !== 'string' || !isDate(value)) throw badOption(name, value, DATE);
  return value;
}

/** Of a date that has been checked. */
export const timeOf = (date: string): number => instantOf(parseStamp(date, 'dmy') as Stamp);

/** The first instant after it. A date alone takes in its whole day. */
export const endOf = (date: string): number => timeOf(date) + (date.length === 10 ? DAY : 1);

/** The first row from `from`, and the first after `to`. */
export function rowsBetween(times: Float64Array, { from, to }: { from?: string; to?: string }): [number, number] {
  return [
    from === undefined ? 0 : indexFrom(times, timeOf(from)),
    to === undefined ? times.length : indexFrom(times, endOf(to)),
  ];
}
