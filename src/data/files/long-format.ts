// A long table has several rows for one time, and columns that say which series each row belongs to.
import { minBy } from '../../core/arrays.ts';
import { tickerOf } from '../coin.ts';
import { checkSize, checkWidth } from '../tables/limits.ts';
import type { Labels } from './columns.ts';
import { type Groups, split } from './groups.ts';
import { namesLabel, namesSeries, namesSymbol, namesValue } from './names.ts';

/** Which series each row of a table belongs to. A wide table has one. */
export interface Members extends Groups {
  /** The columns that tell the series apart, or describe them. */
  readonly keys: readonly string[];
  /** What a column is called in one series. */
  nameOf(member: number, column: string): string;
}

/** A column that is not named as a label must tell this share of the rows apart, or a mere conflict could pass for one. */
const CLEAR_GAIN = 0.25;

/** `byTime` groups the rows by their period, and `byRelease` by period and release. */
export function membersOf(
  file: string,
  byTime: Groups,
  byRelease: Groups,
  words: readonly Labels[],
  columns: ReadonlyMap<string, Float64Array>,
): Members {
  const rows = byTime.ids.length;
  const all: Groups = { ids: new Int32Array(rows), count: 1 };
  const wide: Members = { ...all, keys: [], nameOf: (_, column) => column };
  // Two spellings of one market are one series.
  const several = words.filter(
    ({ name, texts }) =>
      namesSeries(name) &&
      2 * texts.length <= rows &&
      new Set(namesSymbol(name) ? texts.map(tickerOf) : texts).size > 1,
  );
  if (byTime.count === rows && several.length === 0) return wide;

  // A label recurs from time to time, which a value or a row's own id does not.
  const recurring = words.filter(({ name, texts }) => namesLabel(name) || 2 * texts.length <= rows);
  let keys = keysAmong(recurring, byTime);
  const numeric = [...columns].flatMap(([name, values]) => asLabels(name, values, (4 * rows) / byTime.count));
  if (numeric.length > 0 && numeric.length < columns.size) {
    keys = [...keys, ...keysAmong(numeric, keys.reduce(split, byRelease))];
  }
  // One odd cell in a column that is otherwise constant makes no new series.
  const apart = (by: readonly Labels[]): number => by.reduce(split, byTime).count;
  for (const key of keys) {
    const others = keys.filter((other) => other !== key);
    if (others.length > 0 && apart(others) === apart(keys)) keys = others;
  }
  if (keys.length === 0) keys = several.slice(0, 1);
  if (keys.length === 0) return wide;

  const members = keys.reduce(split, all);
  // A vendor may redraw a band's edge once.
  const isFixed = (labels: Labels): boolean => split(members, labels).count <= 1.2 * members.count;
  // The other end of a band belongs in its name, and a constant such as an id nowhere.
  const bounds = keys.some((key) => numeric.includes(key)) ? numeric.filter(isFixed) : [];
  const inName = [...keys.filter((key) => !numeric.includes(key)), ...bounds.filter(({ texts }) => texts.length > 1)];
  checkWidth(file, members.count * (columns.size - bounds.length));
  checkSize(file, byTime.count, members.count * (columns.size - bounds.length));
  const newest = new Int32Array(members.count).fill(-1);
  members.ids.forEach((member, row) => {
    if (!(byTime.ids[row] < byTime.ids[newest[member]])) newest[member] = row;
  });
  return {
    ...members,
    keys: [...new Set([...inName, ...bounds].map(({ name }) => name))],
    nameOf(member, column) {
      const parts = inName.map(({ texts, ids }) => texts[ids[newest[member]]] ?? 'unnamed');
      return [...parts, ...(namesValue(column) ? [] : [column])].join(' ');
    },
  };
}

/** Takes the column that tells the most rows apart, for as long as one does. */
function keysAmong(candidates: readonly Labels[], groups: Groups): Labels[] {
  const rows = groups.ids.length;
  if (groups.count === rows) return [];
  const useful = candidates
    .map((key) => ({ key, finer: split(groups, key) }))
    .filter(({ key, finer }) => finer.count - groups.count >= (namesLabel(key.name) ? 1 : CLEAR_GAIN * rows));
  if (useful.length === 0) return [];
  const best = minBy(
    useful,
    ({ key, finer }) => (namesLabel(key.name) ? -rows : 0) - finer.count + key.texts.length / rows,
  );
  return [best.key, ...keysAmong(candidates, best.finer)];
}

/** A column of numbers as labels, if it has no more distinct values than `most` and each of them recurs. */
function asLabels(name: string, values: Float64Array, most: number): Labels[] {
  const distinct = new Map<number, number>();
  for (const value of values) {
    if (!distinct.has(value)) distinct.set(value, distinct.size);
    if (distinct.size > Math.min(most, values.length / 2)) return [];
  }
  const texts = [...distinct.keys()].map((value) => `${name} ${value}`);
  return [{ name, texts, ids: Int32Array.from(values, (value) => distinct.get(value) as number), count: texts.length }];
}
