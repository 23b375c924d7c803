// Why a column stays out of a study that does not name it. Each function gives the reason, or undefined.
import { namesValue, plain } from './files/names.ts';
import { CATALOGUE, HINDSIGHT, LABELLED } from './onchain/catalogue.ts';
import { isInterpolated } from './spread.ts';

const BOOKKEEPING = 'bookkeeping';

const VENDORS_NAMES: readonly (readonly [RegExp, string])[] = [
  [/Flow(In|Out|Net)Ex|SplyEx(?!p)|flow, (in|out), (to|from) exchanges/i, HINDSIGHT],
  [/metcalfe|power[ _]law/i, 'a curve fitted to the whole history'],
  [
    /CompletionTime$|-status(-time)?$|(^|[ _.])ReferenceRate|^(ignore|computed_at|time_until_update|unnamed: \d+)$/i,
    BOOKKEEPING,
  ],
];

// Anybody's words for coins that move to, from or among exchanges and funds, or rest there.
const HOLDERS: readonly (readonly [RegExp, string])[] = [
  [/exchange(?!rate)/, HINDSIGHT],
  [/grayscale|etf(?=holding|balance)/, LABELLED],
];
const HELD_OR_MOVED = /flow|deposit|withdraw|balance|reserve|supply|position|transfer|whale|holding/;
const POINT_IN_TIME = /(?<![a-z])pit(?![a-z])/i;

/** A vendor's own name for a column holds for every dataset, whenever it was stored. */
export function withheldByVendor(column: string): string | undefined {
  return VENDORS_NAMES.find(([pattern]) => pattern.test(column))?.[1];
}

/** By the catalogue, or by plain words. A column such as `value` or `netflow` takes its meaning from its file's name. */
export function withheldByName(file: string, column: string): string | undefined {
  if (Object.hasOwn(CATALOGUE, column) && CATALOGUE[column].withheld) return CATALOGUE[column].withheld;
  const names = [column, ...(namesValue(column) || HELD_OR_MOVED.test(plain(column)) ? [file] : [])];
  if (names.some((name) => POINT_IN_TIME.test(name))) return undefined;
  return HOLDERS.find(([holder]) =>
    names.map(plain).some((name) => holder.test(name) && HELD_OR_MOVED.test(name)),
  )?.[1];
}

/** `values` are those that are not missing. With release times of its own, a line between two values leaks nothing. */
export function withheldByValues(column: string, values: Float64Array, released: boolean): string | undefined {
  const counts = values.every((value, i) => i === 0 || Math.abs(value - values[i - 1]) === 1);
  if (/^(id|index|row|no)$/.test(plain(column)) && counts && values.length > 9) return BOOKKEEPING;
  return !released && isInterpolated(values) ? 'filled in on straight lines to later values' : undefined;
}
