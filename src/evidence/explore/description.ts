// One series by itself.
import { mapValues, pick, presentIn } from '../../core/arrays.ts';
import { formatTime } from '../../core/time.ts';
import { type DickeyFuller, dickeyFuller } from '../../stats/dickey-fuller.ts';
import { mean, sampleDeviation, shapeMoments } from '../../stats/moments.ts';
import { present } from '../../stats/pairwise.ts';
import { quantileOf } from '../../stats/quantile.ts';
import type { PeriodKind } from './periods.ts';
import { FEWEST_VALUES, type Series } from './series.ts';

export interface Spread {
  readonly mean: number | null;
  /** With divisor n - 1. */
  readonly deviation: number | null;
}

export interface Description extends Spread {
  readonly n: number;
  readonly missing: number;
  readonly from: string;
  readonly to: string;
  /** The share of its bars on which it differs from the bar before. */
  readonly changing: number;
  /** The least value, the three quartiles, and the greatest. */
  readonly quartiles: readonly number[];
  /** Both with divisor n, as SciPy's defaults. */
  readonly skewness: number | null;
  readonly excessKurtosis: number | null;
  readonly adf: { readonly levels: DickeyFuller | null; readonly changes: DickeyFuller | null };
  readonly periods: Readonly<Record<PeriodKind, Spread>>;
}

export const defined = (value: number): number | null => (Number.isFinite(value) ? value : null);

export function describe(series: Series, times: Float64Array, periods: Record<PeriodKind, Int32Array>): Description {
  const rows = presentIn(series.values);
  const [values, changes] = [pick(series.values, rows), present(series.changes)];
  const sorted = values.toSorted();
  const { skewness, kurtosis } = shapeMoments(values);
  return {
    n: values.length,
    missing: times.length - values.length,
    from: formatTime(times[rows[0]]),
    to: formatTime(times[rows[rows.length - 1]]),
    changing: changes.reduce((moves, change) => moves + Number(change !== 0), 0) / (changes.length || 1),
    ...spreadOf(values),
    quartiles: [0, 0.25, 0.5, 0.75, 1].map((share) => quantileOf(sorted, share)),
    skewness: defined(skewness),
    excessKurtosis: defined(kurtosis - 3),
    adf: { levels: unitRootTest(values), changes: unitRootTest(changes) },
    periods: mapValues(periods, (within) => spreadOf(present(pick(series.values, within)))),
  };
}

function spreadOf(values: Float64Array): Spread {
  return { mean: defined(mean(values)), deviation: values.length < 2 ? null : defined(sampleDeviation(values)) };
}

/** Null for a series with nothing random in it, such as a straight line. */
function unitRootTest(values: Float64Array): DickeyFuller | null {
  if (values.length < FEWEST_VALUES - 1 || sampleDeviation(values) === 0) return null;
  const test = dickeyFuller(values);
  return Number.isFinite(test.statistic) ? test : null;
}
