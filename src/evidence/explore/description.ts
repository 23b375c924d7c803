// One series by itself.
import { mapValues, pick, presentIn } from '../../core/arrays.ts';
import { formatTime } from '../../core/time.ts';
import { quantileOf } from '../../stats/bootstrap.ts';
import { type DickeyFuller, dickeyFuller } from '../../stats/dickey-fuller.ts';
import { centred, mean, sampleDeviation } from '../../stats/moments.ts';
import type { PeriodKind } from './periods.ts';
import { FEWEST_VALUES, present, type Series } from './series.ts';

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
  return {
    n: values.length,
    missing: times.length - values.length,
    from: formatTime(times[rows[0]]),
    to: formatTime(times[rows[rows.length - 1]]),
    changing: changes.reduce((moves, change) => moves + Number(change !== 0), 0) / (changes.length || 1),
    ...spreadOf(values),
    quartiles: [0, 0.25, 0.5, 0.75, 1].map((share) => quantileOf(sorted, share)),
    ...shapeOf(values),
    adf: { levels: unitRootTest(values), changes: unitRootTest(changes) },
    periods: mapValues(periods, (within) => spreadOf(present(pick(series.values, within)))),
  };
}

function spreadOf(values: Float64Array): Spread {
  return { mean: defined(mean(values)), deviation: values.length < 2 ? null : defined(sampleDeviation(values)) };
}

/** One loop of plain products, since `standardMoment`'s powers take longer than the rest of a description. */
function shapeOf(values: Float64Array): Pick<Description, 'skewness' | 'excessKurtosis'> {
  const deviations = centred(values);
  let [second, third, fourth] = [0, 0, 0];
  for (let i = 0; i < deviations.length; i++) {
    const square = deviations[i] * deviations[i];
    second += square;
    third += square * deviations[i];
    fourth += square * square;
  }
  return {
    skewness: defined((Math.sqrt(values.length) * third) / second ** 1.5),
    excessKurtosis: defined((values.length * fourth) / second ** 2 - 3),
  };
}

/** Null for a series with nothing random in it, such as a straight line. */
function unitRootTest(values: Float64Array): DickeyFuller | null {
  if (values.length < FEWEST_VALUES - 1 || sampleDeviation(values) === 0) return null;
  const test = dickeyFuller(values);
  return Number.isFinite(test.statistic) ? test : null;
}
