import { Growing } from '../core/growing.ts';
import { quantileOf } from './quantile.ts';
import type { Random } from './random.ts';

/** The middle 95% of an estimate's resamples, unless it says otherwise. */
export interface Interval {
  readonly low: number;
  readonly high: number;
}

/**
 * The stationary bootstrap of Politis and Romano (1994): blocks of geometric length, wrapped round the end. The
 * resamples are drawn once, so every series of this length is resampled at the same rows.
 */
export class StationaryBootstrap {
  readonly #n: number;
  /** Each block's start and end, as offsets into the series laid twice end to end. */
  readonly #blocks: Int32Array;
  /** Where each resample's blocks end. */
  readonly #ends: Int32Array;

  constructor(n: number, meanBlock: number, random: Random, resamples: number) {
    this.#n = n;
    this.#ends = new Int32Array(resamples);
    const blocks = new Growing(Int32Array);
    const logOfGoingOn = Math.log(1 - 1 / meanBlock);
    for (let resample = 0; resample < resamples; resample++) {
      for (let left = n; left > 0; ) {
        const length = Math.min(left, 1 + Math.floor(Math.log(random.uniform()) / logOfGoingOn));
        const start = random.below(n);
        blocks.push(start);
        blocks.push(start + length);
        left -= length;
      }
      this.#ends[resample] = blocks.length;
    }
    this.#blocks = blocks.values;
  }

  /** The mean of the values in each resample. */
  means(values: Float64Array): Float64Array {
    const [n, blocks, ends] = [this.#n, this.#blocks, this.#ends];
    // With running totals, a block's sum is one subtraction.
    const totals = new Float64Array(2 * n + 1);
    for (let i = 0; i < 2 * n; i++) totals[i + 1] = totals[i] + values[i < n ? i : i - n];
    const means = new Float64Array(ends.length);
    for (let resample = 0, next = 0; resample < ends.length; resample++) {
      let total = 0;
      for (const end = ends[resample]; next < end; next = (next + 2) | 0)
        total += totals[blocks[next | 1]] - totals[blocks[next]];
      means[resample] = total / n;
    }
    return means;
  }
}

/** The percentile interval that leaves out a share `miss` of the resamples. */
export function intervalOf(resampled: Float64Array, miss = 0.05): Interval {
  const sorted = resampled.toSorted();
  return { low: quantileOf(sorted, miss / 2), high: quantileOf(sorted, 1 - miss / 2) };
}
