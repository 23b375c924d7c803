import { type Decimal, MARKS, readPlain } from './numbers.ts';

const NEWLINE = '\n'.charCodeAt(0);

/** One line after another of delimited text without quotes. Plain numbers in the columns of values never become strings. */
export class Line {
  /** NaN where the cell is in `cells`. */
  readonly numbers: Float64Array;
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
  read(text: string, start: number, decimal: Decimal): boolean {
    const [{ numbers, cells }, isValue, separator, mark] = [this, this.#isValue, this.#separator, MARKS[decimal]];
    if (mark === separator) return false;
    let from = start;
    for (let position = 0; position < cells.length; position++) {
      const after = isValue[position] ? readPlain(text, from, mark, numbers, position) : from;
      let end = after;
      let code = text.charCodeAt(end);
      while (code !== separator && code !== NEWLINE) code = text.charCodeAt(++end);
      const isPlain = end === after && end > from;
      if (!isPlain) numbers[position] = NaN;
      cells[position] = isPlain ? '' : text.slice(from, end);
      if (code === NEWLINE) return position === cells.length - 1;
      from = end + 1;
    }
    return false;
  }
}
