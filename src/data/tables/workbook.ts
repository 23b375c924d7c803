import { readFile } from 'node:fs/promises';
import { unzipSync, zipSync } from 'fflate';
import readWorkbook from 'read-excel-file/node';
import { InputError } from '../../core/errors.ts';
import { quote, some } from '../../core/format.ts';
import { checkedSize, checkUnpacked } from './limits.ts';
import { type Cell, cellOf, type Table, tableFrom } from './table.ts';
import { notA } from './text.ts';

const MAX_MEGABYTES = { packed: 50, unpacked: 500 };
const MAX_AREA = 50e6;
/** A sheet with under this share of the fullest one's rows is a cover or a page of notes. */
const SIDE_SHEET = 0.1;

/** The sheet of a workbook that holds its table. */
export async function workbookTable(file: string): Promise<Table> {
  const sheets = await checkedArchive(file)
    .then(readWorkbook)
    .catch((error) => Promise.reject(notA('workbook', file, error)));
  const sizes = sheets.map(
    ({ data }) => data.filter((cells) => cells.filter((cell) => cell !== null).length > 1).length,
  );
  const fullest = Math.max(...sizes);
  const full = sheets.filter((_, i) => sizes[i] > SIDE_SHEET * fullest);
  if (full.length > 1) {
    const names = some(full.map(({ sheet }) => quote(sheet)));
    throw new InputError(`${file} has tables on several sheets: ${names}. Save each as a file of its own.`);
  }
  const rows = (full[0] ?? sheets[0]).data.map((cells) => cells.map(sheetCell));
  return tableFrom(() => [rows]);
}

/** The reader holds whole sheets, empty cells included, so it gets only parts whose sizes have been checked. */
async function checkedArchive(file: string): Promise<Buffer> {
  const tooLarge = (what: string): InputError =>
    new InputError(`${file} ${what}, the limit for a workbook. Save it as CSV.`);
  const size = await checkedSize(file);
  if (size > MAX_MEGABYTES.packed * 1e6) throw tooLarge(`is over ${MAX_MEGABYTES.packed} MB`);
  let unpacked = 0;
  const parts = unzipSync(await readFile(file), {
    filter({ originalSize }) {
      unpacked += originalSize;
      if (unpacked > MAX_MEGABYTES.unpacked * 1e6) throw tooLarge(`unpacks to over ${MAX_MEGABYTES.unpacked} MB`);
      checkUnpacked(file, size, unpacked);
      return true;
    },
  });
  for (const [name, bytes] of Object.entries(parts))
    if (name.includes('worksheets/') && areaOf(Buffer.from(bytes).toString('latin1')) > MAX_AREA)
      throw tooLarge(`has values spread over more than ${MAX_AREA / 1e6} million cells`);
  return Buffer.from(zipSync(parts, { level: 0 }));
}

/** The cells from the first to the furthest that holds anything. */
function areaOf(sheet: string): number {
  let [rows, columns] = [0, 0];
  for (const [, letters, row] of sheet.matchAll(/\sr\s*=\s*["']([A-Z]+)(\d+)["'][^<>]{0,200}(?<!\/)>\s*<[^/]/g)) {
    rows = Math.max(rows, Number(row));
    columns = Math.max(
      columns,
      [...letters].reduce((column, letter) => 26 * column + letter.charCodeAt(0) - 64, 0),
    );
  }
  return rows * columns;
}

/** A sheet holds times as fractions of a day, a little off the second, and a time alone as one in 1899. */
function sheetCell(value: unknown): Cell {
  if (!(value instanceof Date)) return cellOf(value);
  const rounded = new Date(Math.round(value.getTime() / 1000) * 1000);
  return rounded.getUTCFullYear() === 1899 ? rounded.toISOString().slice(11, 19) : cellOf(rounded);
}
