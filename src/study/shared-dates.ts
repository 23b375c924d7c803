// Which dates a study takes, where the user names none and its posts, or some of its files, cover few of the prices'.
import { indexFrom } from '../core/arrays.ts';
import { some } from '../core/format.ts';
import { DAY, formatTime } from '../core/time.ts';
import type { Finding } from '../core/types.ts';
import type { Dataset } from '../data/dataset.ts';
import { callsNeeded } from '../evidence/verdict.ts';
import { DEVELOPMENT_SHARE } from './boundary.ts';
import { FAIR_SHARE } from './coverage.ts';
import { type Inputs, studyBars } from './inputs.ts';
import type { Settings } from './settings.ts';
import { FIRST_FIT_SHARE } from './study.ts';

/** An input that ends this near the last bar may go on, so the study's end stays open. */
const RECENT = 7 * DAY;

/** From one bar up to, not including, another. */
interface Stretch {
  readonly start: number;
  readonly end: number;
}

interface SharedDates {
  readonly from: string;
  readonly to?: string;
  readonly short: readonly Dataset[];
}

/**
 * Keeps to the dates of the inputs that would miss most of validation. The wider study could not judge them, and would
 * spend the holdout of the one that can.
 */
export function onSharedDates(settings: Settings, inputs: Inputs): Settings {
  const isDated = (settings.from ?? settings.to ?? settings.holdoutFrom) !== undefined;
  const shared = isDated ? undefined : sharedDates(settings, inputs);
  return shared ? { ...settings, from: shared.from, to: shared.to } : settings;
}

export function sharedDatesFindings(settings: Settings, inputs: Inputs): Finding[] {
  const shared = settings.from === undefined ? undefined : sharedDates(settings, inputs);
  if (!shared || shared.from !== settings.from || shared.to !== settings.to) return [];
  const names = some(shared.short.map(({ name }) => name));
  const message = `The study keeps to the dates of ${names}, from ${shared.from}${shared.to ? ` to ${shared.to}` : ''}. --from and --to name others.`;
  return [{ code: 'shared-dates', message }];
}

/** None, unless they are long enough for a holdout of their own and give every input a fair test. */
function sharedDates(settings: Settings, inputs: Inputs): SharedDates | undefined {
  const files = [...inputs.with.filter((dataset) => !dataset?.fetched), inputs.posts?.series].flatMap(
    (dataset) => dataset ?? [],
  );
  if (files.length === 0) return undefined;
  const { times } = studyBars({ ...settings, from: undefined, to: undefined }, inputs);
  const covered = (file: Dataset): Stretch => ({
    start: indexFrom(times, file.times[0]),
    end: indexFrom(times, file.times[file.times.length - 1] + 1),
  });
  const shortIn = (study: Stretch): Dataset[] => files.filter((file) => !isFair(covered(file), study));
  const short = shortIn({ start: 0, end: times.length });
  if (short.length === 0) return undefined;
  const start = Math.max(...short.map((file) => covered(file).start));
  const end = Math.min(...short.map((file) => covered(file).end));
  const holdoutBars = (1 - DEVELOPMENT_SHARE) * (end - start);
  if (holdoutBars <= callsNeeded(Math.max(...settings.horizon)) || shortIn({ start, end }).length > 0) return undefined;
  const isOver = times[times.length - 1] - times[end - 1] > RECENT;
  return { from: formatTime(times[start]), to: isOver ? formatTime(times[end - 1]) : undefined, short };
}

/** Whether an input covers enough of a study's validation. */
function isFair(input: Stretch, { start, end }: Stretch): boolean {
  const [first, last] = [FIRST_FIT_SHARE, 1].map((share) => start + share * DEVELOPMENT_SHARE * (end - start));
  return Math.min(input.end, last) - Math.max(input.start, first) >= FAIR_SHARE * (last - first);
}
