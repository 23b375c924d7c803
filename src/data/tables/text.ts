import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { DecodeStream } from 'encoding-sniffer';
import { codeOf, InputError, unreadable } from '../../core/errors.ts';
import { checkedSize, checkUnpacked } from './limits.ts';

// Small enough that a chunk's cells are gone before the collector has to move them.
const CHUNK_BYTES = 1 << 16;

/** The file's text in chunks, with each line end as a newline. It is UTF-8 unless marked UTF-16, and gzip if so named. */
export async function* textOf(file: string): AsyncGenerator<string> {
  await checkedSize(file);
  const bytes = createReadStream(file, { highWaterMark: CHUNK_BYTES });
  // A failure reaches the reader through the last stream.
  const unpacked = /\.gz$/i.test(file) ? pipeline(bytes, createGunzip({ chunkSize: CHUNK_BYTES }), () => {}) : bytes;
  const decoded = pipeline(unpacked, new DecodeStream({ transportLayerEncodingLabel: 'utf-8' }), () => {});
  let length = 0;
  let afterReturn = false;
  try {
    for await (const text of decoded as AsyncIterable<string>) {
      length += text.length;
      checkUnpacked(file, bytes.bytesRead, length);
      const own = afterReturn ? text.replace(/^\n/, '') : text;
      yield own.includes('\r') ? own.replace(/\r\n?/g, '\n') : own;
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

/** A cell is a view of its chunk of text, and would keep all of it alive. */
export function detached(cell: string): string {
  return [cell.slice(0, 1), cell.slice(1)].join('');
}

const MAX_WHOLE_MEGABYTES = 200;

/** For a format that cannot be read in pieces. */
export async function wholeText(file: string): Promise<string> {
  let whole = '';
  for await (const text of textOf(file)) {
    whole += text;
    if (whole.length > MAX_WHOLE_MEGABYTES * 1e6)
      throw new InputError(
        `${file} is over ${MAX_WHOLE_MEGABYTES} MB, the limit for its format. Split it, or save it as CSV.`,
      );
  }
  return whole;
}
