import { basename } from 'node:path';
import { pick, range } from '../../core/arrays.ts';
import { InputError } from '../../core/errors.ts';
import { count, some } from '../../core/format.ts';
import { formatTime } from '../../core/time.ts';
import type { Finding } from '../../core/types.ts';
import { isKnownCoin } from '../coin.ts';
import type { Dataset } from '../dataset.ts';
import { periodEnd } from '../period.ts';
import { recognise } from '../sources.ts';
import { tableOf } from '../tables/formats.ts';
import { NumberColumns } from './columns.ts';
import type { DateOrder } from './dates.ts';
import { isBlank, layoutOf } from './layout.ts';
import { namesEnd, priceColumns } from './names.ts';
import { type Decimal, isNumber } from './numbers.ts';
import { periodsOf, readReleases, readStamps } from './times.ts';

/** Settles what a file leaves ambiguous. */
export interface ReadOptions {
  readonly dates?: DateOrder;
  readonly decimal?: Decimal;
}

const SUMMARY_ROW = /^\s*((grand |sub)?totals?|sum|average|mean)\b/i;

/** Reads a delimited text file with a column of times and any number of columns of values. */
export async function readDataset(file: string, options: ReadOptions = {}, now: number = Date.now()): Promise<Dataset> {
  const table = await tableOf(file);
  const separator = table.separator ?? ',';
  const layout = layoutOf(file, table.head);
  const numbers = new NumberColumns(file, layout, options.decimal);
  const rows: number[] = [];
  const timeCells: string[] = [];
  const knownAtCells: string[] = [];
  const notes: string[] = [];
  let widths = [0, 0];

  await table.each((given, row) => {
    const cells = given.map(String);
    if (row <= layout.headerRow || isBlank(cells)) return;
    const time = cells[layout.time] ?? '';
    const undated = !/\d\d/.test(time) || /^\s*#/.test(cells[0]);
    if (undated && (!cells.some(isNumber) || cells.some((cell) => SUMMARY_ROW.test(cell)))) {
      // Tickers and units under the header belong to it.
      if (rows.length > 0) notes.push(String(row));
      return;
    }
    if (cells.length > layout.names.length && !isBlank(cells.slice(layout.names.length))) {
      throw new InputError(
        `${file}, row ${row} has ${cells.length} cells, but the header names ${layout.names.length}. ` +
          'Put quotation marks around any value that holds the separator.',
      );
    }
    rows.push(row);
    widths = [widths[1], cells.length];
    timeCells.push(detached(layout.clock === undefined ? time : `${time.trim()} ${cells[layout.clock]?.trim()}`));
    if (layout.knownAt !== undefined) knownAtCells.push(detached(cells[layout.knownAt] ?? ''));
    numbers.add(cells, row);
  });

  if (widths[1] < widths[0] && widths[0] === layout.names.length) {
    throw new InputError(
      `${file}, row ${rows.at(-1)} has too few cells, as if the file were cut off. Complete that row, or delete it.`,
    );
  }
  const stamps = readStamps(file, timeCells, rows, options.dates);
  const { times, period, utcOffsets } = periodsOf(stamps, namesEnd(layout.names[layout.time] ?? ''));
  const knownAt = layout.knownAt === undefined ? undefined : readReleases(file, knownAtCells, rows, options.dates);
  const { columns, findings } = numbers.finish(separator);

  const distinct = distinctRows(file, rows, times, knownAt, [...columns.values()]);
  const kept = distinct.filter((i) => (knownAt ? knownAt[i] : periodEnd(times[i], period) - utcOffsets[0]) <= now);
  if (kept.length === 0) throw new InputError(`${file} has no row whose period has ended. Check its dates.`);
  const note = (code: string, total: number, message: string): Finding[] => (total > 0 ? [{ code, message }] : []);
  const [repeats, unfinished] = [rows.length - distinct.length, distinct.length - kept.length];
  for (const [name, values] of columns) columns.set(name, pick(values, kept));
  return {
    name: basename(file),
    source: recognise({ file: basename(file), header: layout.names, values: [...columns.keys()] }),
    symbol: layout.symbol ?? priceColumns(layout.names).volume?.split(/[ _]/).find(isKnownCoin),
    period,
    utcOffsets,
    times: pick(times, kept),
    knownAt: knownAt && pick(knownAt, kept),
    columns,
    findings: [
      ...findings,
      ...note(
        'unused-dates',
        layout.otherDates.length,
        `The dates in ${some(layout.otherDates)} are not used. If they say when a row was published, name that column known_at.`,
      ),
      ...note(
        'text-rows',
        notes.length,
        `Skipped ${count(notes.length, 'row')} of notes or totals (row ${some(notes)}).`,
      ),
      ...note('repeated-rows', repeats, `Skipped ${count(repeats, 'row')} that another row repeats exactly.`),
      ...note('unfinished', unfinished, `Skipped ${count(unfinished, 'row')} whose period has not ended yet.`),
    ],
  };
}

/** A cell is a view of its megabyte of text, and would keep all of it alive. */
function detached(cell: string): string {
  return Buffer.from(cell).toString();
}

/** The rows in time order, each once. Rows that disagree about one time are an error. */
function distinctRows(
  file: string,
  rows: readonly number[],
  times: Float64Array,
  knownAt: Float64Array | undefined,
  columns: readonly Float64Array[],
): Int32Array {
  const compare = (a: number, b: number): number => times[a] - times[b] || (knownAt ? knownAt[a] - knownAt[b] : 0);
  const order = range(0, times.length).sort((a, b) => compare(a, b) || a - b);
  return order.filter((current, i) => {
    const previous = order[i - 1];
    if (i === 0 || compare(previous, current) !== 0) return true;
    if (columns.every((values) => Object.is(values[previous], values[current]))) return false;
    throw new InputError(
      `${file}, rows ${rows[previous]} and ${rows[current]} give different values for ${formatTime(times[current])}. ` +
        'Keep one row per time, or add a known_at column if one revises the other.',
    );
  });
}
