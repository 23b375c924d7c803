// A file's values show whether a column is spread or interpolated. The holdout's must not shape the search.
import { indexFrom } from '../core/arrays.ts';
import { hashOf } from '../core/hash.ts';
import { type Dataset, firstRows, type Trait } from '../data/dataset.ts';
import { traitOf, traitsOf } from '../data/traits.ts';
import type { Inputs } from './inputs.ts';

const eachFile = (inputs: Inputs, change: (dataset: Dataset) => Dataset): Inputs => ({
  ...inputs,
  with: inputs.with.map((dataset) => (dataset && !dataset.fetched ? change(dataset) : dataset)),
});

/** With the traits that the rows before the holdout show. Those of the whole file are kept aside, where they differ. */
export function asSeenBefore(inputs: Inputs, holdout: number): Inputs {
  return eachFile(inputs, (dataset) => {
    const traits = traitsOf(firstRows(dataset, indexFrom(dataset.times, holdout)));
    const whole = dataset.traits ?? [];
    return hashOf(traits) === hashOf(whole) ? dataset : { ...dataset, traits, laterTraits: whole };
  });
}

/** For scoring the holdout: a column waits if either reading says so, and is empty if the whole file shows it to leak. */
export function asSeenWhole(inputs: Inputs): Inputs {
  return eachFile(inputs, (dataset) => {
    if (!dataset.laterTraits) return dataset;
    const columns = new Map(dataset.columns);
    const later = dataset.laterTraits.map(({ column, spread, publisher, withheld }): Trait => {
      const early = traitOf(dataset, column);
      if (withheld && !early?.withheld)
        columns.set(
          column,
          dataset.times.map(() => NaN),
        );
      return { ...early, column, spread: spread ?? early?.spread, publisher: publisher ?? early?.publisher };
    });
    // The first trait of a column counts.
    return { ...dataset, columns, traits: [...later, ...(dataset.traits ?? [])] };
  });
}
