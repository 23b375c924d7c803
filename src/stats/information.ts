import tCdf from '@stdlib/stats-base-dists-t-cdf';
import { mean, sampleDeviation } from './moments.ts';

export interface Information {
  /** Mutual information, in nats, as scikit-learn's `mutual_info_score` of the bins. */
  readonly nats: number;
  readonly pValue: number;
}

const MOST_BINS = 5;
const ROWS_PER_CELL = 10;
/** Far enough to break a link, and near enough to keep the calm and wild spells that the two happen to share. */
const SHIFTS = { nearest: 8, farthest: 31 };

/**
 * The mutual information of two series, from their ranks, in equally filled bins. The p-value sets it against the same
 * figure with one series shifted, which keeps the autocorrelation of both.
 */
export function informationOf(ranksX: Float64Array, ranksY: Float64Array): Information {
  const n = ranksX.length;
  const bins = Math.max(2, Math.min(MOST_BINS, Math.floor(Math.sqrt(n / ROWS_PER_CELL))));
  const [x, y] = [binned(ranksX, bins), new Uint8Array(2 * n)];
  y.set(binned(ranksY, bins));
  y.copyWithin(n, 0, n);
  const at = (shift: number): number => mutualInformation(x, y.subarray(shift), bins);
  const nats = at(0);
  if (n <= 2 * SHIFTS.farthest) return { nats, pValue: 1 };

  const shifted: number[] = [];
  for (let shift = SHIFTS.nearest; shift <= SHIFTS.farthest; shift++) shifted.push(at(shift), at(n - shift));
  // So few shifts cannot count out a small p-value. Their cube roots are near normal (Wilson and Hilferty, 1931).
  const roots = Float64Array.from(shifted, Math.cbrt);
  const spread = sampleDeviation(roots) * Math.sqrt(1 + 1 / roots.length);
  return { nats, pValue: spread > 0 ? tCdf((mean(roots) - Math.cbrt(nats)) / spread, roots.length - 1) : 1 };
}

function binned(ranks: Float64Array, bins: number): Uint8Array {
  const places = new Uint8Array(ranks.length);
  for (let i = 0; i < ranks.length; i++) places[i] = ((ranks[i] - 0.5) * bins) / ranks.length;
  return places;
}

function mutualInformation(x: Uint8Array, y: Uint8Array, bins: number): number {
  const [cells, rows, columns] = [bins * bins, bins, bins].map((size) => new Int32Array(size));
  for (let i = 0; i < x.length; i++) cells[x[i] * bins + y[i]]++;
  cells.forEach((count, cell) => {
    rows[Math.floor(cell / bins)] += count;
    columns[cell % bins] += count;
  });
  const term = (count: number, cell: number): number =>
    count && count * Math.log((count * x.length) / (rows[Math.floor(cell / bins)] * columns[cell % bins]));
  return Math.max(0, cells.reduce((total, count, cell) => total + term(count, cell), 0) / x.length);
}
