import { distance } from 'fastest-levenshtein';
import { minBy } from './arrays.ts';

/** A question that names what a typo, or the start of a word, was meant to be. Empty if nothing is near. */
export function didYouMean(typed: string, known: readonly string[]): string {
  const lower = typed.toLowerCase().slice(0, 100);
  const apart = (name: string): number =>
    lower.length > 3 && name.startsWith(lower) ? 1 : distance(name.toLowerCase(), lower);
  const nearest = minBy(known, apart);
  return apart(nearest) <= Math.min(2, nearest.length >> 1) ? ` Did you mean "${nearest}"?` : '';
}
