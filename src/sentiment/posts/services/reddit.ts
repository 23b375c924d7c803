import { z } from 'zod';
import { InputError } from '../../../core/errors.ts';
import { quote } from '../../../core/format.ts';
import { DAY, MINUTE } from '../../../core/time.ts';
import type { Endpoint } from '../../../data/services/http.ts';
import { shaped } from '../../../data/services/service.ts';
import { type PostService, postsIn } from './service.ts';

const ENDPOINT: Endpoint = {
  url: 'https://arctic-shift.photon-reddit.com',
  variable: 'NOPEEK_ARCTIC_SHIFT_URL',
  interval: 1000,
  timeout: 30_000,
  isBusy: (status) => status === 422,
};
const PAGE_SIZE = 100;
/** Before this its archive is Pushshift's, whose votes were counted at unknown times. */
const OWN_RECORDS = Date.UTC(2023, 3, 1);

const FIELDS = {
  posts: 'id,created_utc,title,selftext,author,score,num_comments,retrieved_on',
  comments: 'id,created_utc,body,author,score,retrieved_on',
};
const PAGE = z.object({ data: z.array(z.looseObject({ created_utc: z.coerce.number() })) });

/** A subreddit's posts, or with `:comments` its comments, from the Arctic Shift archive. */
export const reddit: PostService = {
  example: 'Bitcoin',
  reach: 30 * DAY,
  limit: 50_000,
  delay: 10 * MINUTE,
  oldestFirst: true,
  subject(given) {
    const [, subject] = /^(?:\/?r\/)?(\w{2,21}(?::comments)?)$/i.exec(given) ?? [];
    if (subject) return subject.toLowerCase();
    throw new InputError(`${quote(given)} is not a subreddit. Write reddit:Bitcoin, or reddit:Bitcoin:comments.`);
  },
  async *pages({ subject, client, from, to }) {
    const [subreddit, kind = 'posts'] = subject.split(':') as [string, keyof typeof FIELDS];
    for (let after = Math.floor(from / 1000) - 1; ; ) {
      const query = {
        subreddit,
        after,
        before: Math.ceil(to / 1000),
        sort: 'asc',
        limit: PAGE_SIZE,
        fields: FIELDS[kind],
      };
      const { data } = shaped(PAGE, await client.json(ENDPOINT, `/api/${kind}/search`, { query }));
      const now = client.now();
      const posts = postsIn(data, now).map((post) => (post.time < OWN_RECORDS ? { ...post, countedAt: now } : post));
      yield { posts, more: data.length === PAGE_SIZE };
      if (data.length < PAGE_SIZE) return;
      // There is no cursor, and the last second may have more posts. Only a page that is all of one second moves past it.
      after = Math.max(data[data.length - 1].created_utc - 1, after + 1);
    }
  },
};
