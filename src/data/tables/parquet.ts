import { asyncBufferFromFile, parquetMetadataAsync, parquetRead, parquetSchema } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { cellOf, checkWidth, type Row, type Table, tableFrom } from './table.ts';
import { notA } from './text.ts';

/** Holds one row group in memory at a time. */
export async function parquetTable(path: string): Promise<Table> {
  const fail = (error: unknown): never => {
    throw notA('Parquet file', path, error);
  };
  const file = await asyncBufferFromFile(path).catch(fail);
  const metadata = await parquetMetadataAsync(file).catch(fail);
  const fields = parquetSchema(metadata).children.filter(({ children }) => children.length === 0);
  const columns = fields.map(({ element }) => element.name);
  checkWidth(path, columns.length);

  async function* groups(): AsyncGenerator<Iterable<Row>> {
    // That is what pandas calls an index without a name.
    yield [columns.map((name) => name.replace(/^__index_level_\d+__$/, ''))];
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      const count = Number(group.num_rows);
      const values = new Map(columns.map((name) => [name, new Array<unknown>(count)]));
      await parquetRead({
        ...{ file, metadata, compressors, columns, rowStart, rowEnd: rowStart + count },
        onChunk({ columnName, columnData, rowStart: first }) {
          const column = values.get(columnName) as unknown[];
          for (let i = 0; i < columnData.length; i++) column[first - rowStart + i] = columnData[i];
        },
      }).catch(fail);
      yield rowsOf([...values.values()], count);
      rowStart += count;
    }
  }
  return tableFrom(groups);
}

function* rowsOf(columns: readonly unknown[][], count: number): Generator<Row> {
  for (let i = 0; i < count; i++) yield columns.map((column) => cellOf(column[i]));
}
