import { createReadStream } from 'node:fs';
import { Readable } from 'node:stream';
import Papa from 'papaparse';
import { InputError, unreadable } from '../../core/errors.ts';

// The comma comes last, because files with any other separator may also hold decimal commas.
const SEPARATORS = ['\t', ';', '|', ','];
const SAMPLE_ROWS = 200;
const CHUNK_BYTES = 1 << 20;
const MAX_ROW_CHARACTERS = 1 << 20;

export interface Sample {
  readonly separator: string;
  /** The first rows, empty ones included, so that a row's index is its place in the file. */
  readonly rows: readonly string[][];
}

export async function sampleOf(file: string): Promise<Sample> {
  let head = '';
  for await (head of textOf(file)) break;
  if (head.trim() === '') throw new InputError(`${file} is empty. It needs a header row, then one row per date.`);
  if (head.includes('\0')) throw new InputError(`${file} is not UTF-8 text. Save it as "CSV UTF-8" and try again.`);
  const samples = SEPARATORS.map((separator) => ({
    separator,
    rows: Papa.parse<string[]>(head, { delimiter: separator, newline: '\n', preview: SAMPLE_ROWS }).data,
  }));
  const splits = ({ rows }: Sample): number => rows.filter((cells) => cells.length > 1).length;
  const most = Math.max(...samples.map(splits));
  return samples.find((sample) => splits(sample) > 0.8 * most) ?? samples[0];
}

/** Streams the file's rows. They are numbered from 1, as a spreadsheet shows them. */
export function eachRow(file: string, separator: string, visit: (cells: string[], row: number) => void): Promise<void> {
  const text = Readable.from(textOf(file));
  let row = 0;
  let chunksWithoutRow = 0;
  return new Promise<void>((resolve, reject) => {
    Papa.parse<string[]>(text, {
      delimiter: separator,
      newline: '\n',
      chunk({ data, errors }) {
        chunksWithoutRow = data.length > 0 ? 0 : chunksWithoutRow + 1;
        const unclosed = errors.find(({ code }) => code === 'MissingQuotes');
        if (unclosed || chunksWithoutRow * CHUNK_BYTES > 2 * MAX_ROW_CHARACTERS) {
          const start = row + 1 + (unclosed?.row ?? 0);
          throw new InputError(`${file}, row ${start} never ends. Look there for a quotation mark that is not closed.`);
        }
        for (const cells of data) visit(cells, ++row);
      },
      complete: () => resolve(),
      error: reject,
    });
  }).finally(() => text.destroy());
}

/** The file's text in chunks, with every kind of line end as a newline. */
async function* textOf(file: string): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let afterReturn = false;
  try {
    for await (const bytes of createReadStream(file, { highWaterMark: CHUNK_BYTES })) {
      const text = decoder.decode(bytes, { stream: true });
      yield (afterReturn ? text.replace(/^\n/, '') : text).replace(/\r\n?/g, '\n');
      afterReturn = text.endsWith('\r');
    }
  } catch (error) {
    throw unreadable(file, error);
  }
}
