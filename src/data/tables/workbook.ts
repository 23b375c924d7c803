import { readFile, stat } from 'node:fs/promises';
import readWorkbook from 'read-excel-file/node';
import { InputError } from '../../core/errors.ts';
import { quote, some } from '../../core/format.ts';
import { type Cell, cellOf, type Table, tableFrom } from './table.ts';
import { notA } from './text.ts';

const MAX_MEGABYTES = 50;
/** A sheet with under this share of the fullest one's rows is a cover or a page of notes. */
const SIDE_SHEET = 0.1;

/** The sheet of a workbook that holds its table. */
export async function workbookTable(file: string): Promise<Table> {
  const read = async () => {
    if ((await stat(file)).size > MAX_MEGABYTES * 1e6) {
      throw new InputError(`${file} is over ${MAX_MEGABYTES} MB, the limit for a workbook. Save it as CSV.`);
    }
    return readWorkbook(await readFile(file));
  };
  const sheets = await read().catch((error) => Promise.reject(notA('workbook', file, error)));
  const sizes = sheets.map(
    ({ data }) => data.filter((cells) => cells.filter((cell) => cell !== null).length > 1).length,
  );
  const full = sheets.filter((_, i) => sizes[i] > SIDE_SHEET * Math.max(...sizes));
  if (full.length > 1) {
    const names = some(full.map(({ sheet }) => quote(sheet)));
    throw new InputError(`${file} has tables on several sheets: ${names}. Save each as a file of its own.`);
  }
  const rows = (full[0] ?? sheets[0]).data.map((cells) => cells.map(sheetCell));
  return tableFrom(() => [rows]);
}

/** A sheet holds times as fractions of a day, a little off the second, and a time alone as one in 1899. */
function sheetCell(value: unknown): Cell {
  if (!(value instanceof Date)) return cellOf(value);
  const rounded = new Date(Math.round(value.getTime() / 1000) * 1000);
  return rounded.getUTCFullYear() === 1899 ? rounded.toISOString().slice(11, 19) : cellOf(rounded);
}
