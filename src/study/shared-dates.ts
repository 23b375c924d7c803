// Which dates a study takes, where the user names none and its posts, or some of its files, cover few of the prices'.
import { indexFrom } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';
import { some } from '../core/format.ts';
import { DAY, formatTime } from '../core/time.ts';
import type { Bars, Finding } from '../core/types.ts';
import { callsNeeded } from '../evidence/verdict.ts';
import { DEVELOPMENT_SHARE, rivalsOf } from './boundary.ts';
import { FAIR_SHARE } from './coverage.ts';
import { timeOf } from './dates.ts';
import { type History, overlap } from './history.ts';
import { type Inputs, type Prepared, studyBars } from './inputs.ts';
import type { Settings } from './settings.ts';
import { FIRST_FIT_SHARE, fewestBars } from './study.ts';

/** An input that ends this near the last bar may go on, so the study's end stays open. */
const RECENT = 7 * DAY;

/** From one bar up to, not including, another. */
interface Stretch {
  readonly start: number;
  readonly end: number;
}

interface Cover extends Stretch {
  readonly name: string;
}

/** The inputs that may be short, each with the bars that it covers. Feeds are left out: they come with a preset. */
function coverOf({ settings, inputs }: Prepared): { bars: Bars; covers: Cover[] } | undefined {
  const files = [...inputs.with.filter((dataset) => !dataset?.fetched), inputs.posts?.series].flatMap(
    (dataset) => dataset ?? [],
  );
  if (files.length === 0 || (settings.from ?? settings.to ?? settings.holdoutFrom) !== undefined) return undefined;
  const bars = studyBars(settings, inputs);
  const covers = files.map(({ name, times }) => ({
    name,
    start: indexFrom(bars.times, times[0]),
    end: indexFrom(bars.times, times[times.length - 1] + 1),
  }));
  return { bars, covers };
}

/**
 * Keeps to the dates of the inputs that would miss most of validation. The wider study could not judge them, and would
 * spend the holdout of the one that can. Those dates must suffice for a holdout, and give every input a fair test.
 */
export function onSharedDates(given: Prepared, history: History): Prepared {
  const { settings, inputs } = given;
  const covered = coverOf(given);
  if (!covered) return given;
  const { bars, covers } = covered;
  const { times } = bars;
  // A file that has grown out of being short still sets the start, or the holdout would move back onto scored dates.
  const starts = rivalsOf(given, bars, history)
    .filter(({ entry }) => entry.data.short && timeOf(entry.dates.first) > times[0])
    .map(({ entry }) => indexFrom(times, timeOf(entry.dates.first)));
  const short = covers.filter(
    (cover) => !isFair(cover, { start: 0, end: times.length }) || starts.includes(cover.start),
  );
  if (short.length === 0) return given;
  const shared = { start: Math.max(...short.map(({ start }) => start)), end: Math.min(...short.map(({ end }) => end)) };
  if (!isLongEnough(shared, settings) || !covers.every((cover) => isFair(cover, shared))) return given;
  const [first, last] = [times[shared.start], times[shared.end - 1]];
  const isOver = times[times.length - 1] - last > RECENT;
  return {
    settings: { ...settings, from: formatTime(first), to: isOver ? formatTime(last) : undefined },
    inputs: { ...inputs, short: short.map(({ name }) => name) },
  };
}

/** Refuses a search on the prices' dates that cannot judge a short input, and would spend the holdout of one that can. */
export function checkShortInputs(prepared: Prepared, history: History): void {
  const covered = coverOf(prepared);
  if (!covered) return;
  const { bars, covers } = covered;
  const { times } = bars;
  const whole = { start: 0, end: times.length };
  const validation = validationOf(whole);
  const scored = rivalsOf(prepared, bars, history).map(({ entry }) => entry.scored);
  const lost = covers.find((cover) => {
    if (isFair(cover, whole) || !isLongEnough(cover, prepared.settings)) return false;
    const start = validationOf(cover).end;
    const holdout = { from: formatTime(times[Math.floor(start)]), to: formatTime(times[cover.end - 1]) };
    return start < validation.end && cover.end > validation.start && !scored.some((span) => overlap(span, holdout));
  });
  if (!lost) return;
  const spans = covers
    .filter(({ start, end }) => end > start)
    .map(({ name, start, end }) => `${name} (${formatTime(times[start])} to ${formatTime(times[end - 1])})`);
  throw new InputError(
    `Too few dates are shared by ${some(spans)}. A study of all the prices' dates cannot judge ${lost.name}, and would ` +
      `spend the holdout of one that can. Study ${lost.name} without the others, or go on with --from ${formatTime(times[0])}.`,
  );
}

export function sharedDatesFindings({ from, to }: Settings, { short }: Inputs): Finding[] {
  if (!short) return [];
  const message = `The study keeps to the dates of ${some(short)}, from ${from}${to ? ` to ${to}` : ''}. --from and --to name others.`;
  return [{ code: 'shared-dates', message }];
}

/** Calls are counted at one bar ahead, so that a look and a study agree on the dates at all but very long horizons. */
function isLongEnough({ start, end }: Stretch, settings: Settings): boolean {
  const bars = end - start;
  return (
    (1 - DEVELOPMENT_SHARE) * bars > callsNeeded(1) && DEVELOPMENT_SHARE * bars >= fewestBars(settings).development
  );
}

function validationOf({ start, end }: Stretch): Stretch {
  const at = (share: number): number => start + share * DEVELOPMENT_SHARE * (end - start);
  return { start: at(FIRST_FIT_SHARE), end: at(1) };
}

/** Whether an input covers enough of a study's validation. */
function isFair(input: Stretch, study: Stretch): boolean {
  const { start, end } = validationOf(study);
  return Math.min(input.end, end) - Math.max(input.start, start) >= FAIR_SHARE * (end - start);
}
