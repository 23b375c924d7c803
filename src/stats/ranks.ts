import { indexFrom, range } from '../core/arrays.ts';

/** Ranks from 1 upwards. Equal values share the mean of their ranks. */
export function ranksOf(values: Float64Array): Float64Array {
  const sorted = values.slice().sort();
  const shared = new Float64Array(values.length);
  for (let start = 0, end = 1; start < sorted.length; start = end++) {
    while (sorted[end] === sorted[start]) end++;
    shared[start] = (start + 1 + end) / 2;
  }
  return values.map((value) => shared[indexFrom(sorted, value)]);
}

/** The area under the ROC curve: how often a member outscores a non-member, a tie counting half. Null without both. */
export function rocAuc(scores: Float64Array, isMember: (index: number) => boolean): number | null {
  const members = range(0, scores.length).filter(isMember);
  const pairs = members.length * (scores.length - members.length);
  if (pairs === 0) return null;
  const ranks = ranksOf(scores);
  return members.reduce((wins, index, before) => wins + ranks[index] - (before + 1), 0) / pairs;
}
