import { Random } from '../../stats/random.ts';
import type { Masks } from './builder.ts';

/** How many places a mask may start at. */
const STARTS = 2 ** 20;

/**
 * Dropout masks as windows, at random places, on one long run of factors for each rate. A step needs ten million
 * factors or more, and this way draws one number for each mask.
 */
export function windowMasks(seed: unknown, start: () => Random): Masks {
  const runs = new Map<number, Float32Array>();
  return (rate, size) => {
    let run = runs.get(rate);
    if (!run || run.length < STARTS + size) {
      // A longer run starts as the shorter did, so a mask does not depend on the sizes asked for before.
      const random = new Random(seed, 'dropout', rate);
      run = new Float32Array(STARTS + 2 * size);
      for (let i = 0; i < run.length; i++) run[i] = random.uniform() < rate ? 0 : 1 / (1 - rate);
      runs.set(rate, run);
    }
    const first = start().below(STARTS);
    return run.subarray(first, first + size);
  };
}
