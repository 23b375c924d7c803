// Which labelled sets speak most like the posts that are to be scored.
import { sum } from '../../stats/moments.ts';
import { withoutHandles } from '../text/clean.ts';
import { cleaned } from './clean.ts';

/**
 * The cosine between the mean TF-IDF vector of each set's texts and that of the posts, from 0 to 1. A word counts
 * once in a text, and weighs the logarithm of all texts over those that have it.
 */
export function similarities(sets: readonly (readonly string[])[], posts: readonly string[]): number[] {
  const corpora = [posts, ...sets];
  const counts = corpora.map(textsByWord);
  const texts = sum(corpora.map(({ length }) => length));
  const rarity = (word: string): number => Math.log(texts / sum(counts.map((each) => each.get(word) ?? 0)));
  const [target, ...vectors] = counts.map(
    (each) => new Map([...each].map(([word, count]) => [word, count * rarity(word)])),
  );
  return vectors.map((vector) => dot(vector, target) / Math.sqrt(dot(vector, vector) * dot(target, target)) || 0);
}

function textsByWord(texts: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const text of texts) {
    const lower = cleaned(withoutHandles(text)).toLowerCase();
    for (const word of new Set(lower.match(/\p{L}+/gu))) counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  return counts;
}

function dot(a: ReadonlyMap<string, number>, b: ReadonlyMap<string, number>): number {
  return sum([...a].map(([word, weight]) => weight * (b.get(word) ?? 0)));
}
