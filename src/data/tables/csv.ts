import Papa from 'papaparse';
import { InputError } from '../../core/errors.ts';
import { fixed } from '../../core/format.ts';
import { Chunk } from './chunk.ts';
import { checkedSize, MAX_CHARACTERS } from './limits.ts';
import { HEAD_ROWS, type LineTaker, type Table } from './table.ts';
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
  const rows = ((await checkedSize(file)) / start.length) * start.split('\n').length;
  return { ...sample, rows, each: (visit, take) => eachRow(file, sample.separator, visit, take) };
}

/** Whether a row without a long number, and so without a date, has as many cells as a row in the middle. */
function hasHeader(head: readonly string[][]): boolean {
  const rows = head.filter((cells) => cells.length > 1);
  return rows.some((cells) => cells.length === rows[rows.length >> 1].length && !/\d{4}|\d[/.]\d/.test(cells.join()));
}

async function eachRow(
  file: string,
  separator: string,
  visit: (cells: string[], row: number) => void,
  take?: LineTaker,
): Promise<void> {
  const parser = new Papa.Parser({ delimiter: separator, newline: '\n' });
  let row = 0;
  const endless = (after: number): InputError =>
    new InputError(
      `${file}, row ${row + 1 + after} never ends, or has over ${fixed(MAX_ROW, 0)} characters, the limit. Look there for a quotation mark that is not closed.`,
    );
  /** Each of these visits the whole rows of a text, and gives the rest. */
  const parsed = (text: string, more: boolean): string => {
    const { data, errors, meta }: Papa.ParseResult<string[]> = parser.parse(text, 0, more);
    const unclosed = errors.find(({ code }) => code === 'MissingQuotes');
    if (unclosed) throw endless(unclosed.row ?? 0);
    for (const cells of data) visit(cells, ++row);
    return text.slice(meta.cursor);
  };
  const chunk = new Chunk();
  const offered = (text: string, taker: LineTaker): string => {
    chunk.hold(text);
    let start = 0;
    for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', start)) {
      if (!taker(chunk, start, ++row)) visit(text.slice(start, end).split(separator), row);
      start = end + 1;
    }
    return text.slice(start);
  };

  let rest = '';
  for await (const more of textOf(file)) {
    const text = rest + more;
    rest = take && !text.includes('"') ? offered(text, take) : parsed(text, true);
    if (rest.length > MAX_ROW) throw endless(0);
  }
  parsed(rest, false);
}
