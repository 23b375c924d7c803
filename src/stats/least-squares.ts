import { dot } from './moments.ts';

/** The weights of a few columns that best give the target. A column that the earlier ones already give gets 0. */
export function leastSquares(columns: readonly Float64Array[], target: Float64Array): number[] {
  return regressionOn(columns)(target);
}

/** The same for many targets, which share the columns' products. */
export function regressionOn(columns: readonly Float64Array[]): (target: Float64Array) => number[] {
  const products = columns.map((column) => columns.map((other) => dot(column, other)));
  return (target) => {
    const rows = columns.map((column, i) => [...products[i], dot(column, target)]);
    // Gauss-Jordan on the normal equations, which need no pivoting.
    for (const [i, pivot] of rows.entries()) {
      const scale = pivot[i] > 1e-12 * products[i][i] ? 1 / pivot[i] : 0;
      for (let j = 0; j < pivot.length; j++) pivot[j] *= scale;
      for (const row of rows) {
        const factor = row === pivot ? 0 : row[i];
        for (let j = 0; j < row.length; j++) row[j] -= factor * pivot[j];
      }
    }
    return rows.map((row) => row[columns.length]);
  };
}
