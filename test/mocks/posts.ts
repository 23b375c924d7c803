// The services of posts as their documents describe them. `world.posts` has `{ id, time, text }`, oldest first.
import { DAY } from '../../src/core/time.ts';

const iso = (time) => new Date(time).toISOString();
const posted = ({ posts, now }) => posts.filter(({ time }) => time <= now);

function x({ path, query, headers }, world) {
  const problem = (status, detail) => ({ status, body: { title: 'Problem', detail, type: 'about:blank' } });
  if (headers.authorization !== `Bearer ${world.key}`) return problem(401, 'Unauthorized');
  if (path.startsWith('/2/users/by/username/')) {
    return { body: path.endsWith('/someone') ? { data: { id: '44' } } : { errors: [{ title: 'Not Found Error' }] } };
  }
  const [start, end] = [query.start_time, query.end_time].map(Date.parse);
  if (end > world.now - 10_000 || !(start < end)) return problem(400, 'Invalid end_time');
  if (path.endsWith('/recent') && start < world.now - 7 * DAY) return problem(400, 'Invalid start_time');
  const timeline = path === '/2/users/44/tweets';
  if (query[timeline ? 'next_token' : 'pagination_token']) return problem(400, 'Unknown parameter');
  const page = (all, size, show) => {
    const skip = Number(query.next_token ?? query.pagination_token ?? 0);
    const data = all.slice(skip, skip + size).map(show);
    const meta = { result_count: data.length, next_token: skip + size < all.length ? String(skip + size) : undefined };
    return { body: data.length > 0 ? { data, meta } : { meta } };
  };
  const found = posted(world).filter(({ time }) => time >= start && time < end);
  if (path === '/2/tweets/counts/all') {
    const days = Array.from({ length: Math.ceil((end - start) / DAY) }, (_, day) => start + day * DAY).reverse();
    const countOn = (day) => found.filter(({ time }) => time >= day && time < day + DAY).length;
    return page(days, 31, (day, i) => ({ start: iso(day), [i % 2 ? 'tweet_count' : 'post_count']: countOn(day) }));
  }
  if (query.max_results < 10 || query.max_results > 100) return problem(400, 'Invalid max_results');
  return page(found.toReversed(), Number(query.max_results), ({ id, time, text }, i) => ({
    ...{ id, text, created_at: iso(time), author_id: '44', lang: 'en' },
    public_metrics: { [i % 2 ? 'retweet_count' : 'repost_count']: 1, like_count: 2, reply_count: 4 },
  }));
}

function arcticShift({ path, query }, world) {
  if (!(query.limit <= 100) || query.sort !== 'asc')
    return { status: 400, body: { data: null, error: 'Bad parameter' } };
  const rows = posted(world)
    .map(({ id, time, text }) => ({
      id,
      created_utc: Math.floor(time / 1000),
      author: 'u',
      score: 5,
      retrieved_on: Math.floor(time / 1000) + 9,
      text,
    }))
    .filter(({ created_utc }) => created_utc > query.after && created_utc < query.before);
  const named = ({ text, ...rest }) =>
    path === '/api/comments/search' ? { ...rest, body: text } : { ...rest, title: text, selftext: '[removed]' };
  return { body: { data: rows.slice(0, query.limit).map(named) } };
}

function bluesky({ query }, world) {
  if (query.actor !== 'name.test')
    return { status: 400, body: { error: 'InvalidRequest', message: 'Profile not found' } };
  const item = ({ id, time, text }) => ({
    post: {
      uri: `at://${id}`,
      author: { handle: query.actor },
      record: { text, createdAt: iso(time - 1000) },
      indexedAt: iso(time),
    },
  });
  const all = posted(world).toReversed();
  const skip = Number(query.cursor ?? 0);
  const old = {
    ...item({ id: 'other', time: 1e12, text: 'an old post' }),
    reason: { $type: 'app.bsky.feed.defs#reasonRepost' },
  };
  return {
    body: {
      feed: [...all.slice(skip, skip + 99).map(item), old],
      cursor: skip + 99 < all.length ? String(skip + 99) : undefined,
    },
  };
}

export const POST_SERVICES = { x, 'arctic-shift': arcticShift, bluesky, rss: (_, world) => ({ body: world.rss }) };
