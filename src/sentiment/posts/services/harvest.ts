// One feed's fetch: which times to ask for, and what has come so far.

import { isNew } from '../../../core/arrays.ts';
import { count, fixed, noted } from '../../../core/format.ts';
import { DAY, HOUR } from '../../../core/time.ts';
import type { Finding } from '../../../core/types.ts';
import type { Feed } from '../../../data/services/feeds.ts';
import type { FetchOptions } from '../../../data/services/fetch.ts';
import type { Client } from '../../../data/services/http.ts';
import type { Post } from '../post.ts';
import type { Coverage } from '../store.ts';
import type { PostService } from './service.ts';
import { cutEvery, gapsIn, merged, type Span } from './spans.ts';

export interface PostFetchOptions extends FetchOptions {
  /** The times to cover. By default, from the first stored post or as far as the service reaches, up to now. */
  readonly from?: number;
  readonly to?: number;
  /** The most posts to take from each feed. By default, the service's own limit. */
  readonly maxPosts?: number;
}

/** `run` does not ask again sooner. */
const FRESH = HOUR;

export class Harvest {
  /** Those that the store lacks. */
  readonly posts: Post[] = [];
  readonly #feed: Feed<PostService>;
  readonly #stored: Coverage | undefined;
  readonly #ids: Set<string>;
  readonly #covered: Span[] = [];
  #received = 0;
  #cut = false;
  #sampled = 0;

  constructor(feed: Feed<PostService>, stored: Coverage | undefined, ids: Set<string>) {
    this.#feed = feed;
    this.#stored = stored;
    this.#ids = ids;
  }

  async gather(client: Client, options: PostFetchOptions): Promise<void> {
    const { name, service, subject } = this.#feed;
    const { maxPosts: limit = service.limit, onProgress } = options;
    const task = `Fetching ${name}${service.price ? `, for at most $${fixed(limit * service.price)}` : ''}`;
    const settled = client.now() - service.delay;
    const spans = this.#spansToAsk(client.now(), options);
    for (const [i, [from, to]] of spans.entries()) {
      const before = this.#received;
      const share = service.byDay ? Math.ceil((limit - before) / (spans.length - i)) : limit - before;
      this.#cut ||= before >= limit;
      if (this.#cut) return;
      onProgress?.({ task, done: before, total: limit });
      let whole = true;
      for await (const { posts, more } of service.pages({ subject, client, from, to, limit: share })) {
        this.#received += posts.length;
        for (const post of posts) if (post.text !== '' && isNew(this.#ids, post.id)) this.posts.push(post);
        // The last post's second may hold more.
        const last = posts.at(-1)?.time;
        if (last !== undefined)
          this.#covered.push(
            service.oldestFirst ? [from, Math.min(last, settled)] : [last + 1000, Math.min(to, settled)],
          );
        onProgress?.({ task, done: Math.min(this.#received, limit), total: limit });
        whole = !more;
        if (!more || this.#received - before >= share) break;
      }
      if (whole || service.byDay) this.#covered.push([from, Math.min(to, settled)]);
      if (service.byDay) this.#sampled += Number(!whole);
      else this.#cut = !whole;
    }
  }

  #spansToAsk(now: number, { from, to = now, ask }: PostFetchOptions): Span[] {
    const { reach, price, byDay, oldestFirst } = this.#feed.service;
    const covered = this.#stored?.spans ?? [];
    const end = Math.min(to, now);
    const wanted: Span = [Math.max(0, from ?? covered[0]?.[0] ?? end - reach), end];
    let gaps = gapsIn(wanted, covered);
    const newest = covered.findLast(([start, stop]) => start < wanted[1] && stop > wanted[0]);
    if (ask === 'due' && newest) {
      // Repeating a study must not go on buying the past.
      const fresh = now - (this.#stored?.at ?? 0) < FRESH;
      gaps = gaps.filter(([start]) => (start >= newest[1] ? !fresh : !price));
    }
    const spans = byDay ? gaps.flatMap((gap) => cutEvery(DAY, gap)) : gaps;
    return oldestFirst ? spans : spans.reverse();
  }

  /** Undefined if nothing has come. */
  coverage(now: number): Coverage | undefined {
    if (this.#covered.length === 0) return undefined;
    return { feed: this.#feed.name, at: now, spans: merged([...(this.#stored?.spans ?? []), ...this.#covered]) };
  }

  get findings(): Finding[] {
    const { name, service } = this.#feed;
    const [received, cost] = [count(this.#received, 'post'), this.#received * (service.price ?? 0)];
    return [
      ...noted(
        'post-limit',
        Number(this.#cut),
        `${name} stopped at its limit, after ${received}. \`data fetch\` with the same --from goes on.`,
      ),
      ...noted(
        'sampled-days',
        this.#sampled,
        `${name} took only the last posts of ${count(this.#sampled, 'busy day')}, so their volume says nothing. --max-posts raises the limit.`,
      ),
      ...noted('posts-bought', cost, `${name}: bought ${received}, for about $${fixed(cost)}.`),
    ];
  }
}
