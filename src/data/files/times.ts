import { mapped } from '../../core/arrays.ts';
import { InputError } from '../../core/errors.ts';
import { quote } from '../../core/format.ts';
import { DAY, MINUTE } from '../../core/time.ts';
import { periodOf } from '../period.ts';
import { type DateOrder, dateOrderOf, isWholeDay, mayLeadWithYear, parseStamp, type Stamp } from './dates.ts';

export interface Periods {
  /** When each row's period starts. */
  readonly times: Float64Array;
  readonly period: number;
  /** The least and greatest offset from UTC, where rows are local days. Otherwise both are 0. */
  readonly utcOffsets: readonly [number, number];
  /** The newest row is a snapshot from the middle of a period, as a service appends the current price. */
  readonly live: boolean;
}

/** The order of day and month that the cells prove. `rows` gives each cell's row in the file. */
export function settledOrder(file: string, cells: readonly string[], rows: readonly number[]): DateOrder {
  if (mayLeadWithYear(cells)) {
    throw new InputError(
      `${file}, row ${rows[0]}: ${quote(cells[0])} could have the year first or last. Write years with four digits.`,
    );
  }
  const order = dateOrderOf(cells);
  if (typeof order !== 'object') return order === 'any' ? 'dmy' : order;
  throw new InputError(
    `${file}, row ${rows[order.unsure]}: ${quote(cells[order.unsure])} could have the day or the month first. ` +
      'Say which with --dates dmy or --dates mdy.',
  );
}

export function readStamps(
  file: string,
  cells: readonly string[],
  rows: readonly number[],
  given?: DateOrder,
): Stamp[] {
  const order = given ?? settledOrder(file, cells, rows);
  return cells.map((cell, i) => {
    const stamp = parseStamp(cell, order);
    if (stamp) return stamp;
    throw new InputError(
      `${file}, row ${rows[i]}: ${quote(cell)} is not a plausible date. Correct it, in a form such as 2024-01-31.`,
    );
  });
}

export const instantOf = ({ clock, offset }: Stamp): number => clock - offset;

/** When rows became known. A release with a date but no time may have come at any hour, so it counts from the day's end. */
export function readReleases(
  file: string,
  cells: readonly string[],
  rows: readonly number[],
  given?: DateOrder,
): Float64Array {
  const stamps = readStamps(file, cells, rows, given);
  // Programs write days alone as midnights, but name no zone for them.
  const days = stamps.every(
    ({ clock }, i) => clock % DAY === 0 && !/(z|utc|gmt|:\d\d ?[+-]\d\d:?\d*)\s*$/i.test(cells[i]),
  );
  return Float64Array.from(stamps, (stamp, i) => instantOf(stamp) + (days || isWholeDay(cells[i]) ? DAY : 0));
}

/** The periods that stamps stand for. `atEnd` says that the column's name puts each stamp at its period's end. */
export function periodsOf(stamps: readonly Stamp[], atEnd: boolean): Periods {
  // A bar stamped at local midnight belongs to its local day.
  const local = stamps.every(({ clock }) => clock % DAY === 0);
  const stamped = new Float64Array(stamps.map((stamp) => (local ? stamp.clock : instantOf(stamp))));
  const offsets = local ? [...new Set(stamps.map(({ offset }) => offset))] : [0];
  const period = periodOf(stamped.toSorted());

  // A stamp a few minutes off the hour or the day is on it, and one in the last second of a period is at its end.
  const grid = Math.min(period, DAY);
  const jitter = Math.min(grid / 10, 15 * MINUTE);
  const nearest = (time: number): number => Math.round(time / grid) * grid;
  const ending =
    atEnd || (grid > MINUTE && stamped.every((time) => time < nearest(time) && nearest(time) - time <= MINUTE));
  const times = mapped(stamped, (time) => {
    const snapped = Math.abs(time - nearest(time)) <= Math.max(jitter, ending ? 1000 : 0) ? nearest(time) : time;
    return ending ? snapped - (period > 7 * DAY ? DAY : period) : snapped;
  });
  const [before, newest] = times.toSorted().subarray(-2);
  const live = ending && before % grid === 0 && newest % grid > 0;
  return { times, period, utcOffsets: [Math.min(...offsets), Math.max(...offsets)], live };
}
