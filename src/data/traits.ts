// What a column's name and values show about when it could have been known.
import { pick, presentIn } from '../core/arrays.ts';
import { some } from '../core/format.ts';
import type { Finding } from '../core/types.ts';
import type { Dataset, Trait } from './dataset.ts';
import { namesValue } from './files/names.ts';
import { HINDSIGHT } from './onchain/catalogue.ts';
import { formatPeriod, periodOf } from './period.ts';
import { publisherOf, SOURCES } from './sources.ts';
import { isInterpolated, spreadOf } from './spread.ts';

/** Names that are a vendor's own. */
const WITHHELD: readonly (readonly [RegExp, string])[] = [
  [/(^| )(Flow(In|Out|Net)Ex|SplyEx(?!p))|flow, (in|out), (to|from) exchanges/i, HINDSIGHT],
  [/metcalfe|power[ _]law/i, 'a curve fitted to the whole history'],
  [
    /CompletionTime$|-status(-time)?$|(^| )ReferenceRate|^ignore$|^computed_at$|^time_until_update$|^unnamed: \d+$/i,
    'bookkeeping',
  ],
];

// Anybody's words for coins that move to, from or among exchanges, or rest on them.
const EXCHANGE = /(?<![a-z])exchanges?(?![a-z])(?!.rate)/;
const HELD_OR_MOVED = /flow|deposit|withdraw|balance|reserve|supply|position|transfer|whale/;
const POINT_IN_TIME = /(?<![a-z])pit(?![a-z])/;

const wordsOf = (name: string): string => name.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase();

export function withheldByWords(name: string): string | undefined {
  const words = wordsOf(name);
  return EXCHANGE.test(words) && HELD_OR_MOVED.test(words) && !POINT_IN_TIME.test(words) ? HINDSIGHT : undefined;
}

export function traitsOf({ name: file, times, knownAt, columns, period }: Dataset): Trait[] {
  // Release times say what these signs can only suggest.
  if (knownAt) return [];
  return [...columns].flatMap(([column, all]) => {
    const name = namesValue(column) ? file : column;
    const present = presentIn(all);
    const [own, values] = present.length === all.length ? [times, all] : [pick(times, present), pick(all, present)];
    const spread = spreadOf(own, values, period);
    const publisher = publisherOf(wordsOf(name), () => spread?.period ?? periodOf(own));
    const withheld =
      withheldByWords(name) ?? (isInterpolated(values) ? 'filled in on straight lines to later values' : undefined);
    return spread || publisher || withheld ? [{ column, spread, publisher, withheld }] : [];
  });
}

export function traitOf({ traits }: Dataset, column: string): Trait | undefined {
  return traits?.find((trait) => trait.column === column);
}

/** Why a column stays out of a study that does not name it, if it does. */
export function withheldBecause(dataset: Dataset, column: string): string | undefined {
  return WITHHELD.find(([pattern]) => pattern.test(column))?.[1] ?? traitOf(dataset, column)?.withheld;
}

/** `a, b (one reason); c (another)`, for the columns that have a reason. */
function listed(columns: readonly string[], reasonOf: (column: string) => string | undefined): string {
  const reasons = columns.map(reasonOf);
  const named = (reason: string): string[] => columns.filter((_, i) => reasons[i] === reason);
  return [...new Set(reasons)]
    .flatMap((reason) =>
      reason
        ? `${some(
            named(reason).map((name) => (name.includes(',') ? `"${name}"` : name)),
            6,
          )} (${reason})`
        : [],
    )
    .join('; ');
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
    return publisher && publisher !== dataset.source ? SOURCES[publisher].title : undefined;
  });
  return [
    ['column-lags', slow && `Going by their names, these wait for their publishers: ${slow}.`],
    ['withheld-columns', withheld && `Left out of studies: ${withheld}. A study file can name them under "columns".`],
    [
      'spread-columns',
      spread && `One value is spread over a longer period in ${spread}. It is unknown until that has ended.`,
    ],
  ].flatMap(([code, message]) => (message ? [{ code, message }] : []));
}
