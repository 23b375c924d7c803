// Running statistics. Each is fed one value at a time, so it cannot see ahead. NaN means missing or still warming up.
import { withoutRounding } from '../stats/moments.ts';

export type Step = (value: number) => number;

/** The mean and deviation of the last `size` values, leaving out the missing ones. */
export class Window {
  /** How many of the last `size` values are present. */
  count = 0;
  mean = 0;
  readonly #values: Float64Array;
  #next = 0;
  #squares = 0;
  #peak = 0;

  constructor(size: number) {
    this.#values = new Float64Array(size).fill(NaN);
  }

  /** Welford's update, for the value that leaves and the one that enters. */
  add(value: number): void {
    const leaving = this.#values[this.#next];
    this.#values[this.#next] = value;
    this.#next = (this.#next + 1) % this.#values.length;
    if (!Number.isNaN(leaving)) this.#update(leaving, -1);
    if (!Number.isNaN(value)) this.#update(value, 1);
    // Rounding builds up over time, and at once when an outlier leaves.
    this.#peak = Math.max(this.#peak, this.#squares);
    if (this.#next === 0 || !(this.#squares >= 1e-6 * this.#peak)) this.#recompute();
  }

  get full(): boolean {
    return this.count === this.#values.length;
  }

  get populationDeviation(): number {
    return withoutRounding(Math.sqrt(this.#squares / this.count), this.mean);
  }

  get sampleDeviation(): number {
    return withoutRounding(Math.sqrt(this.#squares / (this.count - 1)), this.mean);
  }

  #update(value: number, sign: number): void {
    this.count += sign;
    const before = value - this.mean;
    this.mean = this.count > 0 ? this.mean + (sign * before) / this.count : 0;
    this.#squares = this.count > 0 ? this.#squares + sign * before * (value - this.mean) : 0;
  }

  #recompute(): void {
    this.count = 0;
    this.mean = 0;
    this.#squares = 0;
    for (const value of this.#values) if (!Number.isNaN(value)) this.#update(value, 1);
    this.#peak = this.#squares;
  }
}

/** Simple moving average. */
export function sma(size: number): Step {
  const window = new Window(size);
  return (value) => {
    window.add(value);
    return window.full ? window.mean : NaN;
  };
}

/** Exponential moving average. As in TA-Lib, it starts from the plain mean of the first `size` values. */
export function ema(size: number, weight: number = 2 / (size + 1)): Step {
  let seen = 0;
  let average = 0;
  return (value) => {
    if (Number.isNaN(value)) return NaN;
    seen++;
    average += (value - average) * (seen <= size ? 1 / seen : weight);
    return seen >= size ? average : NaN;
  };
}

/** The mean of all values so far, each weighing `decay` times the next. A missing value leaves it as it is. */
export function decaying(decay: number): Step {
  let [total, weight] = [0, 0];
  return (value) => {
    if (!Number.isNaN(value)) {
      total = decay * total + value;
      weight = decay * weight + 1;
    }
    return total / weight;
  };
}

/** Wilder's smoothing. */
export function wilder(size: number): Step {
  return ema(size, 1 / size);
}

/** The value `steps` steps ago. */
export function lagged(steps: number): Step {
  const values = new Float64Array(steps).fill(NaN);
  let next = 0;
  return (value) => {
    const old = values[next];
    values[next] = value;
    next = (next + 1) % steps;
    return old;
  };
}

/** The value less the one `steps` steps ago. */
export function change(steps: number): Step {
  const before = lagged(steps);
  return (value) => value - before(value);
}

const CLIP = 5;
const FEWEST = 30;

/** Distance from the mean of the last `size` values, this one included, in sample deviations, clipped at ±5. */
export function zScore(size: number): Step {
  const window = new Window(size);
  return (value) => {
    window.add(value);
    if (Number.isNaN(value) || window.count < Math.min(size, FEWEST)) return NaN;
    const deviation = window.sampleDeviation;
    return deviation === 0 ? 0 : Math.max(-CLIP, Math.min(CLIP, (value - window.mean) / deviation));
  };
}
