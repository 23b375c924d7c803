import { range } from '../../core/arrays.ts';
import { LOSSES } from '../../stats/loss.ts';
import type { Random } from '../../stats/random.ts';
import { addRow, marginOf, type SparseRows } from '../text/sparse.ts';

const MAX_PASSES = 200;
const NEWTON_STEPS = 20;
const sigmoid = LOSSES.probability.predict;

/** A solution, with its dual. */
export interface Logistic {
  readonly c: number;
  readonly weights: Float64Array;
  /** Row i adds c * shares[i] of itself to the weights. At the optimum, its share is the probability of its other class. */
  readonly shares: Float64Array;
}

interface Solving {
  /** It ends once a pass finds every row's log-odds within this of where the weights put them. */
  readonly tolerance?: number;
  /** The solution at another `c`. A near one saves about a third of the passes. */
  readonly start?: Logistic;
}

/**
 * Minimises `c` times the summed log loss plus half the squared weights, intercept included, as LIBLINEAR does: by
 * coordinate descent on the dual (Yu, Huang and Lin, 2011). Rows must be no longer than 1, and signs are 1 or -1.
 */
export function fitLogistic(
  rows: SparseRows,
  signs: Int8Array,
  c: number,
  random: Random,
  { tolerance = 0.1, start }: Solving = {},
): Logistic {
  const weights = new Float64Array(rows.width + 1);
  const shares = new Float64Array(signs.length);
  const logOdds = new Float64Array(signs.length);
  start?.shares.forEach((share, row) => {
    // Weights grow about as the root of c.
    shares[row] = share * Math.min(1, Math.sqrt(start.c / c));
    addRow(weights, rows, row, c * signs[row] * shares[row]);
  });
  const order = range(0, signs.length);
  const stiffness = 2 * c;
  for (let pass = 0, worst = Infinity; pass < MAX_PASSES && worst > tolerance; pass++) {
    worst = 0;
    for (const row of random.shuffle(order)) {
      const margin = signs[row] * marginOf(rows, row, weights);
      const gap = pass === 0 ? Infinity : Math.abs(margin + logOdds[row]);
      worst = Math.max(worst, gap);
      if (gap < tolerance / 2) continue;
      logOdds[row] = rootOf(stiffness, margin - stiffness * shares[row], logOdds[row], tolerance / 10);
      const share = sigmoid(logOdds[row]);
      addRow(weights, rows, row, c * signs[row] * (share - shares[row]));
      shares[row] = share;
    }
  }
  return { c, weights, shares };
}

/** Solves t + a sigmoid(t) + b = 0. From 0, where the curve turns, Newton's method cannot overshoot. */
function rootOf(a: number, b: number, guess: number, tolerance: number): number {
  let t = guess;
  for (let step = 0; step < NEWTON_STEPS; step++) {
    const share = sigmoid(t);
    const excess = t + a * share + b;
    const next = t - excess / (1 + a * share * (1 - share));
    t = next * t < 0 ? 0 : next;
    if (Math.abs(excess) < tolerance) break;
  }
  return t;
}
