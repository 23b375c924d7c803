// Finds the posts in a table.
import { minBy } from '../../core/arrays.ts';
import { InputError } from '../../core/errors.ts';
import { quote, some } from '../../core/format.ts';
import { isStamp } from '../../data/files/dates.ts';
import { isNumber } from '../../data/files/numbers.ts';
import { tableOf } from '../../data/tables/formats.ts';
import { isBlank } from '../../data/tables/table.ts';
import { type Fields, offer, type Role, rolesOf, type Visitor } from './fields.ts';

type Row = readonly string[];

/** A column under an unknown name is the text if its cells have this many words on average. */
const FEWEST_WORDS = 3;

export async function eachTablePost(file: string, visitor: Visitor): Promise<void> {
  const table = await tableOf(file);
  const filled = table.head.filter((cells) => !isBlank(cells));
  const start = filled.findIndex(
    (cells, i) => i > 0 && [cells, filled[i + 1] ?? cells].every((row) => row.some(isStamp)),
  );
  const known = (cells: Row): number => cells.filter((name) => rolesOf(name).length > 0).length;
  const above = filled.slice(0, start < 0 ? 1 : start).filter((cells) => !cells.some(isStamp));
  if (above.length === 0 || filled.length < 2) {
    throw new InputError(
      `${file} needs a header row that names a time and a text, as in "date,text", and then its posts.`,
    );
  }
  const header = minBy(above.toReversed(), (cells) => -known(cells));
  const roles = columnRoles(file, header, filled.slice(Math.max(1, start)));
  const headerRow = table.head.indexOf(header) + 1;

  await table.each((cells, row) => {
    if (row <= headerRow || isBlank(cells)) return;
    if (!isBlank(cells.slice(header.length)))
      return visitor.skip(row, 'it has more cells than the header; put its text in quotation marks');
    const fields: Fields = { later: [] };
    for (let column = 0; column < header.length; column++)
      offer(fields, header[column], cells[column] ?? '', roles[column]);
    if (holdsRows(String(fields.text?.value), table.separator, header.length)) {
      throw new InputError(
        `${file}, row ${row}: a quotation mark in its text has swallowed the rows after it. Double that mark, and put the text in quotation marks.`,
      );
    }
    visitor.visit(fields, row);
  });
}

function holdsRows(text: string, separator: string | undefined, width: number): boolean {
  if (separator === undefined || !text.includes('\n')) return false;
  const lines = text.split('\n').map((line) => line.split(separator));
  return (
    lines.filter((cells) => cells.length === width && cells.some((cell) => cell.includes(':') && isStamp(cell)))
      .length >= 3
  );
}

/** Each column's roles by its name. Where no name says which is the time or the text, the cells do. */
function columnRoles(file: string, header: Row, sample: readonly Row[]): ReturnType<typeof rolesOf>[] {
  const roles = header.map((name) => rolesOf(name));
  const has = (role: Role): boolean => roles.some((own) => own.some((each) => each.role === role));
  const mean = (column: number, measure: (cell: string) => number): number =>
    sample.reduce((total, cells) => total + measure(cells[column] ?? ''), 0) / sample.length;
  const fill = (role: Role, name: string, candidates: readonly number[]): void => {
    if (candidates.length !== 1) {
      const among =
        candidates.length > 0
          ? `several that could be (${some(candidates.map((i) => quote(header[i])))})`
          : `none among ${some(header.map(quote), 12)}`;
      throw new InputError(
        `${file} needs one column with the ${role} of each post, and has ${among}. Name it "${name}".`,
      );
    }
    roles[candidates[0]] = [{ role, rank: 0 }];
  };
  const free = [...header.keys()].filter((column) => roles[column].length === 0);
  if (!has('time')) {
    const stamped = free.filter((column) => mean(column, (cell) => Number(isStamp(cell))) > 0.9);
    const written = stamped.filter((column) => mean(column, (cell) => Number(isNumber(cell))) < 0.5);
    fill('time', 'date', written.length > 0 ? written : stamped);
  }
  const words = (cell: string): number => (isStamp(cell) ? 0 : cell.trim().split(/\s+/).length);
  const prose = free.filter((column) => !/^(user|author)/i.test(header[column]) && mean(column, words) >= FEWEST_WORDS);
  const named = [...header.keys()].filter((column) => roles[column].some(({ role }) => role === 'text'));
  // A description may be that of the author.
  const vague = !has('title') && named.every((column) => /^\s*(description|summary)\s*$/i.test(header[column]));
  if (vague) fill('text', 'text', [...prose, ...named]);
  return roles;
}
