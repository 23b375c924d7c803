import type { Controls } from '../../core/controls.ts';
import { stopIfAsked } from '../../core/errors.ts';
import type { Chunk } from './chunk.ts';

/** Text, or a number that the format stores as one. An empty cell is empty text, and a date is ISO 8601. */
export type Cell = string | number;
export type Row = readonly Cell[];

/** The rows of a file as they stand in it: titles, header and empty rows included. */
export interface Table {
  /** The first rows as text. A row's index is its place in the file. */
  readonly head: readonly (readonly string[])[];
  /** What parts the cells, in delimited text. */
  readonly separator?: string;
  /** About how many rows there are, where the file's size tells. */
  readonly rows?: number;
  /** Streams the rows. They are numbered from 1, as a spreadsheet shows them. A row that `take` takes is not visited. */
  each(visit: (cells: Row, row: number) => void, take?: LineTaker): Promise<void>;
}

/** Is offered the line that starts at `start`, if it has no quotes and ends in a newline. That spares a string a cell. */
export type LineTaker = (chunk: Chunk, start: number, row: number) => boolean;

export const HEAD_ROWS = 200;

export const isBlank = (cells: Row): boolean => cells.every((cell) => String(cell).trim() === '');

export function cellOf(value: unknown): Cell {
  if (typeof value === 'string' || typeof value === 'number') return value;
  // A day alone must not pass for its first instant, since a release may have come at any hour of it.
  if (value instanceof Date) return value.toJSON()?.replace('T00:00:00.000Z', '') ?? '';
  if (typeof value === 'boolean' || typeof value === 'bigint') return String(value);
  return '';
}

/** A table from a source of rows that can be read again and again. */
export async function tableFrom(batches: () => AsyncIterable<Iterable<Row>> | Iterable<Iterable<Row>>): Promise<Table> {
  const head: string[][] = [];
  reading: for await (const batch of batches()) {
    for (const cells of batch) if (head.push(cells.map(String)) === HEAD_ROWS) break reading;
  }
  return {
    head,
    async each(visit) {
      let row = 0;
      for await (const batch of batches()) for (const cells of batch) visit(cells, ++row);
    },
  };
}

const CELLS_BETWEEN_LOOKS = 500_000;

/** The same table, which shows that a long reading goes on, and stops when asked. */
export function watched(table: Table, name: string, { signal, onProgress }: Controls): Table {
  const width = Math.max(1, ...table.head.map(({ length }) => length));
  let unseen = 0;
  const look = (): void => {
    unseen += width;
    if (unseen < CELLS_BETWEEN_LOOKS) return;
    unseen = 0;
    stopIfAsked(signal);
    onProgress?.({ task: `Reading ${name}`, done: 0, total: 1 });
  };
  const each: Table['each'] = (visit, take) =>
    table.each(
      (cells, row) => {
        look();
        visit(cells, row);
      },
      take &&
        ((chunk, start, row) => {
          look();
          return take(chunk, start, row);
        }),
    );
  return { ...table, each };
}
