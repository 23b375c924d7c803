import { createHash } from 'node:crypto';
import ky, { HTTPError, type Options } from 'ky';
import type { Controls } from '../../core/controls.ts';
import { codeOf, InputError, stopIfAsked } from '../../core/errors.ts';
import { writeWhole } from '../../workspace/atomic.ts';

const MEGABYTE = 1e6;
/** Milliseconds to wait for a reply to start, or for a server that says it is busy. */
const PATIENCE = 60_000;

export interface Download {
  readonly url: URL;
  /** As progress and messages call it. */
  readonly name: string;
  readonly headers?: Record<string, string>;
  readonly sha256?: string;
}

/** The address in an environment variable, such as a mirror's, or else the usual one. */
export function addressIn(variable: string, usual: string): string {
  const address = (process.env[variable] || usual).replace(/\/+$/, '');
  if (/^https?:\/\/[^@]+$/.test(address) && URL.canParse(address)) return address;
  throw new InputError(
    `${variable} must be an address that starts with https:// or http://, without a password. Correct or unset it.`,
  );
}

/** Retries what may pass. Any status comes back for the caller to explain. */
export async function request({ url, name, headers }: Download, options: Options): Promise<Response> {
  try {
    return await ky(url, { headers, timeout: PATIENCE, retry: { limit: 3, maxRetryAfter: PATIENCE }, ...options });
  } catch (error) {
    stopIfAsked(options.signal ?? undefined);
    if (error instanceof HTTPError) return error.response;
    throw new InputError(
      `Cannot reach ${url.host} for ${name} (${codeOf((error as Error).cause) ?? (error as Error).name}). ` +
        'Check the connection, or name a local copy.',
    );
  }
}

/** The file appears whole, or not at all. `fetch` drops the headers' credentials on a redirect to another origin. */
export async function download(source: Download, file: string, { signal, onProgress }: Controls): Promise<void> {
  const { url, name, sha256 } = source;
  const response = await request(source, { signal });
  if (!response.ok)
    throw new InputError(`${url.host} answered ${response.status} for ${name}. Try again later, or name a local copy.`);
  const total = Math.ceil(Number(response.headers.get('content-length')) / MEGABYTE);
  async function* checked(): AsyncGenerator<Uint8Array> {
    const hash = createHash('sha256');
    let bytes = 0;
    try {
      for await (const chunk of response.body as unknown as AsyncIterable<Uint8Array>) {
        hash.update(chunk);
        bytes += chunk.length;
        onProgress?.({ task: `Downloading ${name} (MB)`, done: Math.min(total, Math.floor(bytes / MEGABYTE)), total });
        yield chunk;
      }
    } catch {
      stopIfAsked(signal);
      throw new InputError(`The download of ${name} broke off, and nothing of it was kept. Repeat the command.`);
    }
    if (sha256 && hash.digest('hex') !== sha256) {
      throw new InputError(`${name} does not match its checksum, and was not kept. Repeat the command.`);
    }
  }
  await writeWhole(file, checked());
}
