import { readFile } from 'node:fs/promises';
import { parquetMetadata, parquetRead } from 'hyparquet';
import { ByteWriter, type ColumnSource, ParquetWriter, schemaFromColumnData } from 'hyparquet-writer';
import { damaged, messageOf } from '../core/errors.ts';
import { writeWhole } from './atomic.ts';

/** Columns of doubles by name. Times are milliseconds since 1970 UTC, and a missing value is NaN. */
export type Table = Map<string, Float64Array>;

/** Small groups are written from the processor's cache, and the file is never in memory whole. */
const ROW_GROUP = { cells: 400_000, fewestRows: 8192 };

export function writeTable(path: string, table: Table): Promise<void> {
  return writeWhole(path, bytesOf(table));
}

/** Each piece holds until the next is asked for. */
function* bytesOf(table: Table): Generator<Uint8Array> {
  const columns = (start: number, end: number): ColumnSource[] =>
    [...table].map(([name, data]) => ({
      name,
      data: data.subarray(start, end),
      type: 'DOUBLE',
      nullable: false,
      encoding: 'PLAIN',
    }));
  const writer = new ByteWriter();
  const schema = schemaFromColumnData({ columnData: columns(0, 0) });
  // Doubles hardly compress, and trying takes longer than the write.
  const file = new ParquetWriter({ writer, schema, codec: 'UNCOMPRESSED', statistics: false });
  const [{ length }] = table.values();
  const rows = Math.max(ROW_GROUP.fewestRows, Math.ceil(ROW_GROUP.cells / table.size));
  for (let start = 0; start < length; start += rows) {
    file.write({ columnData: columns(start, start + rows), rowGroupSize: rows, pageSize: 0 });
    yield writer.getBytes();
    writer.index = 0;
  }
  file.finish();
  yield writer.getBytes();
}

export async function readTable(path: string): Promise<Table> {
  try {
    const bytes = await readFile(path);
    const file = bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + bytes.byteLength);
    const metadata = parquetMetadata(file);
    const names = metadata.schema.slice(1).map(({ name }) => name);
    const table: Table = new Map(names.map((name) => [name, new Float64Array(Number(metadata.num_rows))]));
    await parquetRead({
      file,
      metadata,
      onChunk: ({ columnName, columnData, rowStart }) =>
        table.get(columnName)?.set(columnData as Float64Array, rowStart),
    });
    return table;
  } catch (error) {
    throw damaged(path, messageOf(error));
  }
}
