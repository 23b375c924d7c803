import { decodeHTML } from 'entities/decode';
import { DomUtils, parseDocument, parseFeed } from 'htmlparser2';
import { InputError, ServiceError } from '../../../core/errors.ts';
import { joined } from '../convert.ts';
import type { PostService } from './service.ts';

/** The headlines and summaries of an RSS or Atom feed. It holds no history, so one builds up in the store. */
export const rss: PostService = {
  example: 'https://example.com/feed',
  reach: Infinity,
  limit: 10_000,
  delay: 1,
  subject(given) {
    const url = URL.canParse(given) ? new URL(given) : undefined;
    if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url.href;
    throw new InputError('After rss: write the whole address of a feed, from https://, and without a password.');
  },
  async *pages({ subject, client }) {
    const { origin, pathname, search } = new URL(subject);
    const feed = parseFeed(await client.text({ url: origin, interval: 0, timeout: 15_000 }, pathname + search));
    if (!feed) throw new ServiceError('it answered with something other than RSS or Atom');
    const now = client.now();
    const posts = feed.items.map(({ id, link, title, description, pubDate }) => ({
      id: id ?? link ?? title ?? '',
      time: Math.min(pubDate?.getTime() || now, now),
      // Outlets edit both dates and headlines, so only the time at which it was seen is sure.
      knownAt: now,
      author: new URL(subject).host,
      language: '',
      repost: false,
      importance: NaN,
      countedAt: NaN,
      text: joined(decodeHTML(title ?? ''), plainText(description ?? '')),
    }));
    yield { posts, more: false };
  },
};

function plainText(html: string): string {
  const page = parseDocument(html.replace(/<\/(p|div|li|h\d|tr|blockquote)>|<br\s*\/?>/gi, '\n$&'));
  return DomUtils.innerText(page.children)
    .replace(/\s*\n\s*/g, '\n')
    .trim();
}
