import { DAY } from '../core/time.ts';
import { StationaryBootstrap } from '../stats/bootstrap.ts';
import { dot, mean } from '../stats/moments.ts';
import type { Random } from '../stats/random.ts';

/** Gains this small, as shares of the baseline's loss, are rounding between equal forecasts. */
const NEGLIGIBLE = 1e-12;

/** The mean block of the bootstrap, in bars: 10 days at a horizon of one day and 28 at seven, but at most a tenth of `n`. */
export function meanBlock(n: number, horizon: number, bar: number): number {
  return Math.max(1, Math.min((7 * DAY) / bar + 3 * horizon, n / 10));
}

/**
 * Hansen's (2005) test for superior predictive ability: studentised, with the consistent recentring, on the
 * stationary bootstrap. Forecasts are added one at a time, and none is kept.
 */
export class SuperiorAbility {
  readonly #bootstrap: StationaryBootstrap;
  /** In each resample, the best statistic that luck gave any forecast. */
  readonly #luck: Float64Array;

  constructor(n: number, block: number, random: Random, resamples = 4999) {
    this.#bootstrap = new StationaryBootstrap(n, block, random, resamples);
    this.#luck = new Float64Array(resamples);
  }

  /** Counts one forecast as a try, from its gains over the baseline. Returns its t statistic. */
  add(gains: Float64Array): number {
    const [n, gain] = [gains.length, mean(gains)];
    // A NaN would compare as less than any statistic, and so make every one significant.
    if (!Number.isFinite(gain)) throw new Error('A forecast has a loss that is not a finite number.');

    const departures = this.#bootstrap.means(gains);
    const resamples = departures.length;
    for (let resample = 0; resample < resamples; resample++) departures[resample] -= gain;
    const error = Math.max(Math.sqrt(dot(departures, departures) / resamples), NEGLIGIBLE);
    const statistic = Math.abs(gain) > NEGLIGIBLE ? gain / error : 0;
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
