import { InputError } from '../../core/errors.ts';
import { csvTable } from './csv.ts';
import { JSON_ENDING, jsonTable } from './json.ts';
import type { Table } from './table.ts';

/** By the end of the file's name. Readers with large dependencies are loaded when needed. */
const FORMATS: readonly (readonly [RegExp, (file: string) => Promise<Table>])[] = [
  [JSON_ENDING, jsonTable],
  [/\.(parquet|parq|pq)(\.gz(ip)?)?$/i, async (file) => (await import('./parquet.ts')).parquetTable(file)],
  [/\.xls[xm]$/i, async (file) => (await import('./workbook.ts')).workbookTable(file)],
  [/\.(xlsb?|ods|numbers)$/i, refuse('Save it as .xlsx or CSV')],
  [/\.(zip|7z|bz2|xz|zst|rar|tar|tgz|tar\.gz)$/i, refuse('Unpack it, and name the file inside')],
];

function refuse(step: string): (file: string) => never {
  return (file) => {
    throw new InputError(`${file} is of a kind that nopeek does not read. ${step}.`);
  };
}

/** Opens JSON, Parquet or a workbook by its name, and anything else as delimited text. */
export async function tableOf(file: string): Promise<Table> {
  const [, open = csvTable] = FORMATS.find(([ending]) => ending.test(file)) ?? [];
  return open(file);
}
