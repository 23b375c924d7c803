// Hugging Face's format for weights: the length of a JSON header, that header, then the tensors' bytes.
import { type FileHandle, open } from 'node:fs/promises';
import { z } from 'zod';
import { InputError, unreadable } from '../core/errors.ts';
import { type Shape, sizeOf } from './tensor.ts';

export interface Stored {
  readonly shape: Shape;
  readonly values: Float32Array;
}

export interface Safetensors {
  readonly tensors: ReadonlyMap<string, Stored>;
  readonly metadata: Readonly<Record<string, string>>;
}

/** The format's own limit, in bytes. */
const LONGEST_HEADER = 100_000_000;
const MAX_GIGABYTES = 4;

const natural = z.int().nonnegative();
const Entry = z.object({ dtype: z.string(), shape: z.array(natural), data_offsets: z.tuple([natural, natural]) });
const Header = z.object({ __metadata__: z.record(z.string(), z.string()).nullish() }).catchall(Entry);

const FLOATS = new Map<string, { bytes: number; widen(data: ArrayBuffer): Float32Array }>([
  ['F32', { bytes: 4, widen: (data) => new Float32Array(data) }],
  ['F16', { bytes: 2, widen: fromHalves }],
  [
    'BF16',
    {
      bytes: 2,
      widen: (data) => new Float32Array(new Uint32Array(new Uint16Array(data)).map((bits) => bits << 16).buffer),
    },
  ],
]);

/** Reads the floating-point tensors as float32, and skips the others. */
export async function readSafetensors(file: string): Promise<Safetensors> {
  const handle = await open(file).catch((error) => Promise.reject(unreadable(file, error)));
  try {
    const { size } = await handle.stat();
    if (size > MAX_GIGABYTES * 1e9)
      throw new InputError(`${file} is over ${MAX_GIGABYTES} GB, the limit. Choose a smaller model.`);
    return await readAll(handle, size);
  } catch (error) {
    if (!(error instanceof RangeError || error instanceof SyntaxError || error instanceof z.ZodError))
      throw unreadable(file, error);
    throw new InputError(`${file} is damaged, cut short or only a Git LFS pointer. Delete it and get it again.`);
  } finally {
    await handle.close();
  }
}

/** A file's bytes in pieces, which share the tensors' memory. */
export function safetensorsBytes({ tensors, metadata }: Safetensors): Uint8Array[] {
  let end = 0;
  const entries = [...tensors].map(([name, { shape, values }]) => {
    end += values.byteLength;
    return [name, { dtype: 'F32', shape, data_offsets: [end - values.byteLength, end] }];
  });
  const json = Buffer.from(JSON.stringify({ __metadata__: metadata, ...Object.fromEntries(entries) }));
  // Spaces align the tensors, for readers that map the file.
  const header = Buffer.concat([json, Buffer.alloc(-json.length & 7, ' ')]);
  const arrays = [
    BigUint64Array.of(BigInt(header.length)),
    header,
    ...[...tensors.values()].map(({ values }) => values),
  ];
  return arrays.map(({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength));
}

async function readAll(handle: FileHandle, size: number): Promise<Safetensors> {
  let unread = size;
  const read = async (start: number, length: number, most = Infinity): Promise<ArrayBuffer> => {
    // Tensors that share their bytes could ask for any amount of memory.
    unread -= length;
    if (length > most || unread < 0 || start + length > size) throw new RangeError('past the end');
    return (await handle.read(new Uint8Array(length), 0, length, start)).buffer.buffer;
  };
  const headerLength = Number(new BigUint64Array(await read(0, 8))[0]);
  const header = JSON.parse(Buffer.from(await read(8, headerLength, LONGEST_HEADER)).toString());
  const { __metadata__: metadata, ...entries } = Header.parse(header);
  const tensors = new Map<string, Stored>();
  for (const [name, { dtype, shape, data_offsets: offsets }] of Object.entries(entries)) {
    const [start, end] = offsets;
    const type = FLOATS.get(dtype);
    if (!type) continue;
    if (end - start !== type.bytes * sizeOf(shape)) throw new RangeError('not the size of its shape');
    tensors.set(name, { shape, values: type.widen(await read(8 + headerLength + start, end - start)) });
  }
  return { tensors, metadata: metadata ?? {} };
}

let everyHalf: Float32Array | undefined;

function fromHalves(data: ArrayBuffer): Float32Array {
  everyHalf ??= Float32Array.from({ length: 2 ** 16 }, (_, bits) => fromHalf(bits));
  const table = everyHalf;
  return new Float32Array(new Uint16Array(data)).map((bits) => table[bits]);
}

/** IEEE 754 binary16. */
function fromHalf(bits: number): number {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15));
}
