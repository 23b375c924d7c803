import { indexFrom } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';
import { count, some } from '../core/format.ts';
import { idOf } from '../core/hash.ts';
import { formatTime } from '../core/time.ts';
import type { Bars } from '../core/types.ts';
import { VERSION } from '../core/version.ts';
import { sliceBars } from '../data/bars.ts';
import type { Panel } from '../data/panel.ts';
import { DEVELOPMENT_SHARE, holdoutRow, sealedRows } from './boundary.ts';
import { asSeenBefore } from './caution.ts';
import { timeOf } from './dates.ts';
import type { StudyEntry } from './entries.ts';
import { type Fold, walkForward } from './folds.ts';
import type { History } from './history.ts';
import { type Inputs, panelOf, studyBars, studyCoin, usesOf } from './inputs.ts';
import { partName } from './modules.ts';
import { loadParts, moduleHashes, type Parts } from './parts.ts';
import { planSearch, type SearchPlan } from './search/plan.ts';
import { POST_KEYS, type Settings } from './settings.ts';

/** Of the development rows, which puts validation at 30 to 80% of all. */
export const FIRST_FIT_SHARE = 3 / 8;
const DEFAULT_FOLDS = 6;

/** Settings, and the data before the holdout. The holdout itself is not in here. */
export interface Study {
  readonly id: string;
  readonly settings: Settings;
  readonly development: Panel;
  readonly dates: StudyEntry['dates'];
  readonly holdoutBars: number;
  /** Rows from one fit to the next. */
  readonly refit: number;
  readonly folds: readonly Fold[];
  readonly parts: Parts;
  readonly modules: StudyEntry['modules'];
  readonly plan: SearchPlan;
}

/** The study that these settings and files make, and the files as it takes them. */
export async function planStudy(
  settings: Settings,
  read: Inputs,
  history: History,
): Promise<{ study: Study; inputs: Inputs }> {
  const bars = studyBars(settings, read);
  const end = holdoutRow({ settings, inputs: read }, bars, history);
  checkLength(settings, read, bars, end);
  const inputs = asSeenBefore(read, bars.times[end]);
  if (
    usesOf(settings, inputs).length === 0 &&
    settings.features.every((set) => set === 'columns' || set === 'zscores')
  ) {
    throw new InputError('"features" has only columns, and no file gives any. Add --with FILE, or other features.');
  }
  return { study: await studyUpTo(settings, inputs, bars, end), inputs };
}

/** For work that only looks, and is not counted: a study that also ends before every sealed holdout of its coin. */
export function planLook(
  settings: Settings,
  read: Inputs,
  history: History,
  changes: Partial<Settings> = {},
): ReturnType<typeof planStudy> {
  const [bars, coin] = [studyBars(settings, read), studyCoin(settings, read)];
  const own = holdoutRow({ settings, inputs: read }, bars, history);
  const sealed = Math.min(...sealedRows(coin, bars, history));
  if (sealed < Math.min(own, fewestBars(settings).development)) {
    throw new InputError(
      `Too few of these dates lie before ${formatTime(bars.times[sealed])}, where a sealed holdout of ${coin} has begun. Give earlier dates, or reveal that study first.`,
    );
  }
  const end = Math.min(own, sealed);
  return planStudy(
    { ...settings, ...changes, holdoutFrom: formatTime(bars.times[Math.min(end, bars.times.length - 1)]) },
    read,
    history,
  );
}

/** A study from the ledger, with its holdout where it was. */
export async function restoreStudy(entry: StudyEntry, settings: Settings, inputs: Inputs): Promise<Study> {
  await checkModules(entry, settings);
  const bars = studyBars(settings, inputs);
  const study = await studyUpTo(settings, inputs, bars, indexFrom(bars.times, timeOf(entry.dates.holdout)));
  return { ...study, id: entry.study };
}

export async function checkModules({ study, modules }: StudyEntry, settings: Settings): Promise<void> {
  const now = await moduleHashes(settings);
  const changed = Object.keys(modules).find((name) => modules[name] !== now[name]);
  if (changed)
    throw new InputError(
      `${changed} has changed since study ${study} was run. Restore it, or run the study again as a new one.`,
    );
}

async function studyUpTo(settings: Settings, inputs: Inputs, bars: Bars, end: number): Promise<Study> {
  const development = panelOf(settings, inputs, sliceBars(bars, 0, end));
  const start = Math.floor(FIRST_FIT_SHARE * end);
  const refit = settings.refit ?? Math.ceil((end - start) / DEFAULT_FOLDS);
  const [first, holdout, last] = [0, end, bars.times.length - 1].map((row) => formatTime(bars.times[row]));
  const [parts, modules] = [await loadParts(settings), await moduleHashes(settings)];
  const plan = planSearch(settings, parts);
  // Keys that only say where the data comes from count through the data itself, so renaming a file changes nothing.
  const { prices, with: _, coin, bar, from, to, lag, dates, decimal, holdoutFrom, ...rest } = settings;
  const { features, models, space, trials, threads, device, ...others } = rest;
  const method = Object.fromEntries(Object.entries(others).filter(([key]) => !POST_KEYS.includes(key)));
  const data = { ...development, columns: development.columns.map(({ values }) => values) };
  return {
    id: idOf([VERSION, { ...method, refit }, features.map(partName), modules, plan, data]),
    settings,
    development,
    dates: { first, holdout, last },
    holdoutBars: bars.times.length - end,
    refit,
    folds: walkForward(start, end, refit, settings.window),
    parts,
    modules,
    plan,
  };
}

/** Enough for a first fit, with the gaps before its stopping rows and its fold. */
export function fewestBars({ horizon }: Settings): { firstFit: number; development: number } {
  const firstFit = 40 + 3 * Math.max(...horizon);
  return { firstFit, development: Math.ceil(firstFit / FIRST_FIT_SHARE) };
}

function checkLength(settings: Settings, { prices }: Inputs, { times }: Bars, end: number): void {
  const { window, holdoutFrom } = settings;
  const horizon = Math.max(...settings.horizon);
  const { firstFit, development } = fewestBars(settings);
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
