import { parseStamp } from '../../../data/files/dates.ts';
import { instantOf } from '../../../data/files/times.ts';
import type { Client } from '../../../data/services/http.ts';
import { postOf, textOf, timeCellOf } from '../convert.ts';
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

export interface PostService {
  readonly example: string;
  /** The environment variable with the key that it cannot do without. */
  readonly key?: string;
  /** How far back a first fetch goes, and how many posts a fetch takes, unless the user says. */
  readonly reach: number;
  readonly limit: number;
  /** Its pages run forwards in time, so a fetch that is cut short can go on later. */
  readonly oldestFirst?: boolean;
  subject(given: string): string;
  pages(request: PostRequest): AsyncGenerator<Post[]>;
}

/** A reply's posts, read as a saved one would be. Their likes are as of now. */
export function postsIn(reply: unknown, now: number): Post[] {
  const posts: Post[] = [];
  eachPostIn(reply, (fields) => {
    const stamp = parseStamp(timeCellOf(fields), 'dmy');
    if (!stamp) return;
    const post = postOf(fields, textOf(fields), instantOf(stamp), instantOf(stamp));
    posts.push({ ...post, countedAt: Math.min(post.countedAt || now, now) });
  });
  return posts;
}
