import { mapValues, minBy } from '../../core/arrays.ts';
import { InputError } from '../../core/errors.ts';
import { fixed } from '../../core/format.ts';
import { TARGETS } from '../../features/labels.ts';
import { defaultTrials } from '../defaults.ts';
import type { Parts } from '../parts.ts';
import { MAX_TRIALS, type Settings } from '../settings.ts';
import type { Point } from '../trial.ts';
import { type ModelSpace, pointAt, spaceOf } from './space.ts';

export interface SearchPlan {
  readonly spaces: readonly ModelSpace[];
  /** How many points of those spaces to try: fewer than asked, if they run out. */
  readonly points: number;
  /** The averages of the best trials, which come last and count as trials too. */
  readonly averages: readonly Point[];
}

export function planSearch(settings: Settings, parts: Parts): SearchPlan {
  const searched = (['unsure', 'targetVolatility'] as const).find((key) => (settings[key]?.length ?? 0) > 1);
  if (searched && settings.objective === 'loss')
    throw new InputError(
      `"${searched}" has several values, but they do not change the loss. Choose among them with --objective sharpe.`,
    );
  if (settings.unsure && TARGETS[settings.target].risk)
    throw new InputError(`"unsure" needs a call of up or down, and ${settings.target} makes none. Leave it out.`);
  const all = settings.models.map((model) => spaceOf(settings, model, parts));
  const spaces = all.filter(({ model, size }) => model !== 'average' && size > 0);
  if (spaces.length === 0) throw new InputError('"models" has nothing to fit. Add a model such as linear.');
  for (const space of spaces) checkLargest(space, parts);
  const size = spaces.reduce((total, space) => total + space.size, 0);
  const averaging = all.find(({ model }) => model === 'average');
  const averages = averaging ? Array.from({ length: averaging.size }, (_, number) => pointAt(averaging, number)) : [];

  const open = settings.search === 'grid' || settings.budget !== undefined;
  if (
    settings.search === 'grid' &&
    settings.trials === undefined &&
    settings.budget === undefined &&
    size > MAX_TRIALS
  ) {
    throw new InputError(
      `The grid has ${fixed(size, 0)} points; the limit is ${fixed(MAX_TRIALS, 0)}. Narrow "space", or search at random.`,
    );
  }
  const asked = settings.trials ?? (open ? MAX_TRIALS : defaultTrials(settings.target));
  if (asked <= averages.length)
    throw new InputError(
      `"trials" is ${asked}, and the averages alone take ${averages.length}. Raise it, or leave "average" out of --models.`,
    );
  return { spaces, points: Math.min(size, asked - averages.length), averages };
}

function checkLargest({ model, dimensions }: ModelSpace, parts: Parts): void {
  const largest = mapValues(dimensions, (choices) => minBy(choices, (choice) => -choice));
  const excess = parts.models[model].excess?.(largest);
  if (excess)
    throw new InputError(`The largest ${model} in "space" ${excess}. Lower its units, layers, lookback or batch.`);
}
