import { indexFrom } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';
import { count, some } from '../core/format.ts';
import { idOf } from '../core/hash.ts';
import { formatTime } from '../core/time.ts';
import type { Bars } from '../core/types.ts';
import { VERSION } from '../core/version.ts';
import { sliceBars } from '../data/bars.ts';
import type { Panel } from '../data/panel.ts';
import type { StudyEntry } from './entries.ts';
import { type Fold, walkForward } from './folds.ts';
import type { History } from './history.ts';
import { type Inputs, panelOf, studyBars, studyCoin, timeOf } from './inputs.ts';
import type { Settings } from './settings.ts';

const DEVELOPMENT_SHARE = 0.8;
/** Of the development rows, which puts validation at 30 to 80% of all. */
const FIRST_FIT_SHARE = 3 / 8;
const DEFAULT_FOLDS = 6;

/** Settings, and the data before the holdout. The holdout itself is not in here. */
export interface Study {
  readonly id: string;
  readonly settings: Settings;
  readonly development: Panel;
  readonly dates: StudyEntry['dates'];
  /** Rows from one fit to the next. */
  readonly refit: number;
  readonly folds: readonly Fold[];
}

/** The study that these settings and files make. */
export function planStudy(settings: Settings, inputs: Inputs, history: History): Study {
  const bars = studyBars(settings, inputs);
  const end = holdoutRow(settings, inputs, bars, history);
  checkLength(settings, inputs, bars, end);
  return studyUpTo(settings, inputs, bars, end);
}

/** A study from the ledger, with its holdout where it was. */
export function restoreStudy(entry: StudyEntry, inputs: Inputs): Study {
  const bars = studyBars(entry.settings, inputs);
  return {
    ...studyUpTo(entry.settings, inputs, bars, indexFrom(bars.times, timeOf(entry.dates.holdout))),
    id: entry.study,
  };
}

function studyUpTo(settings: Settings, inputs: Inputs, bars: Bars, end: number): Study {
  const development = panelOf(settings, inputs, sliceBars(bars, 0, end));
  const start = Math.floor(FIRST_FIT_SHARE * end);
  const refit = settings.refit ?? Math.ceil((end - start) / DEFAULT_FOLDS);
  const [first, holdout, last] = [0, end, bars.times.length - 1].map((row) => formatTime(bars.times[row]));
  // Keys that only say where the data comes from count through the data itself, so renaming a file changes nothing.
  const { prices, with: _, coin, bar, from, to, lag, dates, decimal, holdoutFrom, threads, ...method } = settings;
  const data = { ...development, columns: development.columns.map(({ values }) => values) };
  return {
    id: idOf([VERSION, { ...method, refit }, data]),
    settings,
    development,
    dates: { first, holdout, last },
    refit,
    folds: walkForward(start, end, refit, settings.window),
  };
}

/** The holdout is the last fifth. If these bars only extend an earlier study's, it stays put, and the new ones join it. */
function holdoutRow(settings: Settings, inputs: Inputs, { times, bar }: Bars, history: History): number {
  if (settings.holdoutFrom !== undefined) return indexFrom(times, timeOf(settings.holdoutFrom));
  const earlier = history
    .rivals({ coin: studyCoin(settings, inputs), settings })
    .find(
      ({ entry }) =>
        entry.bar === bar &&
        entry.settings.to === settings.to &&
        entry.settings.holdoutFrom === undefined &&
        timeOf(entry.dates.first) === times[0] &&
        timeOf(entry.dates.holdout) <= times[Math.floor(DEVELOPMENT_SHARE * times.length)],
    );
  return earlier ? indexFrom(times, timeOf(earlier.entry.dates.holdout)) : Math.floor(DEVELOPMENT_SHARE * times.length);
}

function checkLength(
  { horizon, window, holdoutFrom }: Settings,
  { prices }: Inputs,
  { times }: Bars,
  end: number,
): void {
  // Enough for a first fit, with the gaps before its stopping rows and its fold.
  const firstFit = 40 + 3 * horizon;
  const development = Math.ceil(firstFit / FIRST_FIT_SHARE);
  const files = some(prices.map(({ name }) => name));
  if (window !== undefined && window < firstFit) {
    throw new InputError(`"window" is ${window}, but must be at least ${firstFit} bars at a horizon of ${horizon}.`);
  }
  if (times.length < development / DEVELOPMENT_SHARE) {
    throw new InputError(
      `${files} is too short: it gives the study ${count(times.length, 'bar')}, and a horizon of ${horizon} needs at ` +
        `least ${Math.ceil(development / DEVELOPMENT_SHARE)}. Use a longer history or finer bars.`,
    );
  }
  if (end < development || times.length - end <= horizon) {
    const [earliest, latest] = [development, times.length - horizon - 1].map((row) => formatTime(times[row]));
    throw new InputError(
      `A holdout from ${holdoutFrom ?? formatTime(times[end])} leaves too few bars on one side. ` +
        `Set "holdoutFrom" (--holdout-from) between ${earliest} and ${latest}.`,
    );
  }
}
