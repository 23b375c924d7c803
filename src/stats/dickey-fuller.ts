import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import { mapped, minBy, range } from '../core/arrays.ts';
import { centred, dot, sum } from './moments.ts';

export interface DickeyFuller {
  readonly statistic: number;
  readonly pValue: number;
  readonly lags: number;
  /** Whether a unit root is rejected at 5%. */
  readonly stationary: boolean;
}

/** The augmented Dickey-Fuller test with a constant, and its lags chosen by AIC, as in statsmodels' `adfuller`. */
export function dickeyFuller(values: Float64Array): DickeyFuller {
  const changes = centred(mapped(values.subarray(1), (value, i) => value - values[i]));
  const most = Math.max(0, Math.min(Math.ceil(12 * (values.length / 100) ** 0.25), (values.length >> 1) - 2));

  const full = productsOf(values, changes, most);
  let squares = full[0][0];
  const criteria = Array.from(explained(full, [most + 1, ...range(1, most + 1)]), (part, lags) => {
    squares -= part ** 2;
    return { lags, aic: (changes.length - most) * Math.log(squares) + 2 * lags };
  });
  const { lags } = minBy(criteria, ({ aic }) => aic);

  const products = productsOf(values, changes, lags);
  const n = changes.length - lags;
  const parts = explained(products, [...range(1, lags + 2)]);
  const statistic = parts[lags] / Math.sqrt((products[0][0] - dot(parts, parts)) / (n - lags - 2));
  // MacKinnon (2010).
  const critical = -2.86154 - 2.8903 / n - 4.234 / n ** 2 - 40.04 / n ** 3;
  return { statistic, pValue: macKinnonP(statistic), lags, stationary: statistic < critical };
}

/** MacKinnon's (1994) approximation, for one series and a constant. */
function macKinnonP(t: number): number {
  if (t > 2.74) return 1;
  if (t < -18.83) return 0;
  const z =
    t <= -1.61 ? 2.1659 + 1.4412 * t + 0.038269 * t ** 2 : 1.7339 + 0.93202 * t - 0.12745 * t ** 2 - 0.010368 * t ** 3;
  return normalCdf(z, 0, 1);
}

/** The centred cross products of the change (column 0), its lags, and the level (last). Centring stands for the constant. */
function productsOf(values: Float64Array, changes: Float64Array, lags: number): Float64Array[] {
  const n = changes.length - lags;
  const columns = Array.from({ length: lags + 1 }, (_, lag) => changes.subarray(lags - lag, changes.length - lag));
  columns.push(centred(values.subarray(lags, -1)));
  const sums = columns.map(sum);
  const raw = columns.map(() => new Float64Array(columns.length));
  for (let i = 0; i < columns.length; i++) {
    for (let j = i; j < columns.length; j++) {
      const [a, b] = [columns[i], columns[j]];
      // One lag further back on both sides, a sum gains a term at its start and loses one at its end.
      raw[i][j] =
        i === 0 || j > lags
          ? dot(a, b)
          : raw[i - 1][j - 1] + a[0] * b[0] - columns[i - 1][n - 1] * columns[j - 1][n - 1];
      raw[j][i] = raw[i][j];
    }
  }
  return raw.map((row, i) => mapped(row, (product, j) => product - (sums[i] * sums[j]) / n));
}

/** Column 0's component along each of these, once the earlier ones are taken out: one Cholesky factorisation. */
function explained(products: readonly Float64Array[], columns: readonly number[]): Float64Array {
  const factor: Float64Array[] = [];
  for (const column of [...columns, 0]) {
    const row = new Float64Array(factor.length + 1);
    factor.forEach((earlier, j) => {
      row[j] = earlier[j] > 0 ? (products[column][columns[j]] - dot(row.subarray(0, j), earlier)) / earlier[j] : 0;
    });
    const size = products[column][column];
    const rest = size - dot(row, row);
    row[factor.length] = rest > 1e-10 * size ? Math.sqrt(rest) : 0;
    factor.push(row);
  }
  return factor[columns.length].subarray(0, -1);
}
