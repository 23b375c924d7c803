import { sum } from '../../stats/moments.ts';
import type { SparseRows } from '../text/sparse.ts';

export type EventModel = 'bernoulli' | 'multinomial';

/**
 * For each class, the weights whose sum over a post is its log-likelihood: one for each word, and then a constant.
 * A Bernoulli post holds a 1 for each of its words. `alpha` is added to every count, so 1 is Laplace's smoothing.
 * A row of class -1 is not counted.
 */
export function fitBayes(
  rows: SparseRows,
  classes: Int8Array,
  count: number,
  event: EventModel,
  alpha: number,
): Float64Array[] {
  const { starts, columns, values, width } = rows;
  const totals = Array.from({ length: count }, () => new Float64Array(width));
  const posts = new Float64Array(count);
  classes.forEach((own, row) => {
    if (own < 0) return;
    posts[own]++;
    for (let entry = starts[row]; entry < starts[row + 1]; entry++) totals[own][columns[entry]] += values[entry];
  });
  return totals.map((words, own) => {
    const all = event === 'bernoulli' ? posts[own] + 2 * alpha : sum(words) + width * alpha;
    const shares = words.map((total) => (total + alpha) / all);
    if (event === 'multinomial') return withConstant(shares.map(Math.log), 0);
    // A post starts from holding no word, and each of its own turns a 1 - p into a p.
    const absent = shares.map((share) => Math.log1p(-share));
    return withConstant(
      shares.map((share, word) => Math.log(share) - absent[word]),
      sum(absent),
    );
  });
}

function withConstant(weights: Float64Array, constant: number): Float64Array {
  const all = new Float64Array(weights.length + 1).fill(constant);
  all.set(weights);
  return all;
}
