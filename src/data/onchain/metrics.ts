// From a vendor's series to the catalogue's metrics. Two vendors' figures never meet in one formula.
import { pick } from '../../core/arrays.ts';
import { DAY } from '../../core/time.ts';
import type { Dataset } from '../dataset.ts';
import { CATALOGUE, type Vendor } from './catalogue.ts';

type Columns = ReadonlyMap<string, Float64Array>;

function recipeOf(vendor: Vendor, name: string): { ids: readonly string[]; factor?: number } {
  const recipe = CATALOGUE[name][vendor] ?? { ids: [] };
  return typeof recipe === 'string' ? { ids: [recipe] } : recipe;
}

/** The metrics that a vendor has series for. */
export function offeredBy(vendor: Vendor): string[] {
  return Object.keys(CATALOGUE).filter((name) => CATALOGUE[name][vendor]);
}

/** The vendor's ids behind these metrics. */
export function idsOf(vendor: Vendor, names = offeredBy(vendor)): string[] {
  return [...new Set(names.flatMap((name) => recipeOf(vendor, name).ids))];
}

/** One day's metrics, from its value for each of the vendor's ids. One missing part leaves a sum missing. */
export function translate(
  vendor: Vendor,
  valueAt: (id: string) => number,
  names = offeredBy(vendor),
): Record<string, number> {
  return Object.fromEntries(
    names.map((name) => {
      const { ids, factor = 1 } = recipeOf(vendor, name);
      return [name, factor * ids.reduce((total, id) => total + valueAt(id), 0)];
    }),
  );
}

/** The metrics that the vendor lacks and that follow from those it has. The columns have one row for every day. */
export function derivedFrom(vendor: Vendor, columns: Columns): Map<string, Float64Array> {
  const derived = new Map<string, Float64Array>();
  const [first = []] = columns.values();
  const absent = new Float64Array(first.length).fill(NaN);
  const of = (name: string): Float64Array => derived.get(name) ?? columns.get(name) ?? absent;
  for (const [name, metric] of Object.entries(CATALOGUE)) {
    const values = metric[vendor] ? undefined : metric.derive?.(of);
    if (values?.some(Number.isFinite)) derived.set(name, values);
  }
  return derived;
}

/** Every metric that a vendor gives, directly or by a formula. */
export function reachOf(vendor: Vendor): string[] {
  const days = new Float64Array(400).map((_, day) => 2 + day);
  const offered = offeredBy(vendor);
  return [...offered, ...derivedFrom(vendor, new Map(offered.map((name) => [name, days]))).keys()];
}

/** A Coin Metrics file, with those of the `wanted` metrics that it lacks by name but can give. */
export function withMetrics(dataset: Dataset, wanted: readonly string[]): Dataset {
  const { source, period, times, knownAt, columns } = dataset;
  const own = new Map(Array.from(columns, ([name, values]) => [name.toLowerCase(), values]));
  const lacking = wanted.map((name) => name.toLowerCase()).filter((name) => !own.has(name));
  if (source !== 'coin-metrics' || period !== DAY || knownAt || lacking.length === 0) return dataset;
  const dayOf = times.map((time) => Math.round((time - times[0]) / DAY));
  const offered = new Map<string, Float64Array>();
  for (const name of offeredBy('coin-metrics')) {
    const given = own.get(idsOf('coin-metrics', [name])[0].toLowerCase());
    const values = new Float64Array(dayOf[dayOf.length - 1] + 1).fill(NaN);
    for (const [row, value] of given?.entries() ?? []) values[dayOf[row]] = value;
    if (given) offered.set(name, values);
  }
  const added = [...offered, ...derivedFrom('coin-metrics', offered)].filter(([name]) => lacking.includes(name));
  return {
    ...dataset,
    columns: new Map([...columns, ...added.map(([name, values]) => [name, pick(values, dayOf)] as const)]),
  };
}
