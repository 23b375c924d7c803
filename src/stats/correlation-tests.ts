// Two-sided tests that two series are uncorrelated. Missing values are NaN.
import tCdf from '@stdlib/stats-base-dists-t-cdf';
import { keep, mapped, pick, presentIn } from '../core/arrays.ts';
import { correlation, dot, sum } from './moments.ts';
import { pairedT } from './paired.ts';
import { autocorrelation, comoments, completeRows, present, stretchMeans } from './pairwise.ts';
import { quantileOf } from './quantile.ts';
import { ranksOf } from './ranks.ts';

const FEWEST_BLOCKS = 8;
/** Blocks count as independent once neighbours correlate less than this. */
const BLOCK_MEMORY = 0.3;
const CLIPPED_TAIL = 0.025;
const STRONG = 0.5;
const STRETCHES = 60;
const BARTLETT_LAGS = 6;

/** The textbook test, as in SciPy's `pearsonr`. It holds only if the `n` rows are independent. */
export function textbookP(r: number, n: number): number {
  if (Number.isNaN(r) || n <= 2) return 1;
  return Math.abs(r) >= 1 ? 0 : 2 * tCdf(-Math.abs(r) * Math.sqrt((n - 2) / (1 - r * r)), n - 2);
}

/** With both tails pulled in, since one crash can drown a test. Zeros do not count, so that a sparse series keeps its few values. */
export function winsorised(values: Float64Array): Float64Array {
  const sorted = pick(
    values,
    keep(presentIn(values), (row) => values[row] !== 0),
  ).sort();
  const [low, high] = [CLIPPED_TAIL, 1 - CLIPPED_TAIL].map((share) => quantileOf(sorted, share));
  return mapped(values, (value) => (value === 0 ? 0 : Math.max(low, Math.min(high, value))));
}

/** Rows in a block: the cube root of their number, doubled until the series has forgotten one block by the next. */
export function blockSizeFor(series: Float64Array): number {
  const values = present(series);
  const longest = Math.max(1, Math.floor(values.length / FEWEST_BLOCKS));
  let size = Math.ceil(Math.cbrt(values.length));
  while (size < longest && autocorrelation(stretchMeans(values, size), 1) > BLOCK_MEMORY) size *= 2;
  return Math.min(size, longest);
}

/**
 * A t-test on the sums, over blocks of rows, of the products of deviations (batch means). Their own spread is the
 * yardstick, so it allows for autocorrelation within a block, for changing volatility, and for a few wild rows.
 */
export function blockP(x: Float64Array, y: Float64Array, size: number): number {
  const moments = comoments(x, y);
  if (Number.isNaN(moments.correlation)) return 1;
  const { n, meanX, meanY } = moments;
  const [products, squares] = [0, 1].map(() => new Float64Array(Math.ceil(n / size)));
  for (let block = 0, i = 0; block < products.length; block++) {
    let xy = 0;
    let xx = 0;
    for (let left = size; left > 0 && i < x.length; i++) {
      const deviation = x[i] - meanX;
      const product = deviation * (y[i] - meanY);
      if (Number.isNaN(product)) continue;
      xy += product;
      xx += deviation * deviation;
      left--;
    }
    products[block] = xy;
    squares[block] = xx;
  }
  const { pValue } = pairedT(products);
  return Math.abs(moments.correlation) > STRONG ? Math.min(pValue, slopeP(products, squares)) : pValue;
}

/**
 * A strong link widens the very spread that it is measured by, so on few rows even a copy would not pass. This measures
 * by the residuals instead, and counts only as many blocks as truly share the weight.
 */
function slopeP(products: Float64Array, squares: Float64Array): number {
  const slope = sum(products) / sum(squares);
  const residuals = mapped(products, (product, block) => product - slope * squares[block]);
  const blocks = sum(squares) ** 2 / dot(squares, squares);
  const t = sum(products) / Math.sqrt((dot(residuals, residuals) * blocks) / (blocks - 1));
  return blocks >= FEWEST_BLOCKS / 2 ? 2 * tCdf(-Math.abs(t), blocks - 1) : 1;
}

/**
 * For levels, which trends correlate whether or not they are related: do the swings of the two coincide? Spearman's
 * correlation of the steps between the means of 60 stretches, with Bartlett's (1935) effective number of steps.
 */
export function swingP(x: Float64Array, y: Float64Array): number {
  const [a, b] = completeRows(x, y).map((values) => {
    const size = Math.ceil(values.length / STRETCHES) || 1;
    const means = stretchMeans(values.subarray(values.length % size), size);
    return ranksOf(mapped(means.subarray(1), (mean, i) => mean - means[i]));
  });
  let inflation = 1;
  for (let lag = 1; lag <= BARTLETT_LAGS; lag++)
    inflation += 2 * Math.max(0, autocorrelation(a, lag) * autocorrelation(b, lag) || 0);
  return textbookP(correlation(a, b), a.length / inflation);
}
