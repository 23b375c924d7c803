import { InputError } from '../core/errors.ts';
import { fixed, quote } from '../core/format.ts';
import { checked } from '../core/options.ts';
import type { Space } from '../core/space.ts';
import type { Params } from '../core/types.ts';

type Value = Params[string];

const MAX_TRIALS = 1000;

/** Every combination of a trainer's settings, the last varying fastest. `chosen` replaces the default values of some. */
export function gridOf(space: Space, chosen: Readonly<Record<string, readonly Value[]>>): Params[] {
  const unknown = Object.keys(chosen).find((name) => !Object.hasOwn(space, name));
  if (unknown !== undefined) {
    throw new InputError(`${quote(unknown)} is not a setting of this model. It has ${Object.keys(space).join(', ')}.`);
  }
  let grid: Params[] = [{}];
  for (const [name, { choices, allowed }] of Object.entries(space)) {
    const values = [
      ...new Set((chosen[name]?.length ? chosen[name] : choices).map((value) => checked(name, value, allowed))),
    ];
    if (grid.length * values.length > MAX_TRIALS) {
      throw new InputError(`The settings make over ${fixed(MAX_TRIALS, 0)} combinations, the limit. Try fewer values.`);
    }
    grid = grid.flatMap((params) => values.map((value) => ({ ...params, [name]: value })));
  }
  return grid;
}
