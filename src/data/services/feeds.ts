// A feed is a service and a subject, as in `fred:DGS10`. It can stand wherever a file does.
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
  yahoo: async () => (await import('./yahoo.ts')).yahoo,
} satisfies Record<string, () => Promise<Service>>;

export type ServiceName = keyof typeof SERVICES;

const FEED = new RegExp(`^(${Object.keys(SERVICES).join('|')}):(.*)$`, 'is');

export function isFeed(name: string): boolean {
  return FEED.test(name);
}

export function partsOf(feed: string): { service: ServiceName; subject: string } {
  const [, service, subject] = FEED.exec(feed) as RegExpExecArray;
  return { service: service.toLowerCase() as ServiceName, subject: subject.trim() };
}
