import { centred, dot, mean, withoutRounding } from './moments.ts';

/** The standard error of a mean under autocorrelation: Newey and West (1987), Bartlett weights, divisor n. */
function neweyWestError(values: Float64Array, lags: number): number {
  const n = values.length;
  const deviations = centred(values);
  let variance = dot(deviations, deviations);
  for (let lag = 1; lag <= lags && lag < n; lag++) {
    variance += 2 * (1 - lag / (lags + 1)) * dot(deviations.subarray(lag), deviations);
  }
  return withoutRounding(Math.sqrt(Math.max(0, variance)) / n, mean(values));
}

/** Newey and West's rule of thumb, widened for outcomes that overlap. */
export function lagsFor(n: number, horizon: number): number {
  return Math.floor(4 * (n / 100) ** (2 / 9)) + 2 * (horizon - 1);
}

/** The standard error of the mean of a figure per forecast, where each forecast looks `horizon` bars ahead. */
export function standardError(values: Float64Array, horizon: number): number {
  return neweyWestError(values, lagsFor(values.length, horizon));
}
