import { readFile } from 'node:fs/promises';
import { parquetMetadata, parquetRead } from 'hyparquet';
import { ByteWriter, parquetWrite } from 'hyparquet-writer';
import { damaged, messageOf } from '../core/errors.ts';
import { writeWhole } from './atomic.ts';

/** Columns of doubles by name. Times are milliseconds since 1970 UTC, and a missing value is NaN. */
export type Table = Map<string, Float64Array>;

const ROW_GROUP = 100_000;

export async function writeTable(path: string, table: Table): Promise<void> {
  const columnData = [...table].map(([name, data]) => ({
    name,
    data,
    type: 'DOUBLE' as const,
    nullable: false,
    encoding: 'PLAIN' as const,
  }));
  // Doubles hardly compress, and trying takes longer than the write.
  const options = {
    columnData,
    codec: 'UNCOMPRESSED',
    statistics: false,
    rowGroupSize: ROW_GROUP,
    pageSize: 0,
  } as const;
  const writer = new ByteWriter(columnData.reduce((bytes, { data }) => bytes + 1.01 * data.byteLength + 1000, 0));
  await parquetWrite({ writer, ...options });
  await writeWhole(path, writer.getBytes());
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
