import { minBy } from '../core/arrays.ts';
import { centred, dot } from './moments.ts';

export interface DickeyFuller {
  readonly statistic: number;
  readonly lags: number;
  /** Whether a unit root is rejected at 5%. */
  readonly stationary: boolean;
}

/** The augmented Dickey-Fuller test with a constant, and its lags chosen by AIC, as in statsmodels' `adfuller`. */
export function dickeyFuller(values: Float64Array): DickeyFuller {
  const changes = values.subarray(1).map((value, i) => value - values[i]);
  const most = Math.max(0, Math.min(Math.ceil(12 * (values.length / 100) ** 0.25), (values.length >> 1) - 2));
  // Centring every column stands for the constant.
  const regression = (lags: number) => ({
    level: centred(values.subarray(lags, -1)),
    past: Array.from({ length: lags }, (_, i) => centred(changes.subarray(lags - 1 - i, -1 - i))),
    target: centred(changes.subarray(lags)),
  });

  const full = regression(most);
  let squares = dot(full.target, full.target);
  const criteria = Array.from(explained([full.level, ...full.past], full.target), (part, lags) => {
    squares -= part ** 2;
    return { lags, aic: full.target.length * Math.log(squares) + 2 * lags };
  });
  const { lags } = minBy(criteria, ({ aic }) => aic);

  const { level, past, target } = regression(lags);
  const n = target.length;
  const parts = explained([...past, level], target);
  const statistic = parts[lags] / Math.sqrt((dot(target, target) - dot(parts, parts)) / (n - lags - 2));
  // MacKinnon (2010).
  const critical = -2.86154 - 2.8903 / n - 4.234 / n ** 2 - 40.04 / n ** 3;
  return { statistic, lags, stationary: statistic < critical };
}

/** The target's component along each column, once the earlier columns are taken out: one Cholesky factorisation. */
function explained(columns: readonly Float64Array[], target: Float64Array): Float64Array {
  const factor: Float64Array[] = [];
  for (const column of [...columns, target]) {
    const row = new Float64Array(factor.length + 1);
    factor.forEach((earlier, j) => {
      row[j] = earlier[j] > 0 ? (dot(column, columns[j]) - dot(row.subarray(0, j), earlier)) / earlier[j] : 0;
    });
    const size = dot(column, column);
    const rest = size - dot(row, row);
    row[factor.length] = rest > 1e-10 * size ? Math.sqrt(rest) : 0;
    factor.push(row);
  }
  return factor[columns.length].subarray(0, -1);
}
