import { Readable } from 'node:stream';
import Papa from 'papaparse';
import { InputError } from '../../core/errors.ts';
import { fixed } from '../../core/format.ts';
import { MAX_CHARACTERS } from './limits.ts';
import { HEAD_ROWS, type Table } from './table.ts';
import { textOf } from './text.ts';

// The comma comes last, because files with any other separator may also hold decimal commas.
const SEPARATORS = ['\t', ';', '|', ','];
/** In characters: the longest text, with room for its quotation marks and the other cells. */
const MAX_ROW = 2 * MAX_CHARACTERS;

/** Delimited text. The separator is the one that splits the most of the first rows. */
export async function csvTable(file: string): Promise<Table> {
  let start = '';
  for await (const text of textOf(file)) {
    start += text;
    if (start.length >= MAX_CHARACTERS) break;
  }
  if (start.trim() === '') throw new InputError(`${file} is empty. It needs a header row, then its data.`);
  if (start.includes('\0')) {
    throw new InputError(
      `${file} is not UTF-8 text. Save it as "CSV UTF-8", or end its name in .gz, .parquet or .xlsx if it is one of those.`,
    );
  }
  const samples = SEPARATORS.map((separator) => ({
    separator,
    head: Papa.parse<string[]>(start, { delimiter: separator, newline: '\n', preview: HEAD_ROWS }).data,
  }));
  const splits = samples.map(({ head }) => head.filter((cells) => cells.length > 1).length);
  const likely = samples.filter((_, i) => splits[i] > 0.8 * Math.max(...splits));
  const sample = likely.find(({ head }) => hasHeader(head)) ?? likely[0] ?? samples[0];
  return { ...sample, each: (visit) => eachRow(file, sample.separator, visit) };
}

/** Whether a row without a long number, and so without a date, has as many cells as a row in the middle. */
function hasHeader(head: readonly string[][]): boolean {
  const rows = head.filter((cells) => cells.length > 1);
  return rows.some((cells) => cells.length === rows[rows.length >> 1].length && !/\d{4}|\d[/.]\d/.test(cells.join()));
}

function eachRow(file: string, separator: string, visit: (cells: string[], row: number) => void): Promise<void> {
  const text = Readable.from(textOf(file));
  let row = 0;
  let unended = 0;
  text.on('data', (chunk: string) => {
    unended += chunk.length;
  });
  return new Promise<void>((resolve, reject) => {
    Papa.parse<string[]>(text, {
      delimiter: separator,
      newline: '\n',
      chunk({ data, errors }) {
        if (data.length > 0) unended = 0;
        const unclosed = errors.find(({ code }) => code === 'MissingQuotes');
        if (unclosed || unended > MAX_ROW) {
          const start = row + 1 + (unclosed?.row ?? 0);
          throw new InputError(
            `${file}, row ${start} never ends, or has over ${fixed(MAX_ROW, 0)} characters, the limit. Look there for a quotation mark that is not closed.`,
          );
        }
        for (const cells of data) visit(cells, ++row);
      },
      complete: () => resolve(),
      error: reject,
    });
  }).finally(() => text.destroy());
}
