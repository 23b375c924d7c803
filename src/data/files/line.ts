import type { Chunk } from '../tables/chunk.ts';
import { type Decimal, MARKS, readPlain } from './numbers.ts';

const NEWLINE = '\n'.charCodeAt(0);

/** One line after another of delimited text without quotes. Plain numbers in the columns of values never become strings. */
export class Line {
  /** NaN where the cell is in `cells`. */
  readonly numbers: Float64Array;
  /** Where there is a number, this still has an earlier line's cell. */
  readonly cells: string[];
  readonly #isValue: Uint8Array;
  readonly #separator: number;

  constructor(width: number, values: readonly number[], separator: string) {
    this.numbers = new Float64Array(width);
    this.cells = Array(width).fill('');
    this.#isValue = new Uint8Array(width);
    for (const position of values) this.#isValue[position] = 1;
    this.#separator = separator.charCodeAt(0);
  }

  /** Reads the line at `start`, and says whether it has just as many cells as the header. */
  read(chunk: Chunk, start: number, decimal: Decimal): boolean {
    const { numbers, cells } = this;
    const { codes } = chunk;
    const isValue = this.#isValue;
    const separator = this.#separator;
    const mark = MARKS[decimal];
    if (mark === separator) return false;
    // The first cell is also read as text, for the mark of a comment.
    cells[0] = '';
    let from = start;
    for (let position = 0; position < isValue.length; position++) {
      const after = isValue[position] ? readPlain(chunk, from, mark, numbers, position) : from;
      let end = after;
      let code = codes[end];
      while (code !== separator && code !== NEWLINE) code = codes[++end];
      if (end > after || end === from) {
        numbers[position] = NaN;
        cells[position] = chunk.text.slice(from, end);
      }
      if (code === NEWLINE) return position === isValue.length - 1;
      from = end + 1;
    }
    return false;
  }
}
