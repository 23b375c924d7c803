import { createHash } from 'node:crypto';

/** SHA-256, in hex, of plain data. The order of keys does not matter, and typed arrays count by their bytes. */
export function hashOf(data: unknown): string {
  return sha256(JSON.stringify(data, canonical));
}

/** A hash short enough to type. */
export function idOf(data: unknown): string {
  return hashOf(data).slice(0, 12);
}

export function sha256(data: string | Uint8Array): string {
  return createHash('sha256').update(data).digest('hex');
}

function canonical(_key: string, value: unknown): unknown {
  if (ArrayBuffer.isView(value)) return sha256(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
