// How large an input may be.
import { stat } from 'node:fs/promises';
import { InputError, unreadable } from '../../core/errors.ts';

export const MAX_COLUMNS = 2000;
/** In one text, such as a post's. */
export const MAX_CHARACTERS = 1_000_000;
const MAX_CELLS = 200e6;
const MAX_GIGABYTES = 20;
/** A file that unpacks to less than `from` bytes is harmless, however well it packs. */
const MAX_UNPACKED = { times: 200, from: 50e6 };

/** A file's size in bytes, if that is within the limit. */
export async function checkedSize(file: string): Promise<number> {
  const { size } = await stat(file).catch((error) => Promise.reject(unreadable(file, error)));
  if (size > MAX_GIGABYTES * 1e9)
    throw new InputError(`${file} is over ${MAX_GIGABYTES} GB, the limit. Split it, or keep a part.`);
  return size;
}

export function checkUnpacked(file: string, size: number, unpacked: number): void {
  if (unpacked > Math.max(MAX_UNPACKED.from, MAX_UNPACKED.times * size))
    throw new InputError(
      `${file} unpacks to over ${MAX_UNPACKED.times} times its size, the limit. If you trust it, unpack it yourself.`,
    );
}

export function checkSize(subject: string, rows: number, columns: number): void {
  if (rows * columns > MAX_CELLS)
    throw new InputError(
      `${subject} has over ${MAX_CELLS / 1e6} million cells, the limit. Keep fewer rows or columns.`,
    );
}

export function checkWidth(file: string, width: number): void {
  if (width > MAX_COLUMNS) throw new InputError(`${file} has over ${MAX_COLUMNS} columns, the limit. Keep fewer.`);
}
