import { DAY, HOUR, MINUTE } from '../../core/time.ts';

/** Whether 01/02/2024 is the first of February or the second of January. */
export type DateOrder = 'dmy' | 'mdy';

export interface Stamp {
  /** The date and time as written, read as if in UTC. */
  readonly clock: number;
  /** How far that clock is ahead of UTC. */
  readonly offset: number;
}

const EARLIEST = Date.UTC(1850, 0);
const LATEST = Date.UTC(2100, 0);
const ZERO = '0'.charCodeAt(0);
const MONTHS = 'january february march april may june july august september october november december'.split(' ');

const PLAIN_ISO =
  /^(?:19|20)\d\d-(?:0[1-9]|1[0-2])-(?:0[1-9]|[1-3]\d)(?:[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:Z|\+00:00)?)?$/;
const QUARTER = /^(?:(\d{4})[ -]?q([1-4])|q([1-4])[ -]?(\d{4}))$/;
const NAME_THEN_YEAR = /^([a-z]{3,9})[ .,-]{1,2}(\d{4})$/;
const YEAR_FIRST = /^(\d{4})[-/.](\d{1,2})(?:[-/.](\d{1,2}))?/;
const YEAR_LAST = /^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4}|\d{2})(?!\d)/;
const DAY_THEN_NAME = /^(?:[a-z]{3,9},? )?(\d{1,2})[ .-]{1,2}([a-z]{3,9})[ .,-]{1,2}(\d{4}|\d{2})(?!\d)/;
const NAME_THEN_DAY = /^(?:[a-z]{3,9},? )?([a-z]{3,9})[ .-]{1,2}(\d{1,2})(?:st|nd|rd|th)?[ ,-]{1,2}(\d{4})/;
/** X's own spelling, `Thu Aug 14 07:37:46 +0000 2025`. */
const YEAR_AFTER_TIME = /^([a-z]{3} [a-z]{3} \d\d?) (\d\d:\d\d:\d\d(?: [+-]\d{4}| utc)?) (\d{4})$/;
const TIME_OF_DAY =
  /^(?:[t ,]{1,2}(\d{1,2})(?::(\d\d)(?::(\d\d(?:[.,]\d+)?))?)?[ -]?(am|pm)?)? ?(?:z|utc|gmt)?(?:([+-])(\d\d):?(\d\d)?)?$/;

/** A date or time in any common spelling, or null. One without a zone is in UTC. */
export function parseStamp(cell: string, order: DateOrder): Stamp | null {
  const stamp = fromIso(cell) ?? fromAnySpelling(cell, order);
  return stamp && stamp.clock >= EARLIEST && stamp.clock < LATEST ? stamp : null;
}

/** The usual spelling, which is far quicker to read by its places. */
function fromIso(cell: string): Stamp | null {
  if (!PLAIN_ISO.test(cell)) return null;
  const pair = (at: number): number => 10 * (cell.charCodeAt(at) - ZERO) + cell.charCodeAt(at + 1) - ZERO;
  const day = calendarDay(100 * pair(0) + pair(2), pair(5), pair(8));
  return { clock: cell.length > 10 ? day + pair(11) * HOUR + pair(14) * MINUTE + pair(17) * 1000 : day, offset: 0 };
}

function fromAnySpelling(cell: string, order: DateOrder): Stamp | null {
  const text = cell.trim().toLowerCase().replace(/\s+/g, ' ').replace(YEAR_AFTER_TIME, '$1 $3 $2');
  return /^-?[\d.]+(e\+?\d+)?$/.test(text) && !Number.isNaN(Number(text)) ? fromNumber(text) : fromText(text, order);
}

/** Whether the cell is a date in either order of day and month. */
export function isStamp(cell: string): boolean {
  return parseStamp(cell, 'dmy') !== null || parseStamp(cell, 'mdy') !== null;
}

/** Whether the cell has day and month as numbers before the year. */
export function dependsOnOrder(cell: string): boolean {
  return YEAR_LAST.test(cell);
}

/** The order that the cells prove, the first cell that leaves it open, or `any` where it makes no difference. */
export function dateOrderOf(cells: readonly string[]): DateOrder | { readonly unsure: number } | 'any' {
  let unsure = -1;
  for (let i = 0; i < cells.length; i++) {
    const match = YEAR_LAST.exec(cells[i].trim());
    if (!match) continue;
    const [, first, second] = match.map(Number);
    if (first > 12) return 'dmy';
    if (second > 12) return 'mdy';
    if (unsure < 0 && first !== second) unsure = i;
  }
  return unsure < 0 ? 'any' : { unsure };
}

/** Whether the cell names a day, with no time of day. */
export function isWholeDay(cell: string): boolean {
  return !/:|[ap]m\b|\dT\d|^\s*\d{9}|\d[eE]\+?\d|^\s*\d+\.\d+\s*$/i.test(cell);
}

/** Whether cells such as 24-01-15 could have the year first: their last part changes more often than their first. */
export function mayLeadWithYear(cells: readonly string[]): boolean {
  const parts = cells.slice(0, 400).map((cell) => YEAR_LAST.exec(cell.trim()));
  if (!parts.every((match) => match?.[3].length === 2)) return false;
  const changes = (part: number): number =>
    parts.filter((match, i) => i > 0 && match?.[part] !== parts[i - 1]?.[part]).length;
  return changes(3) > Math.max(changes(1), changes(2));
}

/** The size of a number tells its unit, cell by cell: Binance's archives change unit from one year to the next. */
function fromNumber(text: string): Stamp | null {
  const value = Number(text);
  const utc = (clock: number): Stamp => ({ clock, offset: 0 });
  if (/^(18|19|20)\d{6}$/.test(text)) return utc(dayOf(text.slice(0, 4), Number(text.slice(4, 6)), text.slice(6)));
  // Spreadsheets count days from the end of 1899.
  if (value >= 20_000 && value < 70_000) return utc(Math.round(((value - 25_569) * DAY) / 1000) * 1000);
  // Unix time from 1973 on, in seconds, milliseconds, microseconds or nanoseconds.
  const perSecond = [1, 1e3, 1e6, 1e9].find((unit) => value / unit >= 1e8 && value / unit < 4e9);
  return perSecond ? utc(Math.round((value / perSecond) * 1000)) : null;
}

function fromText(text: string, order: DateOrder): Stamp | null {
  const date = leadingDate(text, order);
  const time = date && TIME_OF_DAY.exec(text.slice(date.length));
  if (!date || !time) return null;
  const [, hours = '0', minutes = '0', seconds = '0', half, sign, zoneHours = '0', zoneMinutes = '0'] = time;
  const hour = half ? (Number(hours) % 12) + (half === 'pm' ? 12 : 0) : Number(hours);
  const second = Number(seconds.replace(',', '.'));
  if (hour > 24 || Number(minutes) > 59 || second >= 61 || Number(zoneHours) > 14) return null;
  const zone = Number(zoneHours) * HOUR + Number(zoneMinutes) * MINUTE;
  return {
    clock: date.day + hour * HOUR + Number(minutes) * MINUTE + Math.floor(second * 1000 + 1e-6),
    offset: sign === '-' ? 0 - zone : zone,
  };
}

function leadingDate(text: string, order: DateOrder): { day: number; length: number } | null {
  const found = (match: RegExpExecArray, day: number) => ({ day, length: match[0].length });
  let match = QUARTER.exec(text);
  if (match) return found(match, dayOf(match[1] ?? match[4], 3 * Number(match[2] ?? match[3]) - 2, '1'));
  match = NAME_THEN_YEAR.exec(text);
  if (match) return found(match, dayOf(match[2], monthNamed(match[1]), '1'));
  match = YEAR_FIRST.exec(text);
  if (match) return found(match, dayOf(match[1], Number(match[2]), match[3] ?? '1'));
  match = YEAR_LAST.exec(text);
  if (match) {
    const [day, month] = order === 'dmy' ? [match[1], match[2]] : [match[2], match[1]];
    return found(match, dayOf(match[3], Number(month), day));
  }
  match = DAY_THEN_NAME.exec(text);
  if (match) return found(match, dayOf(match[3], monthNamed(match[2]), match[1]));
  match = NAME_THEN_DAY.exec(text);
  return match && found(match, dayOf(match[3], monthNamed(match[1]), match[2]));
}

function monthNamed(name: string): number {
  return MONTHS.findIndex((month) => month.startsWith(name)) + 1;
}

function dayOf(year: string, month: number, day: string): number {
  const century = year.length === 4 ? 0 : Number(year) < 70 ? 2000 : 1900;
  return calendarDay(century + Number(year), month, Number(day));
}

/** NaN for a day that the calendar lacks, which `Date` would roll over into the next month. */
function calendarDay(year: number, month: number, day: number): number {
  const time = Date.UTC(year, month - 1, day);
  return year > 1000 && month >= 1 && month <= 12 && day >= 1 && (day <= 28 || time < Date.UTC(year, month))
    ? time
    : NaN;
}
