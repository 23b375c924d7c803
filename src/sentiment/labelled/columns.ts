// Which columns of a table hold the text, the label and the aspect.
import { InputError } from '../../core/errors.ts';
import { quote, some } from '../../core/format.ts';
import { isLabelWord } from './labels.ts';

export interface ColumnOptions {
  /** Needed only where the header has an unusual name for it. */
  readonly textColumn?: string;
  readonly labelColumn?: string;
  readonly aspectColumn?: string;
}

export interface Columns {
  /** The number of the header's row, or 0 without one. */
  readonly header: number;
  readonly width: number;
  readonly text: number;
  readonly label: number;
  /** -1 without one. */
  readonly aspect: number;
}

/** The likeliest name comes first. `target` is an aspect only beside another label. */
const NAMES = {
  text: 'text sentence tweet tweettext fulltext content body message comment review post headline title',
  label: 'label labels sentiment polarity sentimentlabel decisions class sentimentscore target score',
  aspect: 'aspect aspectterm term entity target coin ticker symbol value',
};
type Role = keyof typeof NAMES;

const plain = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

export function columnFor(role: Role, header: readonly string[], options: ColumnOptions, taken = -1): number {
  const given = options[`${role}Column`];
  const names = header.map((name, column) => (column === taken ? undefined : plain(name)));
  const wanted = given === undefined ? NAMES[role].split(' ') : [plain(given)];
  return wanted.map((name) => names.indexOf(name)).find((column) => column >= 0) ?? -1;
}

/** Finds the header among the first rows, under any titles. */
export function columnsOf(head: readonly (readonly string[])[], file: string, options: ColumnOptions): Columns {
  for (const [index, cells] of head.entries()) {
    const text = columnFor('text', cells, options);
    const label = columnFor('label', cells, options, text);
    if (text < 0 || label < 0) continue;
    const aspect = columnFor('aspect', cells, options, label);
    if (aspect < 0 && options.aspectColumn !== undefined) throw missing('aspect', cells, file, options);
    return { header: index + 1, width: cells.length, text, label, aspect };
  }
  const rows = head.filter((cells) => cells.filter((cell) => cell.trim() !== '').length > 1);
  const columns = (options.textColumn ?? options.labelColumn) === undefined && withoutHeader(rows);
  if (columns) return columns;
  const [first = head[0] ?? []] = rows;
  throw missing(columnFor('text', first, options) < 0 ? 'text' : 'label', first, file, options);
}

/** Sentiment140's six columns, or a text beside a label that is a word. */
function withoutHeader(rows: readonly (readonly string[])[]): Columns | undefined {
  const all = (test: (cells: readonly string[]) => boolean): boolean => rows.length > 0 && rows.every(test);
  if (all((cells) => cells.length === 6 && /^[024],\d+$/.test(cells.slice(0, 2).join()))) {
    return { header: 0, width: 6, text: 5, label: 0, aspect: -1 };
  }
  const label = [0, 1].find((column) => all((cells) => cells.length === 2 && isLabelWord(cells[column])));
  return label === undefined ? undefined : { header: 0, width: 2, text: 1 - label, label, aspect: -1 };
}

function missing(role: Role, header: readonly string[], file: string, options: ColumnOptions): InputError {
  return new InputError(
    `${file} has no column ${quote(options[`${role}Column`] ?? role)} among ${some(header.map(quote), 8)}. ` +
      `Add a header row, or name the column with --${role}-column.`,
  );
}
