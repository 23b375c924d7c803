import { InputError } from '../../core/errors.ts';
import { fixed } from '../../core/format.ts';
import type { Parts } from '../parts.ts';
import { DEFAULT_TRIALS, MAX_TRIALS, type Settings } from '../settings.ts';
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
  const all = settings.models.map((model) => spaceOf(settings, model, parts));
  const spaces = all.filter(({ model, size }) => model !== 'average' && size > 0);
  if (spaces.length === 0) throw new InputError('"models" has nothing to fit. Add a model such as linear.');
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
  const asked = settings.trials ?? (open ? MAX_TRIALS : DEFAULT_TRIALS);
  if (asked <= averages.length)
    throw new InputError(`"trials" is ${asked}, and the averages alone take ${averages.length}. Raise it.`);
  return { spaces, points: Math.min(size, asked - averages.length), averages };
}
