import { groupBy, range } from '../../core/arrays.ts';
import { Random } from '../../stats/random.ts';
import type { Example } from '../scorer.ts';
import { textKey } from '../text/keys.ts';

export interface Split<E> {
  readonly kept: E[];
  readonly held: E[];
}

/**
 * Holds out about `share` of each class. Examples of one text stay together, whatever their aspects or labels, so
 * nothing is scored on a text that it has learnt. Both sides keep the examples' order.
 */
export function split<E extends Example>(examples: readonly E[], share: number, seed: unknown): Split<E> {
  const random = new Random('split', seed);
  const held = new Set<E>();
  const texts = groupBy(examples, ({ text }) => textKey(text));
  for (const stratum of groupBy(texts, ([{ polarity }]) => polarity)) {
    let room = share * stratum.reduce((count, { length }) => count + length, 0);
    for (const index of random.shuffle(range(0, stratum.length))) {
      if (stratum[index].length > 2 * room) continue;
      room -= stratum[index].length;
      for (const example of stratum[index]) held.add(example);
    }
  }
  return {
    kept: examples.filter((example) => !held.has(example)),
    held: examples.filter((example) => held.has(example)),
  };
}
