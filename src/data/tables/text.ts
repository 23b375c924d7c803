import { createReadStream } from 'node:fs';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { DecodeStream } from 'encoding-sniffer';
import { codeOf, InputError, unreadable } from '../../core/errors.ts';

export const CHUNK_BYTES = 1 << 20;

/** The file's bytes, unpacked if its name ends in `.gz`. */
export function bytesOf(file: string): Readable {
  const bytes = createReadStream(file, { highWaterMark: CHUNK_BYTES });
  // A failure reaches the reader through the last stream.
  return /\.gz$/i.test(file) ? pipeline(bytes, createGunzip({ chunkSize: CHUNK_BYTES }), () => {}) : bytes;
}

/** The file's text in chunks, with every kind of line end as a newline. It is UTF-8 unless its mark says UTF-16. */
export async function* textOf(file: string): AsyncGenerator<string> {
  const decoded = pipeline(bytesOf(file), new DecodeStream({ transportLayerEncodingLabel: 'utf-8' }), () => {});
  let afterReturn = false;
  try {
    for await (const text of decoded as AsyncIterable<string>) {
      yield (afterReturn ? text.replace(/^\n/, '') : text).replace(/\r\n?/g, '\n');
      afterReturn = text.endsWith('\r');
    }
  } catch (error) {
    throw codeOf(error)?.startsWith('Z_') ? notA('whole gzip file', file, error) : unreadable(file, error);
  }
}

/** Restates a parser's failure as bad input. */
export function notA(kind: string, file: string, error: unknown): unknown {
  const known = unreadable(file, error);
  if (known instanceof InputError || !(error instanceof Error)) return known;
  return new InputError(`${file} is not a ${kind} (${error.message.slice(0, 120)}). Export or download it again.`);
}

/** A cell is a view of its megabyte of text, and would keep all of it alive. */
export function detached(cell: string): string {
  return Buffer.from(cell).toString();
}
