// Someone who merges a slow series into a faster table copies each value over the rows of its period, or draws a line
// between two values. Either way a row then holds what was known only later.
import { keep, minBy, range } from '../core/arrays.ts';
import { DAY, HOUR, periodStart } from '../core/time.ts';
import { CALENDAR, CALENDAR_BY_PERIOD, periodEnd } from './period.ts';

/** The longer periods that a column's values belong to. They start `offset` after the plain boundary. */
export interface Spread {
  readonly period: number;
  readonly offset: number;
}

const FIXED = [7 * DAY, DAY, 12 * HOUR, 8 * HOUR, 4 * HOUR, HOUR];

/** When the period that holds `time` starts. */
function startOf(time: number, { period, offset }: Spread): number {
  const months = CALENDAR_BY_PERIOD.get(period)?.months;
  if (!months) return periodStart(time, period, offset);
  const date = new Date(time - offset);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() - (date.getUTCMonth() % months)) + offset;
}

/** When the period ends that a row's value describes. One that arrives on a month's last day is about that month. */
export function spreadEnd(time: number, spread: Spread): number {
  const start = startOf(time, spread);
  return spread.offset < 0 ? start - spread.offset : periodEnd(start, spread.period);
}

/** The longest period at whose boundaries nearly all of a column's changes fall, if there is one. */
export function spreadOf(times: Float64Array, values: Float64Array, shortest: number): Spread | undefined {
  let count = 0;
  for (let i = 1; i < values.length; i++) if (values[i] !== values[i - 1]) count++;
  if (count < 2 || count > 0.55 * times.length) return undefined;
  const changes = keep(range(1, times.length), (i) => values[i] !== values[i - 1]);
  const candidates = [
    ...CALENDAR.toReversed().flatMap(({ days }) => [0, -DAY].map((offset) => ({ period: days * DAY, offset }))),
    ...FIXED.map((period) => ({
      period,
      offset: commonest(Array.from(changes, (i) => ((times[i] % period) + period) % period)),
    })),
  ];
  return candidates.find((spread) => {
    if (spread.period < 2 * shortest) return false;
    const opens = (i: number): boolean => startOf(times[i], spread) > times[i - 1];
    const aligned = keep(changes, opens).length;
    if (aligned < 0.9 * changes.length) return false;
    const periods = keep(range(1, times.length), opens).length;
    // A policy rate changes only on Thursdays, but on few of them. And a few changes can line up by chance.
    return aligned >= periods / 4 && (periods / times.length) ** aligned < 1e-3;
  });
}

function commonest(values: readonly number[]): number {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return minBy([...counts], ([, count]) => -count)[0];
}

/** Whether many values lie on straight lines between their neighbours, at slopes that neither a count nor rounding explains. */
export function isInterpolated(values: Float64Array): boolean {
  const slopes = new Set<string>();
  let straight = 0;
  let stretches = 0;
  for (let i = 1, last = -1; i + 1 < values.length; i++) {
    const slope = values[i] - values[i - 1];
    if (!(Math.abs(values[i + 1] - values[i] - slope) < 1e-4 * Math.abs(slope))) continue;
    straight++;
    if (last !== i - 1) {
      stretches++;
      slopes.add(slope.toPrecision(4));
    }
    last = i;
  }
  return (
    straight >= values.length / 5 && slopes.size >= 5 && (slopes.size >= stretches / 2 || straight >= 5 * stretches)
  );
}
