// When a post was written. A wrong zone moves posts across the close, which is a leak.
import { HOUR, localTime } from '../../core/time.ts';
import { type DateOrder, parseStamp, type Stamp } from '../../data/files/dates.ts';

/** Hours ahead of UTC. CST is taken to be America's, which errs on the late side. */
const ABBREVIATIONS: Record<string, number> = {
  EST: -5,
  EDT: -4,
  CST: -6,
  CDT: -5,
  MST: -7,
  MDT: -6,
  PST: -8,
  PDT: -7,
  CET: 1,
  CEST: 2,
};
const ZONED = /^[\d.e+]+$|(z|utc|gmt|:\d\d(\.\d+)? ?[+-]\d\d(:?\d\d)?)( \d{4})?$/i;
const MONTH_OR_MORE = /^(\d{4}[-/.]\d\d?|[a-z]+[ .,-]+\d{4}|.*q[1-4].*)$/i;

const offsets = new Map<string, number>();

/** How far a zone is ahead of UTC when its clock shows this time. NaN if it is not an offset or a zone's name. */
export function offsetOf(zone: string, clock: number): number {
  const hour = Math.floor(clock / HOUR);
  const key = `${hour} ${zone}`;
  if (!offsets.has(key)) offsets.set(key, lookUp(zone, hour * HOUR));
  return offsets.get(key) as number;
}

function lookUp(zone: string, clock: number): number {
  if (Object.hasOwn(ABBREVIATIONS, zone)) return ABBREVIATIONS[zone] * HOUR;
  const offsetIn = (text: string): number => parseStamp(text, 'dmy')?.offset ?? NaN;
  // A spreadsheet turns -0500 into -500.
  const [, sign, digits] = /^(?:utc|gmt)?([+-]?)(\d{1,2}:?\d\d|\d\d?)$/i.exec(zone) ?? [];
  if (digits)
    return offsetIn(
      `2000-01-01 00:00${sign || '+'}${digits.replace(':', '').padStart(digits.length > 2 ? 4 : 2, '0')}`,
    );
  try {
    return offsetIn(localTime(clock - offsetIn(localTime(clock, zone)), zone));
  } catch {
    return NaN;
  }
}

/** A cell's stamp, in `zone` unless it names its own. Null if it is no time, or names no day. */
export function stampOf(cell: string, order: DateOrder, zone = ''): (Stamp & { zoned: boolean }) | null {
  const [, rest, named] = /^(.*) ([A-Z]{2,3}T)$/.exec(cell) ?? [];
  const [text, own] = Object.hasOwn(ABBREVIATIONS, named) ? [rest, named] : [cell, zone];
  const stamp = MONTH_OR_MORE.test(text) ? null : parseStamp(text, order);
  if (!stamp) return null;
  const zoned = ZONED.test(text);
  const offset = zoned || own === '' ? stamp.offset : offsetOf(own, stamp.clock);
  return Number.isNaN(offset) ? null : { clock: stamp.clock, offset, zoned: zoned || own !== '' };
}
