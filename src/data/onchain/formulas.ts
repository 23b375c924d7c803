// Arithmetic on daily series. No value depends on a later day, and a missing input gives a missing result.

type Series = Float64Array;

/** A window may lack this share of its days. */
const MOST_MISSING = 0.1;

export function ratio(top: Series, bottom: Series, factor = 1): Series {
  return top.map((value, day) => (bottom[day] > 0 ? (factor * value) / bottom[day] : NaN));
}

export const product = (a: Series, b: Series): Series => a.map((value, day) => value * b[day]);
export const sum = (a: Series, b: Series): Series => a.map((value, day) => value + b[day]);
export const difference = (a: Series, b: Series): Series => a.map((value, day) => value - b[day]);

export function trailingMean(series: Series, days: number): Series {
  return series.map((today, day) => {
    let total = 0;
    let present = 0;
    for (let i = day + 1 - days; i >= 0 && i <= day; i++) {
      if (Number.isNaN(series[i])) continue;
      total += series[i];
      present++;
    }
    return present >= (1 - MOST_MISSING) * days && !Number.isNaN(today) ? total / present : NaN;
  });
}

export function runningTotal(series: Series): Series {
  let total = 0;
  return series.map((value) => {
    if (Number.isNaN(value)) return NaN;
    total += value;
    return total;
  });
}

/** The sample standard deviation of all days so far, by Welford's method. */
export function deviationSoFar(series: Series): Series {
  let count = 0;
  let mean = 0;
  let squares = 0;
  return series.map((value) => {
    if (Number.isNaN(value)) return NaN;
    const step = value - mean;
    mean += step / ++count;
    squares += step * (value - mean);
    return Math.sqrt(squares / (count - 1));
  });
}
