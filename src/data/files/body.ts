import { InputError } from '../../core/errors.ts';
import type { Table } from '../tables/table.ts';
import { detached } from '../tables/text.ts';
import type { Columns } from './columns.ts';
import { isBlank, type Layout } from './layout.ts';
import { isNumber } from './numbers.ts';

/** The rows of data in a table. */
export interface Body {
  /** The place of each in the file. */
  readonly rows: readonly number[];
  readonly timeCells: readonly string[];
  readonly knownAtCells: readonly string[];
  /** The places of the notes and totals among them. */
  readonly notes: readonly string[];
}

const SUMMARY_ROW = /^\s*((grand |sub)?totals?|sum|average|mean)\b/i;

/** Hands each row of data to `columns`, and keeps its times. */
export async function readBody(file: string, table: Table, layout: Layout, columns: Columns): Promise<Body> {
  const rows: number[] = [];
  const timeCells: string[] = [];
  const knownAtCells: string[] = [];
  const notes: string[] = [];
  let widths = [0, 0];

  await table.each((cells, row) => {
    if (row <= layout.headerRow || isBlank(cells)) return;
    const text = (column: number): string => String(cells[column] ?? '');
    const time = text(layout.time);
    const undated = !/\d\d/.test(time) || /^\s*#/.test(text(0));
    if (undated && (!cells.map(String).some(isNumber) || cells.some((cell) => SUMMARY_ROW.test(String(cell))))) {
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
    timeCells.push(detached(layout.clock === undefined ? time : `${time.trim()} ${text(layout.clock).trim()}`));
    if (layout.knownAt !== undefined) knownAtCells.push(detached(text(layout.knownAt)));
    columns.add(cells, row);
  });

  if (widths[1] < widths[0] && widths[0] === layout.names.length) {
    throw new InputError(
      `${file}, row ${rows.at(-1)} has too few cells, as if the file were cut off. Complete that row, or delete it.`,
    );
  }
  return { rows, timeCells, knownAtCells, notes };
}
