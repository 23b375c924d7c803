import { InputError } from '../../core/errors.ts';
import { count, noted, quote, some } from '../../core/format.ts';
import type { Finding } from '../../core/types.ts';
import { checkSize, MAX_COLUMNS } from '../tables/limits.ts';
import type { Cell, Row } from '../tables/table.ts';
import { detached } from '../tables/text.ts';
import type { Groups } from './groups.ts';
import type { Layout } from './layout.ts';
import { namesLabel, priceColumns } from './names.ts';
import { type Decimal, isBroken, isMissing, parseNumber } from './numbers.ts';

/** A column with few distinct cells. A row's id is the index of its text, or one past the last if it has none. */
export interface Labels extends Groups {
  readonly name: string;
  readonly texts: readonly string[];
}

/** For a column's name, the words in lower case that stand for numbers there. */
export type Coded = (column: string) => ReadonlyMap<string, number> | undefined;

interface Column {
  readonly name: string;
  readonly position: number;
  readonly codes: ReturnType<Coded>;
  /** Its name says that even a cell such as `3M` is a word. */
  readonly isLabel: boolean;
  /** Its cells say nothing of the file's decimal mark. */
  readonly isWordy: boolean;
  /** A word is held as its index in `texts`. */
  values: Float64Array;
  readonly texts: string[];
  /** The index of each cell seen so far, and of its plain spelling. */
  readonly ids: Map<string, number>;
  numbers: number;
  words: number;
  firstWord?: string;
}

/** A cell such as `1,234`, put aside until another cell shows which mark the file uses for decimals. */
interface Doubt {
  readonly column: Column;
  readonly index: number;
  readonly cell: string;
  readonly row: number;
}

/** Cells, however many a file seems to have: its first lines may be far shorter than the rest. */
const MOST_RESERVED = 100e6;

/** Gathers the cells of a table, row by row. */
export class Columns {
  readonly #file: string;
  readonly #columns: Column[];
  readonly #doubts: Doubt[] = [];
  readonly #brokenRows: string[] = [];
  #decimal: Decimal | undefined;
  #length = 0;
  #capacity = 0;

  constructor(file: string, layout: Layout, decimal: Decimal | undefined, coded?: Coded) {
    this.#file = file;
    this.#decimal = decimal;
    this.#columns = layout.values.map((position) => ({
      name: layout.names[position],
      position,
      codes: coded?.(layout.names[position]),
      isLabel: namesLabel(layout.names[position]) && layout.wordy.includes(position),
      isWordy: layout.wordy.includes(position),
      values: new Float64Array(0),
      texts: [],
      ids: new Map(),
      numbers: 0,
      words: 0,
    }));
  }

  /** The file's mark, once it is known. */
  get decimal(): Decimal | undefined {
    return this.#decimal;
  }

  /** The positions where a plain number is just that. */
  get numeric(): number[] {
    return this.#columns.filter(({ codes, isLabel }) => !codes && !isLabel).map(({ position }) => position);
  }

  /** Makes room for about so many rows, which spares copying them as they grow. */
  expect(rows: number): void {
    this.#resize(Math.ceil(Math.min(1.1 * rows, MOST_RESERVED / Math.max(1, this.#columns.length))));
  }

  /** `numbers` has the cells that are read already, and NaN for the others. */
  add(cells: Row, row: number, numbers?: Float64Array): void {
    checkSize(this.#file, this.#length + 1, this.#columns.length);
    if (this.#length === this.#capacity) this.#resize(Math.max(1024, 2 * this.#capacity));
    const index = this.#length;
    for (const column of this.#columns) {
      const number = numbers ? numbers[column.position] : NaN;
      if (Number.isNaN(number)) {
        const cell = cells[column.position] ?? '';
        column.values[index] =
          cell === '' ? NaN : this.#read(column, column.codes?.get(String(cell).trim().toLowerCase()) ?? cell, row);
      } else {
        column.values[index] = number;
        column.numbers++;
      }
    }
    this.#length++;
  }

  /** The columns of numbers, and those of words. A stray word among numbers is an error. */
  finish(separator = ','): { columns: Map<string, Float64Array>; words: Labels[]; findings: Finding[] } {
    this.#settleDoubts(separator);
    const all = this.#columns.splice(0);
    const columns = new Map<string, Float64Array>();
    const prices: string[] = Object.values(priceColumns(all.map(({ name }) => name)));
    for (const column of all) {
      const { name, values, numbers, words, firstWord, codes } = column;
      this.#checkMark(column);
      if (words > 0 && codes)
        throw new InputError(
          `${this.#file}, ${firstWord} in column ${quote(name)} is not a number, nor one of ${[...codes.keys()].join(', ')}. Correct that cell.`,
        );
      if (words > 0 && (numbers >= words || prices.includes(name))) {
        throw new InputError(
          `${this.#file}, ${firstWord} in column ${quote(name)} is not a number. Correct that cell, or leave it empty.`,
        );
      }
      if (words > 0 || numbers === 0) continue;
      if (columns.has(name)) throw new InputError(`${this.#file} has two columns named ${quote(name)}. Rename one.`);
      columns.set(name, values.subarray(0, this.#length));
    }
    if (columns.size === 0) {
      const example = all.find(({ firstWord }) => firstWord)?.firstWord;
      throw new InputError(
        `${this.#file} has no column of numbers${example ? ` (${example})` : ''}. It needs at least one beside the dates.`,
      );
    }
    const isLabels = ({ words, numbers, texts }: Column): boolean =>
      words > 0 && numbers === 0 && texts.length <= MAX_COLUMNS;
    const prose = all.filter((column) => column.words > 0 && !isLabels(column)).map(({ name }) => name);
    const empty = all.filter(({ words, numbers }) => words + numbers === 0).map(({ name }) => name);
    const broken = this.#brokenRows;
    return {
      columns,
      words: all.filter(isLabels).map(({ name, texts, values }) => ({
        name,
        texts,
        ids: new Int32Array(this.#length).map((_, row) => (Number.isNaN(values[row]) ? texts.length : values[row])),
        count: texts.length + 1,
      })),
      findings: [
        ...noted(
          'broken-cells',
          broken.length,
          `${count(broken.length, 'cell')} with an error or infinity counted as missing (row ${some(broken)}).`,
        ),
        ...noted('text-columns', prose.length, `Left out ${some(prose)}, with more words than numbers.`),
        ...noted('empty-columns', empty.length, `Left out ${some(empty)}, with no values.`),
      ],
    };
  }

  #resize(capacity: number): void {
    this.#capacity = capacity;
    for (const column of this.#columns) {
      const values = new Float64Array(this.#capacity);
      values.set(column.values);
      column.values = values;
    }
  }

  #read(column: Column, cell: Cell, row: number): number {
    if (column.isLabel || (column.words > 0 && column.ids.has(cell as string))) {
      return this.#word(column, String(cell), row);
    }
    const value =
      typeof cell === 'number'
        ? cell
        : this.#decimal
          ? parseNumber(cell, this.#decimal)
          : this.#guess(column, cell, row);
    if (Number.isFinite(value)) {
      column.numbers++;
      return value;
    }
    if (isBroken(String(cell))) this.#brokenRows.push(String(row));
    else if (!isMissing(String(cell))) return this.#word(column, String(cell), row);
    return NaN;
  }

  #word(column: Column, cell: string, row: number): number {
    const { texts, ids } = column;
    column.words++;
    column.firstWord ??= `row ${row}: ${quote(cell)}`;
    if (!ids.has(cell) && texts.length <= MAX_COLUMNS) {
      const text = detached(cell).normalize('NFKC').trim();
      const spelling = text.toLowerCase().replace(/\.$/, '');
      const id = ids.get(spelling) ?? texts.push(text) - 1;
      ids.set(spelling, id).set(detached(cell), id);
    }
    return ids.get(cell) ?? NaN;
  }

  /** Reads a cell while the file's decimal mark is unknown. */
  #guess(column: Column, cell: string, row: number): number {
    const point = parseNumber(cell, 'point');
    if (column.isWordy || !/[.,]/.test(cell)) return point;
    const comma = parseNumber(cell, 'comma');
    if (Number.isNaN(point) !== Number.isNaN(comma)) this.#decimal = Number.isNaN(comma) ? 'point' : 'comma';
    else if (!Number.isNaN(point)) this.#doubts.push({ column, index: this.#length, cell, row });
    return this.#decimal === 'comma' ? comma : point;
  }

  /** A spreadsheet converts some columns to its own mark and keeps others as text, which would pass for words. */
  #checkMark({ name, texts, firstWord, isLabel }: Column): void {
    const decimal = this.#decimal;
    const other = decimal === 'comma' ? 'point' : 'comma';
    if (!decimal || isLabel || texts.length === 0) return;
    if (texts.every((text) => Number.isNaN(parseNumber(text, decimal)) && !Number.isNaN(parseNumber(text, other))))
      throw new InputError(
        `${this.#file}, ${firstWord} in column ${quote(name)} has a decimal ${other}, but the file is read with a ` +
          `decimal ${decimal}. Use one mark throughout, or correct --decimal.`,
      );
  }

  #settleDoubts(separator: string): void {
    // Where commas part the cells, the point is the decimal mark unless a cell says otherwise.
    const decimal = this.#decimal ?? (separator === ',' ? 'point' : undefined);
    for (const { column, index, cell, row } of this.#doubts) {
      if (!decimal) {
        throw new InputError(
          `${this.#file}, row ${row}: the mark in ${quote(cell)} could set off decimals or thousands. ` +
            'Say which mark the file uses for decimals, with --decimal point or --decimal comma.',
        );
      }
      column.values[index] = parseNumber(cell, decimal);
    }
  }
}
