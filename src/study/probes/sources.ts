// The things that a user may ask "does it help?" about: each file, and each family of feeds.
import { groupBy } from '../../core/arrays.ts';
import { chosenColumns, columnsAsOf, type Panel } from '../../data/panel.ts';
import { postsOfBars, somePosts } from '../../data/post-words.ts';
import { type Family, SOURCES } from '../../data/sources.ts';
import { type Inputs, usesOf } from '../inputs.ts';
import type { Study } from '../study.ts';

const FAMILIES: Record<Family, string> = {
  onchain: 'on-chain feeds',
  macro: 'macro feeds',
  sentiment: 'sentiment feeds',
  custom: 'other feeds',
};

export interface Source {
  readonly name: string;
  /** The names of the panel's columns that it feeds. */
  readonly columns: readonly string[];
  readonly isPosts: boolean;
  /** The study's data, had it lacked this source. Its columns stay, empty, so that features that name them still run. */
  without(): Panel;
}

/** Whether any of these built-in features is made from the column. */
export function feeds(column: string, features: readonly string[]): boolean {
  return features.some((feature) => `${feature}.`.startsWith(`${column}.`));
}

export function sourcesOf({ settings, development: panel }: Study, inputs: Inputs): Source[] {
  let next = 0;
  const uses = usesOf(settings, inputs).map(({ dataset, use }, place) => ({
    dataset,
    key: dataset.fetched ? FAMILIES[SOURCES[dataset.source].family] : String(place),
    columns: chosenColumns(dataset, use).map(() => panel.columns[next++]),
  }));
  return groupBy(uses, ({ key }) => key).flatMap((group): Source[] => {
    const [{ dataset, key }] = group;
    const own = group.flatMap(({ columns }) => columns);
    const columns = own.map(({ name }) => name);
    const replaced = (by: Panel['columns']): Panel['columns'] =>
      panel.columns.map((column) =>
        own.includes(column)
          ? (by.find(({ name }) => name === column.name) ?? { ...column, values: column.values.slice().fill(NaN) })
          : column,
      );
    const isPosts = dataset === inputs.posts?.series;
    const { origins, words } = inputs.posts ?? {};
    if (!isPosts || !origins) {
      const without = (): Panel => ({ ...panel, columns: replaced([]), posts: isPosts ? undefined : panel.posts });
      return [{ name: dataset.fetched ? key : dataset.name, columns, isPosts, without }];
    }
    return origins.map(({ name, rest }) => ({
      name,
      columns,
      isPosts,
      without() {
        const { series, places } = rest();
        const posts = words && postsOfBars(somePosts(words, places), panel.times, panel.bar);
        return { ...panel, columns: replaced(columnsAsOf(panel, series, {})), posts };
      },
    }));
  });
}
