import { InputError } from '../../core/errors.ts';
import { entriesIn, fieldsOf, isRecord } from './json-shapes.ts';
import { checkWidth } from './limits.ts';
import { cellOf, type Row, type Table, tableFrom } from './table.ts';
import { notA, textOf } from './text.ts';

export const JSON_ENDING = /\.(json|jsonl|ndjson)(\.gz)?$/i;
const MAX_DOCUMENT_MEGABYTES = 200;

/** JSON or JSON Lines. Nested keys are joined with dots, and the header counts as row 1. */
export async function jsonTable(file: string): Promise<Table> {
  // Any record may bring a new key, so the names take a pass of their own.
  const names = new Map<string, number>();
  let batches = 0;
  let only: unknown[] = [];
  for await (const entries of entriesOf(file)) {
    for (const record of entries.filter(isRecord)) {
      fieldsOf(record, (name) => names.has(name) || names.set(name, names.size));
      checkWidth(file, names.size);
    }
    only = batches++ === 0 ? entries : [];
  }
  const rowOf = (entry: unknown): Row => {
    if (!isRecord(entry)) return (Array.isArray(entry) ? entry : [entry]).map(cellOf);
    const cells = new Array(names.size).fill('');
    fieldsOf(entry, (name, value) => {
      cells[names.get(name) as number] = cellOf(value);
    });
    return cells;
  };
  function* rowsOf(entries: readonly unknown[]): Generator<Row> {
    for (const entry of entries) yield rowOf(entry);
  }
  return tableFrom(async function* () {
    if (names.size > 0) yield [[...names.keys()]];
    for await (const entries of batches === 1 ? [only] : entriesOf(file)) yield rowsOf(entries);
  });
}

export async function* entriesOf(file: string): AsyncGenerator<unknown[]> {
  for await (const { values, lines } of documentsOf(file)) yield lines ? values : entriesIn(values[0]);
}

/** The file's one document or, in batches, one for each of its lines. `onBroken` lets a bad line pass. */
export async function* documentsOf(
  file: string,
  mend: (text: string) => string = (text) => text,
  onBroken?: (line: number) => void,
): AsyncGenerator<{ values: unknown[]; lines: boolean }> {
  let rest = '';
  let line = 0;
  let lines: boolean | undefined;
  const parsed = (text: string): unknown[] => {
    line++;
    try {
      return text.trim() === '' ? [] : [JSON.parse(withoutNaN(mend(text)))];
    } catch (error) {
      if (lines && onBroken) {
        onBroken(line);
        return [];
      }
      throw lines ? notA('line of JSON', `${file}, line ${line}`, error) : notA('JSON document', file, error);
    }
  };
  for await (const chunk of textOf(file)) {
    rest += chunk;
    if (rest.length > MAX_DOCUMENT_MEGABYTES * 1e6) {
      throw new InputError(
        `${file} has a JSON document over ${MAX_DOCUMENT_MEGABYTES} MB, the limit. Save it as JSON Lines or CSV.`,
      );
    }
    if (lines === false || !chunk.includes('\n')) continue;
    lines ??= holdsLines(rest);
    if (!lines) continue;
    const whole = rest.split('\n');
    rest = whole.pop() as string;
    yield { values: whole.flatMap(parsed), lines };
  }
  lines ??= holdsLines(rest) ?? false;
  if (!lines && rest.trim() === '') throw new InputError(`${file} is empty. Export it again.`);
  yield { values: parsed(rest), lines };
}

/** Python writes a missing number as NaN, which JSON lacks. */
function withoutNaN(text: string): string {
  const stringOrNaN = /"[^"\\]*(?:\\.[^"\\]*)*"|NaN/g;
  return text.includes('NaN') ? text.replace(stringOrNaN, (found) => (found === 'NaN' ? 'null' : found)) : text;
}

/** Whether a second value starts on the line after the first. Undefined until there is a second line. */
function holdsLines(text: string): boolean | undefined {
  const start = text.search(/\S/);
  const end = text.indexOf('\n', start);
  const next = end < 0 ? undefined : /\S/.exec(text.slice(end))?.[0];
  return next === undefined ? undefined : /[}\]]$/.test(text.slice(start, end).trimEnd()) && /[{[]/.test(next);
}
