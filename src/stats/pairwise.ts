// Series with missing values, which are NaN. A row of two counts if both have it, as in pandas.
import { pick, presentIn } from '../core/arrays.ts';
import { withoutRounding } from './moments.ts';

export type Pair = readonly [Float64Array, Float64Array];

export interface Comoments {
  readonly n: number;
  readonly meanX: number;
  readonly meanY: number;
  /** Pearson's. NaN if either side is constant. */
  readonly correlation: number;
  /** Of the least-squares line of x on y. */
  readonly slope: number;
}

export function present(values: Float64Array): Float64Array {
  return pick(values, presentIn(values));
}

/** Each value of `x` beside the value of `y` that comes `lag` rows later. */
export function lagged(x: Float64Array, y: Float64Array, lag: number): Pair {
  const n = Math.max(0, x.length - Math.abs(lag));
  return lag >= 0 ? [x.subarray(0, n), y.subarray(lag)] : [x.subarray(-lag), y.subarray(0, n)];
}

export function completeRows(x: Float64Array, y: Float64Array): Pair {
  const [a, b] = [new Float64Array(x.length), new Float64Array(x.length)];
  let n = 0;
  for (let i = 0; i < x.length; i++) {
    if (Number.isNaN(x[i] + y[i])) continue;
    a[n] = x[i];
    b[n++] = y[i];
  }
  return [a.subarray(0, n), b.subarray(0, n)];
}

/** In one pass. Counting from the first complete row keeps a large mean from drowning the variance. */
export function comoments(x: Float64Array, y: Float64Array): Comoments {
  let first = 0;
  while (first < x.length - 1 && Number.isNaN(x[first] + y[first])) first++;
  const originX = x[first];
  const originY = y[first];
  let n = 0;
  let sumX = 0;
  let sumY = 0;
  let xx = 0;
  let yy = 0;
  let xy = 0;
  for (let i = first; i < x.length; i++) {
    const a = x[i] - originX;
    const b = y[i] - originY;
    const product = a * b;
    if (Number.isNaN(product)) continue;
    n++;
    sumX += a;
    sumY += b;
    xx += a * a;
    yy += b * b;
    xy += product;
  }
  const [meanX, meanY] = [originX + sumX / n, originY + sumY / n];
  const deviationX = withoutRounding(Math.sqrt((xx - sumX ** 2 / n) / n), meanX);
  const deviationY = withoutRounding(Math.sqrt((yy - sumY ** 2 / n) / n), meanY);
  const [covariance, scale] = [(xy - (sumX * sumY) / n) / n, deviationX * deviationY];
  const correlation = scale > 0 && scale < Infinity ? Math.max(-1, Math.min(1, covariance / scale)) : NaN;
  return { n, meanX, meanY, correlation, slope: covariance / deviationY ** 2 };
}

/** The mean of each run of `size` rows, or NaN where it has no value. The last run may be shorter. */
export function stretchMeans(values: Float64Array, size: number): Float64Array {
  const means = new Float64Array(Math.ceil(values.length / size));
  for (let stretch = 0; stretch < means.length; stretch++) {
    let total = 0;
    let n = 0;
    for (let i = stretch * size, end = Math.min(values.length, i + size); i < end; i++) {
      if (Number.isNaN(values[i])) continue;
      total += values[i];
      n++;
    }
    means[stretch] = total / n;
  }
  return means;
}

export function autocorrelation(values: Float64Array, lag: number): number {
  return comoments(...lagged(values, values, lag)).correlation;
}
