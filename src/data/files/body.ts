import { InputError } from '../../core/errors.ts';
import { count, noted, some } from '../../core/format.ts';
import { Growing } from '../../core/growing.ts';
import type { Finding } from '../../core/types.ts';
import { isBlank, type Row, type Table } from '../tables/table.ts';
import { detached } from '../tables/text.ts';
import type { Columns } from './columns.ts';
import type { Layout } from './layout.ts';
import { Line } from './line.ts';
import { isNumber } from './numbers.ts';

/** A column of dates. Each distinct cell is kept once, since a long table repeats them. */
class DateCells {
  readonly #ids = new Map<string, number>();
  readonly #entries = new Growing(Int32Array);
  #last = 0;
  #greatest = '';
  readonly texts: string[] = [];
  /** The place in the file where each of `texts` first stands. */
  readonly rows: number[] = [];

  add(cell: string, row: number): void {
    // Most rows of a long table have the date of the row before, or the one that followed it last time.
    if (cell === this.texts[this.#last + 1]) this.#last++;
    else if (cell !== this.texts[this.#last]) this.#last = this.#find(cell) ?? this.#enter(detached(cell), row);
    this.#entries.push(this.#last);
  }

  /** A cell that sorts after all before it is new, so a file in order is never indexed. */
  #find(cell: string): number | undefined {
    if (cell > this.#greatest) return undefined;
    for (let id = this.#ids.size; id < this.texts.length; id++) this.#ids.set(this.texts[id], id);
    return this.#ids.get(cell);
  }

  #enter(text: string, row: number): number {
    if (text > this.#greatest) this.#greatest = text;
    this.rows.push(row);
    return this.texts.push(text) - 1;
  }

  /** For each row of data, the index of its cell in `texts`. */
  get entries(): Int32Array {
    return this.#entries.values;
  }
}

/** The rows of data in a table. */
export interface Body {
  /** The place of each in the file. */
  readonly rows: Int32Array;
  readonly times: DateCells;
  readonly releases: DateCells;
  /** The places of the notes and totals among them. */
  readonly notes: readonly string[];
  /** The places of those with fewer cells than the header. */
  readonly short: readonly string[];
}

const MAX_TIMES = 16e6;
const SUMMARY_ROW = /^\s*((grand |sub)?totals?|sum|average|mean)\b/i;

const textOf = (cells: Row, column: number): string => String(cells[column] ?? '');

/** Hands each row of data to `columns`, and keeps its times. */
export async function readBody(file: string, table: Table, layout: Layout, columns: Columns): Promise<Body> {
  const rows = new Growing(Int32Array);
  const [times, releases] = [new DateCells(), new DateCells()];
  const [notes, short]: string[][] = [[], []];
  let widths = [0, 0];
  columns.expect(table.rows ?? 0);

  const isDated = (cells: Row): boolean => /\d\d/.test(textOf(cells, layout.time)) && !/^\s*#/.test(textOf(cells, 0));
  const accept = (cells: Row, row: number, numbers?: Float64Array): void => {
    rows.push(row);
    if (cells.length <= (layout.values.at(-1) ?? 0)) short.push(String(row));
    widths = [widths[1], cells.length];
    const time = textOf(cells, layout.time);
    times.add(layout.clock === undefined ? time : `${time.trim()} ${textOf(cells, layout.clock).trim()}`, row);
    if (layout.knownAt !== undefined) releases.add(textOf(cells, layout.knownAt), row);
    if (Math.max(times.rows.length, releases.rows.length) > MAX_TIMES) {
      throw new InputError(`${file} has over ${MAX_TIMES / 1e6} million times, the limit. Use longer bars.`);
    }
    columns.add(cells, row, numbers);
  };
  const visit = (cells: Row, row: number): void => {
    if (row <= layout.headerRow || isBlank(cells)) return;
    if (
      !isDated(cells) &&
      (!cells.map(String).some(isNumber) || cells.some((cell) => SUMMARY_ROW.test(String(cell))))
    ) {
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
    accept(cells, row);
  };
  const line = new Line(layout.names.length, columns.numeric, table.separator ?? ',');
  await table.each(visit, (chunk, start, row) => {
    const { decimal } = columns;
    if (!decimal || row <= layout.headerRow || !line.read(chunk, start, decimal) || !isDated(line.cells)) return false;
    accept(line.cells, row, line.numbers);
    return true;
  });

  if (widths[1] < widths[0] && widths[0] === layout.names.length) {
    throw new InputError(
      `${file}, row ${rows.values.at(-1)} has too few cells, as if the file were cut off. Complete that row, or delete it.`,
    );
  }
  return { rows: rows.values, times, releases, notes, short };
}

export function bodyFindings({ short, notes }: Body): Finding[] {
  return [
    ...noted(
      'short-rows',
      short.length,
      `The last cells are missing in ${count(short.length, 'row')} (row ${some(short)}). Check that no value has slipped into another column.`,
    ),
    ...noted(
      'text-rows',
      notes.length,
      `Skipped ${count(notes.length, 'row')} of notes or totals (row ${some(notes)}).`,
    ),
  ];
}
