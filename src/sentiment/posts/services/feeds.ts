import type { PostServiceName } from '../../../data/services/feeds.ts';
import type { PostService } from './service.ts';

export const POST_SERVICES: Record<PostServiceName, () => Promise<PostService>> = {
  x: async () => (await import('./x.ts')).xTimeline,
  'x-search': async () => (await import('./x.ts')).xSearch,
  reddit: async () => (await import('./reddit.ts')).reddit,
  bluesky: async () => (await import('./bluesky.ts')).bluesky,
  rss: async () => (await import('./rss.ts')).rss,
};
