import { pick, range } from '../../core/arrays.ts';
import { InputError } from '../../core/errors.ts';
import { formatTime } from '../../core/time.ts';
import type { Observations } from '../dataset.ts';
import type { Members } from './long-format.ts';

/**
 * One row for each time and release, oldest first, with a column for each series. Rows that disagree are an error.
 * `rows` gives each row's place in the file. Columns are taken out of `columns` as they are done, to save memory.
 */
export function widen(
  file: string,
  rows: readonly number[],
  { times, knownAt, columns }: Observations & { columns: Map<string, Float64Array> },
  members: Members,
  isOver: (row: number) => boolean,
): Observations & { repeats: number; unfinished: number } {
  for (const key of members.keys) columns.delete(key);
  const apart = (a: number, b: number): number => times[a] - times[b] || (knownAt ? knownAt[a] - knownAt[b] : 0);
  const order = range(0, times.length).sort((a, b) => apart(a, b) || members.ids[a] - members.ids[b] || a - b);
  const given = [...columns.values()];
  const distinct = order.filter((current, i) => {
    const previous = order[i - 1];
    if (i === 0 || apart(previous, current) !== 0 || members.ids[previous] !== members.ids[current]) return true;
    if (given.every((values) => Object.is(values[previous], values[current]))) return false;
    throw new InputError(
      `${file}, rows ${rows[previous]} and ${rows[current]} give different values for ${formatTime(times[current])}. ` +
        'Keep one row per time, or add a known_at column if one revises the other.',
    );
  });
  given.length = 0;
  const kept = distinct.filter(isOver);
  if (kept.length === 0) throw new InputError(`${file} has no row whose period has ended. Check its dates.`);

  let last = -1;
  const target = kept.map((row, i) => (i > 0 && apart(kept[i - 1], row) === 0 ? last : ++last));
  const firsts = kept.filter((_, i) => target[i] !== target[i - 1]);
  const wide: [string, Float64Array][] = [];
  for (const [name, values] of columns) {
    const series = Array.from({ length: members.count }, () => new Float64Array(firsts.length).fill(NaN));
    for (let i = 0; i < kept.length; i++) series[members.ids[kept[i]]][target[i]] = values[kept[i]];
    const named = series.map((each, member): [string, Float64Array] => [members.nameOf(member, name), each]);
    // By name, so that the order of the rows changes nothing.
    wide.push(...named.sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true })));
    columns.delete(name);
  }
  if (new Map(wide).size < wide.length) {
    throw new InputError(
      `${file} has labels in ${members.keys.join(', ')} that differ only by spaces. Spell each one way.`,
    );
  }
  return {
    times: pick(times, firsts),
    knownAt: knownAt && pick(knownAt, firsts),
    columns: new Map(wide.filter(([, values]) => members.count === 1 || !values.every(Number.isNaN))),
    repeats: rows.length - distinct.length,
    unfinished: distinct.length - kept.length,
  };
}
