import { InputError } from '../../core/errors.ts';
import { tableOf } from '../../data/tables/formats.ts';
import { entriesOf, JSON_ENDING } from '../../data/tables/json.ts';
import { isRecord, type JsonRecord } from '../../data/tables/json-shapes.ts';
import { cellOf, isBlank, type Table, tableFrom } from '../../data/tables/table.ts';
import { type ColumnOptions, columnFor, columnsOf } from './columns.ts';
import type { Entry } from './labels.ts';

const MAX_ROWS = 2_000_000;
/** One item of SEntFiN's `{'Moody's': 'neutral', …}`. Apostrophes there are not escaped, so no parser reads it. */
const DECISION = /(?:^\{|,)\s*["'](.{1,200}?)["']:\s*["'](\w+)["']/g;

export async function tableEntries(file: string, options: ColumnOptions): Promise<Entry[]> {
  const table = (await annotationsOf(file, options)) ?? (await tableOf(file));
  const columns = columnsOf(table.head, file, options);
  const entries: Entry[] = [];
  await table.each((cells, row) => {
    const cell = (column: number): string => String(cells[column] ?? '');
    if (row <= columns.header || isBlank(cells)) return;
    if (cells.slice(columns.width).some((extra) => extra !== '')) {
      throw new InputError(`${file}, row ${row} has more cells than the header. Put its text in quotation marks.`);
    }
    if (row > MAX_ROWS + columns.header)
      throw new InputError(`${file} has over 2 million rows, the limit. Keep a sample.`);
    const [text, label] = [cell(columns.text), cell(columns.label).trim()];
    const decisions = label.startsWith('{') ? [...label.matchAll(DECISION)] : [];
    for (const [, aspect, decision] of decisions) entries.push({ text, aspect, label: decision });
    if (decisions.length === 0) entries.push({ text, aspect: cell(columns.aspect).trim(), label });
  });
  return entries;
}

/** JSON in which each text lists its labelled aspects, as FinEntity and FiQA do, with a row for each aspect. */
async function annotationsOf(file: string, options: ColumnOptions): Promise<Table | undefined> {
  if (!JSON_ENDING.test(file)) return undefined;
  const hasColumn = (role: 'text' | 'label', value: unknown): value is JsonRecord =>
    isRecord(value) && columnFor(role, Object.keys(value), options) >= 0;
  const rows: JsonRecord[] = [];
  for await (const entries of entriesOf(file)) {
    for (const record of entries.filter((entry) => hasColumn('text', entry))) {
      const annotations = Object.values(record).filter(Array.isArray).flat();
      const text = Object.values(record)[columnFor('text', Object.keys(record), options)];
      for (const each of annotations)
        if (hasColumn('label', each)) rows.push({ ...each, [options.textColumn ?? 'text']: text });
    }
    if (rows.length === 0) return undefined;
  }
  const names = Object.keys(rows[0]);
  return tableFrom(() => [[names], rows.map((row) => names.map((name) => cellOf(row[name])))]);
}
