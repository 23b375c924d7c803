// Which dates a study takes, where the user names none and its posts, or some of its files, cover few of the prices'.
import { indexFrom } from '../core/arrays.ts';
import { some } from '../core/format.ts';
import { DAY, formatTime } from '../core/time.ts';
import type { Bars, Finding } from '../core/types.ts';
import type { Dataset } from '../data/dataset.ts';
import { callsNeeded } from '../evidence/verdict.ts';
import { DEVELOPMENT_SHARE, fingerprintOf } from './boundary.ts';
import { FAIR_SHARE } from './coverage.ts';
import { timeOf } from './dates.ts';
import type { History } from './history.ts';
import { type Inputs, type Prepared, studyBars, studyCoin } from './inputs.ts';
import type { Settings } from './settings.ts';
import { FIRST_FIT_SHARE, fewestBars } from './study.ts';

/** An input that ends this near the last bar may go on, so the study's end stays open. */
const RECENT = 7 * DAY;

/** From one bar up to, not including, another. */
interface Stretch {
  readonly start: number;
  readonly end: number;
}

/**
 * Keeps to the dates of the inputs that would miss most of validation. The wider study could not judge them, and would
 * spend the holdout of the one that can. Those dates must suffice for a holdout, and give every input a fair test.
 */
export function onSharedDates(given: Prepared, history: History): Prepared {
  const { settings, inputs } = given;
  const files = [...inputs.with.filter((dataset) => !dataset?.fetched), inputs.posts?.series].flatMap(
    (dataset) => dataset ?? [],
  );
  if (files.length === 0 || (settings.from ?? settings.to ?? settings.holdoutFrom) !== undefined) return given;
  const bars = studyBars(settings, inputs);
  const { times } = bars;
  const covered = (file: Dataset): Stretch => ({
    start: indexFrom(times, file.times[0]),
    end: indexFrom(times, file.times[file.times.length - 1] + 1),
  });
  // A file that has grown out of being short still sets the start, or the holdout would move back onto scored dates.
  const starts = earlierStarts(given, bars, history);
  const short = files.filter(
    (file) => !isFair(covered(file), { start: 0, end: times.length }) || starts.includes(covered(file).start),
  );
  if (short.length === 0) return given;
  const start = Math.max(...short.map((file) => covered(file).start));
  const end = Math.min(...short.map((file) => covered(file).end));
  // Calls are counted at one bar ahead, so that a look and a study agree on the dates whatever their horizons.
  const fewest = Math.max(
    callsNeeded(1) / (1 - DEVELOPMENT_SHARE),
    fewestBars(settings).development / DEVELOPMENT_SHARE,
  );
  if (end - start <= fewest || !files.every((file) => isFair(covered(file), { start, end }))) return given;
  const isOver = times[times.length - 1] - times[end - 1] > RECENT;
  return {
    settings: { ...settings, from: formatTime(times[start]), to: isOver ? formatTime(times[end - 1]) : undefined },
    inputs: { ...inputs, short: short.map(({ name }) => name) },
  };
}

export function sharedDatesFindings({ from, to }: Settings, { short }: Inputs): Finding[] {
  if (!short) return [];
  const message = `The study keeps to the dates of ${some(short)}, from ${from}${to ? ` to ${to}` : ''}. --from and --to name others.`;
  return [{ code: 'shared-dates', message }];
}

/** The rows, past the first, where short inputs made earlier studies start. */
function earlierStarts({ settings, inputs }: Prepared, bars: Bars, history: History): number[] {
  return history
    .rivals({ coin: studyCoin(settings, inputs), fingerprint: fingerprintOf(bars), settings })
    .filter(({ entry }) => entry.data.short)
    .map(({ entry }) => indexFrom(bars.times, timeOf(entry.dates.first)))
    .filter((row) => row > 0);
}

/** Whether an input covers enough of a study's validation. */
function isFair(input: Stretch, { start, end }: Stretch): boolean {
  const [first, last] = [FIRST_FIT_SHARE, 1].map((share) => start + share * DEVELOPMENT_SHARE * (end - start));
  return Math.min(input.end, last) - Math.max(input.start, first) >= FAIR_SHARE * (last - first);
}
