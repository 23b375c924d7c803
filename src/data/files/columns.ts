import { InputError } from '../../core/errors.ts';
import { count, quote, some } from '../../core/format.ts';
import type { Finding } from '../../core/types.ts';
import type { Layout } from './layout.ts';
import { priceColumns } from './names.ts';
import { type Decimal, isBroken, isMissing, parseNumber } from './numbers.ts';

interface Column {
  readonly name: string;
  readonly position: number;
  readonly values: number[];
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

/** Gathers the numbers of a table, row by row. */
export class NumberColumns {
  readonly #file: string;
  readonly #columns: Column[];
  readonly #doubts: Doubt[] = [];
  readonly #brokenRows: string[] = [];
  #decimal: Decimal | undefined;

  constructor(file: string, layout: Layout, decimal: Decimal | undefined) {
    this.#file = file;
    this.#decimal = decimal;
    this.#columns = layout.values.map((position) => ({
      name: layout.names[position],
      position,
      values: [],
      numbers: 0,
      words: 0,
    }));
  }

  add(cells: readonly string[], row: number): void {
    for (const column of this.#columns) {
      const cell = cells[column.position] ?? '';
      column.values.push(cell === '' ? NaN : this.#read(column, cell, row));
    }
  }

  /** The columns that hold numbers. A stray word among numbers is an error; a column of words is left out. */
  finish(separator: string): { columns: Map<string, Float64Array>; findings: Finding[] } {
    this.#settleDoubts(separator);
    const columns = new Map<string, Float64Array>();
    const mixed: string[] = [];
    const prices: string[] = Object.values(priceColumns(this.#columns.map(({ name }) => name)));
    for (const { name, values, numbers, words, firstWord } of this.#columns) {
      if (words > 0 && (numbers >= words || prices.includes(name))) {
        throw new InputError(
          `${this.#file}, ${firstWord} in column ${quote(name)} is not a number. Correct that cell, or leave it empty.`,
        );
      }
      if (words > 0 && numbers > 0) mixed.push(name);
      if (words > 0 || numbers === 0) continue;
      if (columns.has(name)) throw new InputError(`${this.#file} has two columns named ${quote(name)}. Rename one.`);
      columns.set(name, new Float64Array(values));
      values.length = 0;
    }
    if (columns.size === 0) {
      const example = this.#columns.find(({ firstWord }) => firstWord)?.firstWord;
      throw new InputError(
        `${this.#file} has no column of numbers${example ? ` (${example})` : ''}. It needs at least one beside the dates.`,
      );
    }
    const broken = this.#brokenRows;
    const message = `${count(broken.length, 'cell')} with an error or infinity counted as missing (row ${some(broken)}).`;
    const findings: Finding[] = broken.length > 0 ? [{ code: 'broken-cells', message }] : [];
    if (mixed.length > 0)
      findings.push({ code: 'text-columns', message: `Left out ${some(mixed)}, with more words than numbers.` });
    return { columns, findings };
  }

  #read(column: Column, cell: string, row: number): number {
    const value = this.#decimal ? parseNumber(cell, this.#decimal) : this.#readEitherWay(column, cell, row);
    if (!Number.isNaN(value)) column.numbers++;
    else if (isBroken(cell)) this.#brokenRows.push(String(row));
    else if (!isMissing(cell)) {
      column.words++;
      column.firstWord ??= `row ${row}: ${quote(cell)}`;
    }
    return value;
  }

  #readEitherWay(column: Column, cell: string, row: number): number {
    const point = parseNumber(cell, 'point');
    if (!/[.,]/.test(cell)) return point;
    const comma = parseNumber(cell, 'comma');
    if (Number.isNaN(point) !== Number.isNaN(comma)) this.#decimal = Number.isNaN(comma) ? 'point' : 'comma';
    else if (!Number.isNaN(point)) this.#doubts.push({ column, index: column.values.length, cell, row });
    return this.#decimal === 'comma' ? comma : point;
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
