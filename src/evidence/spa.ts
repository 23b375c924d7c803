import { DAY } from '../core/time.ts';
import type { Random } from '../stats/random.ts';

/** Gains this small, as shares of the baseline's loss, are rounding between equal forecasts. */
const NEGLIGIBLE = 1e-12;

/** The mean block of the bootstrap, in bars: 10 days at a horizon of one day and 28 at seven, but at most a tenth of `n`. */
export function meanBlock(n: number, horizon: number, bar: number): number {
  return Math.max(1, Math.min((7 * DAY) / bar + 3 * horizon, n / 10));
}

/**
 * Hansen's (2005) test for superior predictive ability: studentised, with the consistent recentring, on the
 * stationary bootstrap of Politis and Romano (1994). Forecasts are added one at a time, and none is kept.
 */
export class SuperiorAbility {
  readonly #n: number;
  /** Each block's start and end, as offsets into the series laid twice end to end. */
  readonly #blocks: Int32Array;
  /** Where each resample's blocks end. */
  readonly #ends: Int32Array;
  /** In each resample, the best statistic that luck gave any forecast. */
  readonly #luck: Float64Array;

  constructor(n: number, block: number, random: Random, resamples = 4999) {
    this.#n = n;
    this.#ends = new Int32Array(resamples);
    this.#luck = new Float64Array(resamples);
    const blocks: number[] = [];
    for (let resample = 0; resample < resamples; resample++) {
      for (let left = n; left > 0; ) {
        const length = Math.min(left, 1 + Math.floor(Math.log(random.uniform()) / Math.log(1 - 1 / block)));
        const start = random.below(n);
        blocks.push(start, start + length);
        left -= length;
      }
      this.#ends[resample] = blocks.length;
    }
    this.#blocks = new Int32Array(blocks);
  }

  /** Counts one forecast as a try, from its gains over the baseline. Returns its t statistic. */
  add(gains: Float64Array): number {
    const n = this.#n;
    // With running totals, a block's sum is one subtraction.
    const totals = new Float64Array(2 * n + 1);
    for (let i = 0; i < 2 * n; i++) totals[i + 1] = totals[i] + gains[i < n ? i : i - n];
    const mean = totals[n] / n;
    // A NaN would compare as less than any statistic, and so make every one significant.
    if (!Number.isFinite(mean)) throw new Error('A forecast has a loss that is not a finite number.');

    const [blocks, resamples] = [this.#blocks, this.#ends.length];
    const departures = new Float64Array(resamples);
    let squares = 0;
    for (let resample = 0, next = 0; resample < resamples; resample++) {
      let total = 0;
      for (const end = this.#ends[resample]; next < end; next = (next + 2) | 0)
        total += totals[blocks[next | 1]] - totals[blocks[next]];
      departures[resample] = total / n - mean;
      squares += departures[resample] ** 2;
    }
    const error = Math.max(Math.sqrt(squares / resamples), NEGLIGIBLE);
    const statistic = Math.abs(mean) > NEGLIGIBLE ? mean / error : 0;
    // A plainly worse forecast keeps its mean, so that adding bad ones does not hide a good one.
    const centre = statistic < -Math.sqrt(2 * Math.log(Math.log(Math.max(n, 3)))) ? statistic : 0;
    for (let resample = 0; resample < resamples; resample++) {
      this.#luck[resample] = Math.max(this.#luck[resample], departures[resample] / error + centre);
    }
    return statistic;
  }

  /** How often luck alone gives the best of all the tries a statistic this high. */
  pValue(statistic: number): number {
    if (statistic <= 0) return 1;
    return (1 + this.#luck.filter((luck) => luck >= statistic).length) / (1 + this.#luck.length);
  }

  /** The statistic that is significant at this level. */
  critical(level: number): number {
    return this.#luck.toSorted()[Math.floor((1 - level) * this.#luck.length)];
  }
}
