import { isIP } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis, type RedisOptions } from 'ioredis';
import { InputError, messageOf } from '../../core/errors.ts';
import { PREFIX } from './board.ts';

const CONNECT_PATIENCE = 8000;
const RECONNECT_PAUSE = 500;

export interface Server {
  /** It reconnects for ever, and its commands wait for that. */
  readonly redis: Redis;
  /** The host and port, which may be shown. */
  readonly address: string;
}

/** Connects to Redis or Valkey, or says why that failed. No message holds the password. */
export async function connect(url: string): Promise<Server> {
  const options = optionsOf(url);
  const address = `${options.host}:${options.port}`;
  const redis = new Redis({
    ...options,
    maxRetriesPerRequest: null,
    retryStrategy: () => RECONNECT_PAUSE,
    disconnectTimeout: 0,
  });
  const failure = new Promise<string>((resolve) => redis.on('error', (error) => resolve(error.message || error.name)));
  // BullMQ is made of scripts, and would wait in silence where they are not allowed.
  const answer = redis.eval('return 1', 1, `${PREFIX}:probe`).then(() => '', messageOf);
  const problem = (await within(CONNECT_PATIENCE, Promise.race([failure, answer]))) ?? 'it does not answer';
  if (problem === '') return { redis, address };
  redis.disconnect();
  const cause = options.password ? problem.replaceAll(options.password, '***') : problem;
  throw new InputError(`Cannot use Redis at ${address} (${cause}). ${adviceOn(problem)}`);
}

const ADVICE: readonly (readonly [RegExp, string])[] = [
  [
    /WRONGPASS|NOAUTH|AUTH /,
    'Give the right password in the URL, as in redis://:PASSWORD@HOST, or in NOPEEK_REDIS_PASSWORD.',
  ],
  [/NOPERM|ACL/, `Allow this user the keys ${PREFIX}:* and every command outside @dangerous.`],
  [/certificate/i, "Name your own authority's certificate in NODE_EXTRA_CA_CERTS."],
  [/DB index/, 'Name a lower database after the port, or none.'],
  [/OOM/, "Raise the server's maxmemory."],
  [/ERR unknown command/, 'Use Redis 6.2 or later, or Valkey.'],
];

/** The next step after a refusal from Redis, or after no answer. */
export function adviceOn(problem: string): string {
  const usual =
    'Check that the server runs there, and that the URL starts with rediss:// if it uses TLS and redis:// if not.';
  return ADVICE.find(([sign]) => sign.test(problem))?.[1] ?? usual;
}

function optionsOf(text: string): RedisOptions {
  try {
    const { protocol, hostname, port, username, password, pathname, search, hash } = new URL(text);
    const host = hostname.replace(/^\[|\]$/g, '');
    if (/^(redis|valkey)s?:$/.test(protocol) && host && /^\/?\d*$/.test(pathname + search + hash))
      return {
        host,
        port: Number(port || 6379),
        db: Number(pathname.slice(1)),
        username: decodeURIComponent(username),
        password: decodeURIComponent(password) || process.env.NOPEEK_REDIS_PASSWORD,
        tls:
          protocol.endsWith('ss:') || protocol.endsWith('ys:')
            ? { servername: isIP(host) ? undefined : host }
            : undefined,
      };
  } catch {
    // The parser's own error would quote the password.
  }
  throw new InputError(
    '--redis is not a URL such as redis://HOST:6379, or rediss://USER:PASSWORD@HOST:6380/0 for TLS. In a password, write / as %2F, # as %23 and % as %25.',
  );
}

/** The work's result, or nothing if that takes longer, as it does while Redis is away. */
export function within<Result>(milliseconds: number, work: Promise<Result>): Promise<Result | undefined> {
  const timer = new AbortController();
  return Promise.race([work, sleep(milliseconds, undefined, { signal: timer.signal })]).finally(() => timer.abort());
}

/** Starts `work` now and at each interval, unless it is still going. Gives the function that stops that. */
export function every(
  milliseconds: number,
  work: () => Promise<void>,
  onError: (error: unknown) => void,
): () => Promise<void> {
  let running: Promise<void> | undefined;
  const start = (): void => {
    running ??= work()
      .catch(onError)
      .finally(() => {
        running = undefined;
      });
  };
  const timer = setInterval(start, milliseconds);
  start();
  return async () => {
    clearInterval(timer);
    await running;
  };
}
