import { withMovesScaled } from '../../data/mirror.ts';
import type { Panel } from '../../data/panel.ts';
import type { BarPosts } from '../../data/post-words.ts';
import { Random } from '../../stats/random.ts';

/** The same panel up to the decision at row `cut`. Every later move is reversed and resized, and every later value changed. */
export function scrambledAfter(panel: Panel, cut: number): Panel {
  const random = new Random('scramble', cut);
  const scrambled = (values: Float64Array): Float64Array =>
    values.map((value, row) =>
      row <= cut ? value : (1 + 2 * random.uniform()) * values[values.length + cut - row] + random.uniform(),
    );
  return {
    ...panel,
    ...withMovesScaled(panel, cut + 1, () => -1 - random.uniform()),
    volume: scrambled(panel.volume),
    columns: panel.columns.map((column) => ({ ...column, values: scrambled(column.values) })),
    posts: panel.posts && reworded(panel.posts, cut),
  };
}

function reworded(posts: BarPosts, cut: number): BarPosts {
  const tokens = posts.tokens.slice();
  tokens.subarray(posts.ends[posts.last[cut] - 1] ?? 0).reverse();
  return { ...posts, tokens };
}
