// A long table has several rows for one time, and columns that say which series each row belongs to.
import { minBy } from '../../core/arrays.ts';
import { checkWidth } from '../tables/table.ts';
import { checkSize, type Labels } from './columns.ts';
import { namesLabel, namesValue } from './names.ts';

/** A number for each row, equal where rows belong together. */
interface Groups {
  readonly ids: Int32Array;
  readonly count: number;
}

/** Which series each row of a table belongs to. A wide table has one. */
export interface Members {
  readonly ids: Int32Array;
  readonly count: number;
  /** The columns that tell the series apart, or describe them. */
  readonly keys: readonly string[];
  /** What a column is called in one series. */
  nameOf(member: number, column: string): string;
}

/** A column that is not named as a label must tell this share of the rows apart, or a mere conflict could pass for one. */
const CLEAR_GAIN = 0.25;

export function membersOf(
  file: string,
  { times, knownAt }: { times: Float64Array; knownAt?: Float64Array },
  words: readonly Labels[],
  columns: ReadonlyMap<string, Float64Array>,
): Members {
  const rows = times.length;
  const all: Groups = { ids: new Int32Array(rows), count: 1 };
  const byTime = split(all, times);
  const wide: Members = { ...all, keys: [], nameOf: (_, column) => column };
  if (byTime.count === rows) return wide;

  // A label recurs from time to time, which a value or a row's own id does not.
  const recurring = words.filter(({ name, texts }) => namesLabel(name) || 2 * texts.length <= rows);
  let keys = keysAmong(recurring, byTime);
  const numeric = [...columns].flatMap(([name, values]) => asLabels(name, values, (4 * rows) / byTime.count));
  if (numeric.length < columns.size) {
    const apart = [...keys.map(({ ids }) => ids), ...(knownAt ? [knownAt] : [])].reduce(split, byTime);
    keys = [...keys, ...keysAmong(numeric, apart)];
  }
  if (keys.length === 0) return wide;

  const members = keys.map(({ ids }) => ids).reduce(split, all);
  // A vendor may redraw a band's edge once.
  const isFixed = ({ ids }: Labels): boolean => split(members, ids).count <= 1.2 * members.count;
  // The other end of a band belongs in its name, and a constant such as an id nowhere.
  const bounds = keys.some((key) => numeric.includes(key)) ? numeric.filter(isFixed) : [];
  const inName = [...keys.filter((key) => !numeric.includes(key)), ...bounds.filter(({ texts }) => texts.length > 1)];
  checkWidth(file, members.count * (columns.size - bounds.length));
  checkSize(file, byTime.count, members.count * (columns.size - bounds.length));
  const newest = new Int32Array(members.count).fill(-1);
  for (const [row, member] of members.ids.entries()) if (!(times[row] < times[newest[member]])) newest[member] = row;
  return {
    ...members,
    keys: [...new Set([...inName, ...bounds].map(({ name }) => name))],
    nameOf(member, column) {
      const parts = inName.map(({ texts, ids }) => texts[ids[newest[member]]]?.trim() ?? 'unnamed');
      return [...parts, ...(namesValue(column) ? [] : [column])].join(' ');
    },
  };
}

/** Takes the column that tells the most rows apart, for as long as one does. */
function keysAmong(candidates: readonly Labels[], groups: Groups): Labels[] {
  const rows = groups.ids.length;
  const useful = candidates
    .map((key) => ({ key, finer: split(groups, key.ids) }))
    .filter(({ key, finer }) => finer.count - groups.count >= (namesLabel(key.name) ? 1 : CLEAR_GAIN * rows));
  if (useful.length === 0) return [];
  const best = minBy(
    useful,
    ({ key, finer }) => (namesLabel(key.name) ? -rows : 0) - finer.count + key.texts.length / rows,
  );
  return [best.key, ...keysAmong(candidates, best.finer)];
}

function split({ ids }: Groups, by: Float64Array): Groups {
  const known = new Map<number, Map<number, number>>();
  let count = 0;
  const finer = ids.map((id, row) => {
    const inner = known.get(by[row]) ?? new Map<number, number>();
    if (inner.size === 0) known.set(by[row], inner);
    if (!inner.has(id)) inner.set(id, count++);
    return inner.get(id) as number;
  });
  return { ids: finer, count };
}

/** A column of numbers as labels, if it has no more distinct values than `most` and each of them recurs. */
function asLabels(name: string, values: Float64Array, most: number): Labels[] {
  const distinct = new Map<number, number>();
  for (const value of values) {
    if (!distinct.has(value)) distinct.set(value, distinct.size);
    if (distinct.size > Math.min(most, values.length / 2)) return [];
  }
  const texts = [...distinct.keys()].map((value) => `${name} ${value}`);
  return [{ name, texts, ids: values.map((value) => distinct.get(value) as number) }];
}
