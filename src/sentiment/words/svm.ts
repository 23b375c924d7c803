import { range } from '../../core/arrays.ts';
import type { Random } from '../../stats/random.ts';
import { addRow, marginOf, type SparseRows } from '../text/sparse.ts';

const MAX_PASSES = 200;

/**
 * Minimises `c` times the summed squared hinge loss plus half the squared weights, intercept included, as LIBLINEAR does:
 * by coordinate descent on the dual (Hsieh et al., 2008). Rows must have length 1, and signs are 1 or -1.
 */
export function fitSvm(rows: SparseRows, signs: Int8Array, c: number, random: Random, tolerance = 0.1): Float64Array {
  const weights = new Float64Array(rows.width + 1);
  const duals = new Float64Array(signs.length);
  const order = range(0, signs.length);
  const softness = 1 / (2 * c);
  for (let pass = 0, worst = Infinity; pass < MAX_PASSES && worst > tolerance; pass++) {
    worst = 0;
    for (const row of random.shuffle(order)) {
      const slope = signs[row] * marginOf(rows, row, weights) - 1 + softness * duals[row];
      if (duals[row] === 0 && slope >= 0) continue;
      worst = Math.max(worst, Math.abs(slope));
      // With its intercept, a row has a squared length of 2.
      const next = Math.max(0, duals[row] - slope / (2 + softness));
      addRow(weights, rows, row, signs[row] * (next - duals[row]));
      duals[row] = next;
    }
  }
  return weights;
}
