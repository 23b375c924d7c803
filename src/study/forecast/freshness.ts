// A forecast from old data would be about a day that is already over.

import { indexFrom } from '../../core/arrays.ts';
import { InputError } from '../../core/errors.ts';
import { some } from '../../core/format.ts';
import { formatAge, formatTime } from '../../core/time.ts';
import type { Bars } from '../../core/types.ts';
import { sliceBars } from '../../data/bars.ts';
import { rowsBetween } from '../dates.ts';
import { type Inputs, studyBars } from '../inputs.ts';
import type { Settings } from '../settings.ts';
import { StaleData } from './needs.ts';

/** When a forecast is made: now, or at the close of a past bar. */
export type Moment = { readonly now: number } | { readonly asOf: string };

/** The study's bars up to the decision, whatever its `to`. */
export function barsUpTo(moment: Moment, settings: Settings, inputs: Inputs): Bars {
  const all = studyBars({ ...settings, to: undefined }, inputs);
  const { bar, times } = all;
  const files = some(inputs.prices.map(({ name }) => name));
  if ('asOf' in moment) {
    const [first, end] = rowsBetween(times, { from: moment.asOf, to: moment.asOf });
    if (end > first) return sliceBars(all, 0, end);
    throw new InputError(
      `${files} has no bar dated ${moment.asOf}. It covers ${formatTime(times[0])} to ${formatTime(times[times.length - 1])}: choose another date for --as-of.`,
    );
  }
  const end = indexFrom(times, moment.now - bar + 1);
  const age = moment.now - (times[end - 1] + bar);
  if (age < bar) return sliceBars(all, 0, end);
  const last = formatTime(times[Math.max(0, end - 1)]);
  throw new StaleData(
    `${files} is stale: its last finished bar, ${last}, closed ${formatAge(age)} ago. Bring it up to date, or replay that day with --as-of ${last}.`,
  );
}
