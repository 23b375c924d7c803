// One polite, patient and discreet way to ask a service for something.

import { setTimeout } from 'node:timers/promises';
import ky from 'ky';
import { Interrupted, ServiceError } from '../../core/errors.ts';
import { VERSION } from '../../core/version.ts';
import { gist, isUnreachable, restated } from './failures.ts';

/** How the outside world is reached. Each part has the obvious default. */
export interface Network {
  readonly fetch?: typeof fetch;
  /** Where keys and addresses are read from. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  readonly now?: () => number;
  /** Waits between two calls to one service. */
  readonly pause?: (milliseconds: number, signal?: AbortSignal) => Promise<unknown>;
}

export interface Endpoint {
  readonly url: string;
  /** The environment variable that gives another address, such as a mirror's. */
  readonly variable?: string;
  /** Milliseconds from one call to the next. */
  readonly interval: number;
  /** Milliseconds for a whole reply. */
  readonly timeout: number;
  /** Whether a reply says "busy" in a way of the service's own. */
  isBusy?(status: number, body: string): boolean;
}

export interface Call {
  readonly query?: Readonly<Record<string, string | number | undefined>>;
  readonly headers?: Readonly<Record<string, string>>;
  /** A key that the call carries. It follows no redirect, and shows in no message. */
  readonly secret?: string;
}

const RETRIES = 3;
const LONGEST_WAIT = 65_000;
const MAX_MEGABYTES = 200;
const TRANSIENT = [408, 429, 500, 502, 503, 504];
/** The calls of one fetch, each service's one at a time. */
export class Client {
  readonly #network: Network;
  readonly #signal: AbortSignal | undefined;
  readonly #queues = new Map<Endpoint, Promise<unknown>>();
  readonly #answered = new Set<Endpoint>();
  readonly #lastCalls = new Map<Endpoint, number>();
  /** Once a service has hung or sent us away, its other feeds do not try. */
  readonly #down = new Map<Endpoint, ServiceError>();

  constructor(network: Network = {}, signal?: AbortSignal) {
    this.#network = network;
    this.#signal = signal;
  }

  env(variable: string): string | undefined {
    return (this.#network.env ?? process.env)[variable]?.trim() || undefined;
  }

  now(): number {
    return (this.#network.now ?? Date.now)();
  }

  text(endpoint: Endpoint, path: string, call: Call = {}): Promise<string> {
    const reply = (this.#queues.get(endpoint) ?? Promise.resolve()).then(() => this.#send(endpoint, path, call));
    this.#queues.set(
      endpoint,
      reply.catch(() => {}),
    );
    return reply;
  }

  async json(endpoint: Endpoint, path: string, call: Call = {}): Promise<unknown> {
    const text = await this.text(endpoint, path, call);
    try {
      return JSON.parse(text);
    } catch {
      throw new ServiceError(`it answered with something other than JSON${gist(text, call.secret)}`);
    }
  }

  async #send(endpoint: Endpoint, path: string, { query, headers, secret }: Call): Promise<string> {
    if (this.#down.has(endpoint)) throw this.#down.get(endpoint);
    const base = (endpoint.variable && this.env(endpoint.variable)) || endpoint.url;
    if (!URL.canParse(base)) throw new ServiceError(`${endpoint.variable} is not a URL`);
    // `fetch` refuses an address with a password in it, and its error would repeat that.
    const { origin, pathname, host, username, password } = new URL(base);
    const login = username && {
      authorization: `Basic ${Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64')}`,
    };
    const contact = this.env('NOPEEK_CONTACT');
    try {
      const text = await ky(origin + pathname.replace(/\/$/, '') + path, {
        searchParams: query,
        headers: { 'user-agent': `nopeek/${VERSION}${contact ? ` (${contact})` : ''}`, ...login, ...headers },
        redirect: secret ? 'manual' : 'follow',
        signal: this.#signal,
        timeout: endpoint.timeout,
        fetch: (request) => buffered((this.#network.fetch ?? fetch)(request)),
        retry: {
          limit: RETRIES,
          statusCodes: TRANSIENT,
          afterStatusCodes: [],
          shouldRetry: ({ error }) => (error instanceof ServiceError || isUnreachable(error) ? false : undefined),
        },
        hooks: {
          beforeRequest: [() => this.#pace(endpoint)],
          afterResponse: [
            (_request, _options, response, { retryCount }) => waitIfAsked(endpoint, response, retryCount),
          ],
        },
      }).text();
      this.#answered.add(endpoint);
      return text;
    } catch (error) {
      if (this.#signal?.aborted) throw new Interrupted('Nothing was stored, except posts that were paid for.');
      const failure = await restated(error, host, endpoint.timeout, secret, this.#answered.has(endpoint));
      if (failure.kind !== 'refused') this.#down.set(endpoint, failure);
      throw failure;
    }
  }

  async #pace(endpoint: Endpoint): Promise<void> {
    const wait = (this.#lastCalls.get(endpoint) ?? -Infinity) + endpoint.interval - performance.now();
    const pause = this.#network.pause ?? ((time, signal) => setTimeout(time, undefined, { signal }));
    if (wait > 0) await pause(wait, this.#signal);
    this.#lastCalls.set(endpoint, performance.now());
  }
}

/** The whole reply, so that a body that stalls or breaks off counts as a failed call. */
async function buffered(pending: Promise<Response>): Promise<Response> {
  const response = await pending;
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of response.body ?? []) {
    bytes += chunk.length;
    if (bytes > MAX_MEGABYTES * 1e6) throw new ServiceError(`its reply is over ${MAX_MEGABYTES} MB, the limit`);
    chunks.push(chunk);
  }
  return new Response(bytes > 0 ? Buffer.concat(chunks) : null, response);
}

async function waitIfAsked(
  endpoint: Endpoint,
  response: Response,
  retries: number,
): Promise<ReturnType<typeof ky.retry> | undefined> {
  const { status, headers } = response;
  const asksToWait = [418, 429].includes(status) || (status >= 500 && headers.has('retry-after'));
  if (!asksToWait && !endpoint.isBusy?.(status, await response.text())) return undefined;
  const wait = waitOf(headers, status);
  // A 418 is a ban, which more calls would lengthen.
  if (status === 418 || (wait ?? 0) > LONGEST_WAIT || retries === RETRIES) {
    const when = wait === undefined ? 'later' : `in ${Math.ceil(wait / 60_000)} min`;
    throw new ServiceError(`it is limiting calls (HTTP ${status}): try again ${when}`, 'limited', status);
  }
  return ky.retry({ delay: wait ?? 1000 * 2 ** retries });
}

/** Services give seconds to wait, seconds since 1970, or a date. */
function waitOf(headers: Headers, status: number): number | undefined {
  const resets = status === 429 ? ['ratelimit-reset', 'x-ratelimit-reset', 'x-rate-limit-reset'] : [];
  const given = ['retry-after', ...resets].map((name) => headers.get(name)).find(Boolean) ?? 'none';
  const seconds = Number(given);
  const wait = seconds < 1e9 ? 1000 * seconds : (1000 * seconds || Date.parse(given)) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}
