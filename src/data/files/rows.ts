import { keep } from '../../core/arrays.ts';
import { InputError } from '../../core/errors.ts';
import { type Groups, sortedBy } from './groups.ts';
import type { Members } from './long-format.ts';

type Columns = Map<string, Float64Array>;

/** The rows by period, release and series, each once. `conflict` makes the error for two that disagree. */
export function distinctRows(
  byRelease: Groups,
  members: Groups,
  columns: Columns,
  conflict: (a: number, b: number) => Error,
): Int32Array {
  const order = sortedBy(byRelease, members);
  const all = [...columns.values()];
  return keep(order, (current, i) => {
    const previous = order[i - 1];
    if (i === 0 || byRelease.ids[previous] !== byRelease.ids[current] || members.ids[previous] !== members.ids[current])
      return true;
    if (all.every((values) => Object.is(values[previous], values[current]))) return false;
    throw conflict(previous, current);
  });
}

/** A column for each series, and a row for each of `firsts`. It empties `columns` as it goes, to save memory. */
export function widen(
  file: string,
  rows: Int32Array,
  byRelease: Groups,
  members: Members,
  columns: Columns,
): { firsts: Int32Array; columns: Columns } {
  const opens = (row: number, i: number): boolean => i === 0 || byRelease.ids[row] !== byRelease.ids[rows[i - 1]];
  const firsts = keep(rows, opens);
  const isWide = members.count === 1 && rows.every((row, i) => row === i);
  let last = -1;
  const target = rows.map((row, i) => (opens(row, i) ? ++last : last));
  const wide: [string, Float64Array][] = [];
  for (const [name, values] of columns) {
    const series = Array.from({ length: members.count }, () =>
      isWide ? values.subarray(0, rows.length) : new Float64Array(firsts.length).fill(NaN),
    );
    for (let i = 0; !isWide && i < rows.length; i++) series[members.ids[rows[i]]][target[i]] = values[rows[i]];
    const named = series.map((each, member): [string, Float64Array] => [members.nameOf(member, name), each]);
    // By name, so that the order of the rows changes nothing.
    wide.push(...named.sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true })));
    columns.delete(name);
  }
  if (new Map(wide).size < wide.length) {
    throw new InputError(`${file} has labels in ${members.keys.join(', ')} that give two series one name. Rename one.`);
  }
  return { firsts, columns: new Map(wide.filter(([, values]) => members.count === 1 || !values.every(Number.isNaN))) };
}
