import type { Client } from '../../../data/services/http.ts';
import { postOf } from '../convert.ts';
import { eachPostIn } from '../documents.ts';
import type { Post } from '../post.ts';

export interface PostRequest {
  /** What follows the colon in the feed's name. */
  readonly subject: string;
  readonly client: Client;
  /** The times to cover. Posts outside them, or that come twice, do no harm. */
  readonly from: number;
  readonly to: number;
  /** The most posts to ask for. */
  readonly limit: number;
}

export interface Page {
  readonly posts: readonly Post[];
  readonly more: boolean;
}

export interface PostService {
  readonly example: string;
  /** The environment variable with the key that it cannot do without. */
  readonly key?: string;
  /** How far back a first fetch goes, and how many posts a fetch takes, unless the user says. */
  readonly reach: number;
  readonly limit: number;
  /** How long a post may take to show. */
  readonly delay: number;
  /** Dollars a post. */
  readonly price?: number;
  readonly oldestFirst?: boolean;
  /** The limit is shared among the days, since a busy minute could use all of it. */
  readonly byDay?: boolean;
  subject(given: string): string;
  pages(request: PostRequest): AsyncGenerator<Page>;
}

/** A reply's posts, read as a saved one would be. Their likes are as of now. */
export function postsIn(reply: unknown, now: number): Post[] {
  const posts: Post[] = [];
  eachPostIn(reply, (fields) => {
    const result = postOf(fields);
    if (typeof result !== 'string')
      posts.push({ ...result.post, countedAt: Math.min(result.post.countedAt || now, now) });
  });
  return posts;
}
