export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

export function mean(values: ArrayLike<number>): number {
  return sum(values) / values.length;
}

export function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

export function rootMeanSquare(values: Float64Array): number {
  return Math.sqrt(dot(values, values) / values.length);
}

/** Each value less the mean. */
export function centred(values: Float64Array): Float64Array {
  const centre = mean(values);
  const deviations = new Float64Array(values.length);
  for (let i = 0; i < values.length; i++) deviations[i] = values[i] - centre;
  return deviations;
}

/** Standard deviation with divisor n - 1. Equal values give exactly 0, not their rounding error. */
export function sampleDeviation(values: Float64Array): number {
  const centre = mean(values);
  let squares = 0;
  for (let i = 0; i < values.length; i++) squares += (values[i] - centre) ** 2;
  return withoutRounding(Math.sqrt(squares / (values.length - 1)), centre);
}

/** Zero for a deviation so small beside its mean that only rounding can have made it. */
export function withoutRounding(deviation: number, centre: number): number {
  return deviation > 1e-11 * Math.abs(centre) ? deviation : 0;
}

/** The skewness and the plain (not excess) kurtosis, with divisor n. */
export function shapeMoments(values: Float64Array): { skewness: number; kurtosis: number } {
  const deviations = centred(values);
  let [second, third, fourth] = [0, 0, 0];
  for (let i = 0; i < deviations.length; i++) {
    const square = deviations[i] * deviations[i];
    second += square;
    third += square * deviations[i];
    fourth += square * square;
  }
  return {
    skewness: (Math.sqrt(values.length) * third) / second ** 1.5,
    kurtosis: (values.length * fourth) / second ** 2,
  };
}

/** Pearson's correlation; 0 if either side is constant. */
export function correlation(a: Float64Array, b: Float64Array): number {
  const scale = sampleDeviation(a) * sampleDeviation(b) * (a.length - 1);
  return scale > 0 ? dot(centred(a), centred(b)) / scale : 0;
}
