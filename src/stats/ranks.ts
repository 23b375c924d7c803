import { indexFrom, mapped, range } from '../core/arrays.ts';

/** Ranks from 1 upwards. Equal values share the mean of their ranks. */
export function ranksOf(values: Float64Array): Float64Array {
  const sorted = values.slice().sort();
  const shared = new Float64Array(values.length);
  for (let start = 0, end = 1; start < sorted.length; start = end++) {
    while (sorted[end] === sorted[start]) end++;
    shared[start] = (start + 1 + end) / 2;
  }
  return mapped(values, (value) => shared[indexFrom(sorted, value)]);
}

/** `ranksOf` for some of the ranks of `length` values, by counting. Ranks are doubled, because ties leave halves. */
export function reranked(ranks: Float64Array, length: number): Float64Array {
  const upTo = new Int32Array(2 * length + 1);
  for (let i = 0; i < ranks.length; i++) upTo[2 * ranks[i]]++;
  for (let i = 1; i < upTo.length; i++) upTo[i] += upTo[i - 1];
  const own = new Float64Array(ranks.length);
  for (let i = 0; i < own.length; i++) own[i] = (upTo[2 * ranks[i] - 1] + 1 + upTo[2 * ranks[i]]) / 2;
  return own;
}

/** The area under the ROC curve: how often a member outscores a non-member, a tie counting half. Null without both. */
export function rocAuc(scores: Float64Array, isMember: (index: number) => boolean): number | null {
  const members = range(0, scores.length).filter(isMember);
  const pairs = members.length * (scores.length - members.length);
  if (pairs === 0) return null;
  const ranks = ranksOf(scores);
  return members.reduce((wins, index, before) => wins + ranks[index] - (before + 1), 0) / pairs;
}

/** The share of the non-members and of the members that score at least each score, from the highest down. */
export function rocCurve(scores: Float64Array, isMember: (index: number) => boolean): [number, number][] {
  const order = range(0, scores.length).sort((a, b) => scores[b] - scores[a]);
  const counts: [number, number] = [0, 0];
  const corners = [counts.slice()];
  for (const [place, index] of order.entries()) {
    counts[Number(isMember(index))]++;
    if (scores[order[place + 1]] !== scores[index]) corners.push(counts.slice());
  }
  return corners.map(([others, members]) => [others / counts[0], members / counts[1]]);
}
