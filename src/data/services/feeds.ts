// A feed is a service and a subject, as in `fred:DGS10`. It can stand wherever a file does.
import { InputError, ServiceError } from '../../core/errors.ts';
import type { Client } from './http.ts';
import type { Service } from './service.ts';

/** Clients are loaded when they are needed, which spares every other command their cost. */
export const SERVICES = {
  binance: async () => (await import('./binance.ts')).binance,
  kraken: async () => (await import('./kraken.ts')).kraken,
  'coin-metrics': async () => (await import('./coin-metrics.ts')).coinMetrics,
  bitview: async () => (await import('./bitview.ts')).bitview,
  glassnode: async () => (await import('./glassnode.ts')).glassnode,
  'fear-greed': async () => (await import('./fear-greed.ts')).fearGreed,
  wikimedia: async () => (await import('./wikimedia.ts')).wikimedia,
  fred: async () => (await import('./fred.ts')).fred,
  'x-counts': async () => (await import('./x.ts')).xCounts,
  yahoo: async () => (await import('./yahoo.ts')).yahoo,
} satisfies Record<string, () => Promise<Service>>;

/** Their clients are in sentiment/posts/services. */
export const POST_SERVICE_NAMES = ['x', 'x-search', 'reddit', 'bluesky', 'rss'] as const;
export type PostServiceName = (typeof POST_SERVICE_NAMES)[number];

// X:\data is a Windows path.
const FEED = /^([a-z-]+):(?![\\/])(.*)$/is;

function partsOf(feed: string): { service: string; subject: string } {
  const [, service = '', subject = ''] = FEED.exec(feed) ?? [];
  return { service: service.toLowerCase(), subject: subject.trim() };
}

export function isFeed(name: string): boolean {
  return Object.hasOwn(SERVICES, partsOf(name).service);
}

export function isPostFeed(name: string): boolean {
  return POST_SERVICE_NAMES.includes(partsOf(name).service as PostServiceName);
}

export interface Feed<Kind> {
  readonly name: string;
  readonly service: Kind;
  readonly subject: string;
}

/** A feed's service from `services`, and its name in the one spelling under which it is stored. */
export async function feedOf<Kind extends Pick<Service, 'example' | 'subject'>>(
  services: Readonly<Record<string, () => Promise<Kind>>>,
  name: string,
  client: Client,
): Promise<Feed<Kind>> {
  const parts = partsOf(name);
  const service = await services[parts.service]();
  if (parts.subject === '') {
    throw new InputError(`${name} lacks a subject. Write one as in ${parts.service}:${service.example}.`);
  }
  const subject = service.subject(parts.subject, client);
  return { name: `${parts.service}:${subject}`, service, subject };
}

/** Without its key, a new feed is a mistake, and one that is in the store only fails. */
export function checkKey(
  { name, service: { key } }: Feed<Pick<Service, 'key'>>,
  client: Client,
  Failure: typeof InputError | typeof ServiceError = ServiceError,
): void {
  if (key && !client.env(key)) throw new Failure(`${name} needs a key in the environment variable ${key}`);
}
