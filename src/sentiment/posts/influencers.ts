import type { Posts } from './post.ts';

/** The authors with the most followers, by the highest count that any of their posts gives. */
export function mostFollowed(posts: Posts, most: number): string[] {
  const followers = new Map<string, number>();
  for (let post = 0; post < posts.length; post++) {
    const own = posts.number(post, 'followers');
    const author = own > 0 ? posts.at(post).author.toLowerCase() : '';
    if (author) followers.set(author, Math.max(own, followers.get(author) ?? 0));
  }
  return [...followers]
    .sort(([a, first], [b, second]) => second - first || (a < b ? -1 : 1))
    .slice(0, most)
    .map(([author]) => author);
}
