// What a column's name and values show about when it could have been known.
import { groupBy, pick, presentIn } from '../core/arrays.ts';
import { some } from '../core/format.ts';
import type { Finding } from '../core/types.ts';
import type { Dataset, Trait } from './dataset.ts';
import { namesValue } from './files/names.ts';
import { formatPeriod, periodOf } from './period.ts';
import { publisherOf, SOURCES } from './sources.ts';
import { spreadOf } from './spread.ts';
import { withheldByName, withheldByValues, withheldByVendor } from './withheld.ts';

export function traitsOf({ name: file, source, times, knownAt, columns, period }: Dataset): Trait[] {
  return [...columns].flatMap(([column, all]) => {
    const present = all.includes(NaN) && presentIn(all);
    const [own, values] = present ? [pick(times, present), pick(all, present)] : [times, all];
    // Release times say what these signs can only suggest.
    const spread = knownAt ? undefined : spreadOf(own, values, period);
    const ownPeriod = (): number => spread?.period ?? (own === times ? period : periodOf(own));
    const publisher = knownAt
      ? undefined
      : publisherOf(namesValue(column) || columns.size === 1 ? `${file} ${column}` : column, source, ownPeriod);
    const withheld = withheldByName(file, column) ?? withheldByValues(column, values, knownAt !== undefined);
    return spread || publisher || withheld ? [{ column, spread, publisher, withheld }] : [];
  });
}

export function traitOf({ traits }: Dataset, column: string): Trait | undefined {
  return traits?.find((trait) => trait.column === column);
}

/** Why a column stays out of a study that does not name it, if it does. */
export function withheldBecause(dataset: Dataset, column: string): string | undefined {
  return withheldByVendor(column) ?? traitOf(dataset, column)?.withheld;
}

/** `a, b (one reason); c (another)`, for the columns that have a reason. */
function listed(columns: readonly string[], reasonOf: (column: string) => string | undefined): string {
  const reasoned = columns
    .map((column) => ({ name: column.includes(',') ? `"${column}"` : column, reason: reasonOf(column) ?? '' }))
    .filter(({ reason }) => reason);
  const groups = groupBy(reasoned, ({ reason }) => reason).map((group) => {
    const names = group.map(({ name }) => name);
    return `${some(names, 6)} (${group[0].reason})`;
  });
  return groups.join('; ');
}

/** Notes on the columns that stay out or come late. `named` are the only ones in use, if a study names any. */
export function traitFindings(dataset: Dataset, named?: readonly string[]): Finding[] {
  const all = [...dataset.columns.keys()];
  const withheld = named ? '' : listed(all, (column) => withheldBecause(dataset, column));
  const spread = listed(named ?? all, (column) => {
    const period = traitOf(dataset, column)?.spread?.period;
    return period ? formatPeriod(period) : undefined;
  });
  const slow = listed(named ?? all, (column) => {
    const publisher = traitOf(dataset, column)?.publisher;
    if (!publisher || publisher === dataset.source) return undefined;
    return publisher === 'unknown-slow'
      ? 'monthly or slower, so after 62 days unless --lag says otherwise'
      : SOURCES[publisher].title;
  });
  return [
    ['column-lags', slow && `These are known later than the rest: ${slow}.`],
    ['withheld-columns', withheld && `Left out of studies: ${withheld}. A study file can name them under "columns".`],
    [
      'spread-columns',
      spread && `One value is spread over a longer period in ${spread}. It is unknown until that has ended.`,
    ],
  ].flatMap(([code, message]) => (message ? [{ code, message }] : []));
}
