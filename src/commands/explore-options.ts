// The options of `explore` that are no keys of a study.

import { indexFrom, listOf } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';
import { badOption, wholeNumber } from '../core/options.ts';
import { DAY, formatTime } from '../core/time.ts';
import type { Bars, Finding } from '../core/types.ts';
import type { Method } from '../evidence/explore/exploration.ts';
import { type GivenPeriod, PERIOD_KINDS, type PeriodKind } from '../evidence/explore/periods.ts';
import { endOf, isDate, timeOf } from '../study/dates.ts';

const MOST_LAGS = 60;

/** Periods are written `2021-07-01..2021-11-08`, with both ends included. An end that is left out is the data's. */
export type MethodOptions = Partial<Method> & Readonly<Partial<Record<PeriodKind, string | readonly string[]>>>;

export function checkedMethod({ cut, move, before, lags, swing }: MethodOptions): Partial<Method> {
  const check = (name: string, value: number | undefined, valid: (value: number) => boolean, what: string) => {
    if (value === undefined || (typeof value === 'number' && valid(value))) return value;
    throw badOption(name, value, what);
  };
  const share = (name: string, value: number | undefined) =>
    check(name, value, (each) => each > 0 && each < 1, 'a fraction between 0 and 1 (0.05 is 5%)');
  return {
    cut: check('cut', cut, (each) => each >= 0 && each <= 1, 'a correlation from 0 to 1'),
    move: share('move', move),
    swing: share('swing', swing),
    before: before === undefined ? undefined : wholeNumber('before', before, 1, 1000),
    lags: lags === undefined ? undefined : wholeNumber('lags', lags, 1, MOST_LAGS),
  };
}

export function givenPeriods(options: MethodOptions): GivenPeriod[] {
  const periods = PERIOD_KINDS.flatMap((kind) => listOf(options[kind]).map((text) => periodFrom(kind, text)));
  const [bulls, bears] = PERIOD_KINDS.map((kind) => periods.filter((period) => period.kind === kind));
  // The day of a turn may end the one and start the other.
  if (bulls.some((a) => bears.some((b) => Math.min(a.until, b.until) - Math.max(a.from, b.from) > DAY))) {
    throw new InputError('A bull period overlaps a bear period. Give each date to one of them.');
  }
  return periods;
}

function periodFrom(kind: PeriodKind, text: string): GivenPeriod {
  const ends = String(text).split('..');
  if (ends.length === 2 && ends.every((end) => end === '' || isDate(end))) {
    const [first, last] = ends;
    const [from, until] = [first ? timeOf(first) : -Infinity, last ? endOf(last) : Infinity];
    if (from < until) return { kind, from, until };
  }
  throw badOption(kind, text, 'a first and a last date, such as 2021-07-01..2021-11-08');
}

/** Refuses a period that has no bar, and notes one that runs on past the last. */
export function fittedPeriods(periods: readonly GivenPeriod[], { times, bar }: Bars): Finding[] {
  const [first, last] = [times[0], times[times.length - 1]];
  return periods.flatMap(({ kind, from, until }) => {
    if (indexFrom(times, from) === indexFrom(times, until)) {
      throw new InputError(
        `One ${kind} period has no bar before the holdout. Give dates from ${formatTime(first)} to ${formatTime(last)}.`,
      );
    }
    const message = `One ${kind} period is cut at ${formatTime(last)}, the last bar before the holdout.`;
    return until > last + Math.max(bar, DAY) && until < Infinity ? { code: 'period-cut', message } : [];
  });
}
