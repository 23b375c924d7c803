import {
  asyncBufferFromFile,
  type ColumnData,
  type FileMetaData,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
} from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { localTime } from '../../core/time.ts';
import { checkedSize, checkSize, checkWidth } from './limits.ts';
import { cellOf, HEAD_ROWS, type Row, type Table, tableFrom } from './table.ts';
import { notA } from './text.ts';

type Values = Float64Array | unknown[];

/** Holds one row group in memory at a time. */
export async function parquetTable(path: string): Promise<Table> {
  const fail = (error: unknown): never => {
    throw notA('Parquet file', path, error);
  };
  await checkedSize(path);
  const file = await asyncBufferFromFile(path).catch(fail);
  const metadata = await parquetMetadataAsync(file).catch(fail);
  const fields = parquetSchema(metadata).children.filter(({ children }) => children.length === 0);
  // An index has a plain name where the other columns have two, and it goes first, as it does in a CSV.
  const columns = fields.map(({ element }) => element.name).sort((a, b) => levelsOf(a).length - levelsOf(b).length);
  const doubles = new Set(fields.filter(({ element }) => element.type === 'DOUBLE').map(({ element }) => element.name));
  const zones = zonesOf(metadata);
  checkWidth(path, columns.length);
  checkSize(path, Number(metadata.num_rows), columns.length);

  async function* groups(): AsyncGenerator<Iterable<Row>> {
    const levels = columns.map(levelsOf);
    yield (levels.at(-1) ?? []).map((_, level) => levels.map((names) => names[level] ?? ''));
    let rowStart = 0;
    const ends = [0];
    for (const { num_rows } of metadata.row_groups) ends.push(ends[ends.length - 1] + Number(num_rows));
    // The first rows are read apart, since opening a table needs no more.
    for (const rowEnd of [Math.min(HEAD_ROWS, Number(metadata.num_rows)), ...ends.filter((end) => end > HEAD_ROWS)]) {
      const count = rowEnd - rowStart;
      const values = new Map<string, Values>(
        columns.map((name) => [name, doubles.has(name) ? new Float64Array(count) : new Array(count)]),
      );
      const onChunk = ({ columnName, columnData, rowStart: first }: ColumnData): void => {
        const [column, zone] = [values.get(columnName) as Values, zones.get(columnName)];
        for (let row = Math.max(first, rowStart); row < Math.min(first + columnData.length, rowEnd); row++) {
          const value = columnData[row - first] ?? (column instanceof Float64Array ? NaN : '');
          column[row - rowStart] = zone && value instanceof Date ? localTime(value, zone) : value;
        }
      };
      // One column at a time, so that only one is held in both forms.
      for (const name of columns)
        await parquetRead({ file, metadata, compressors, columns: [name], rowStart, rowEnd, onChunk }).catch(fail);
      yield rowsOf([...values.values()], count);
      rowStart = rowEnd;
    }
  }
  return tableFrom(groups);
}

function* rowsOf(columns: readonly Values[], count: number): Generator<Row> {
  for (let i = 0; i < count; i++) yield columns.map((column) => cellOf(column[i]));
}

/** pandas writes a name of two levels as `('Close', 'BTC-USD')`, and numbers an index that has none. */
function levelsOf(name: string): string[] {
  return /^\('(.*)', '(.*)'\)$/.exec(name)?.slice(1) ?? [name.replace(/^__index_level_\d+__$/, '')];
}

/** Parquet holds times in UTC, and pandas notes which zone each column had. Local days need it. */
function zonesOf({ key_value_metadata: notes }: FileMetaData): Map<string, string> {
  type Note = { columns?: { field_name: string; metadata?: { timezone?: string } }[] };
  const { columns = [] }: Note = JSON.parse(notes?.find(({ key }) => key === 'pandas')?.value ?? '{}');
  const zones = columns.map(({ field_name, metadata }) => [field_name, metadata?.timezone ?? ''] as const);
  return new Map(zones.filter(([, zone]) => zone.includes('/')));
}
