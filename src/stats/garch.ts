// Bollerslev's (1986) GARCH(1,1), with a mean of zero, fitted by Gaussian quasi-likelihood.
import { mapped } from '../core/arrays.ts';
import { leastSquares } from './least-squares.ts';
import { LEAST_VARIANCE } from './loss.ts';
import { mean } from './moments.ts';

export interface Garch {
  readonly omega: number;
  readonly alpha: number;
  readonly beta: number;
  /** The variance before the first return. */
  readonly first: number;
}

const MOST_STEPS = 60;
const NUDGE = 1e-5;
/** The first variance is the mean of so many squares. */
const BACKCAST = 30;

/** The variance of each return, given those before it, and then that of the next. */
export function garchVariances({ omega, alpha, beta, first }: Garch, squares: Float64Array): Float64Array {
  const variances = new Float64Array(squares.length + 1).fill(first);
  for (let i = 0; i < squares.length; i++) variances[i + 1] = omega + alpha * squares[i] + beta * variances[i];
  return variances;
}

/** The expected sum of the next `horizon` squares, from the variance of the first. */
export function garchTotal({ omega, alpha, beta }: Garch, next: number, horizon: number): number {
  let total = 0;
  for (let step = 0, variance = next; step < horizon; step++, variance = omega + (alpha + beta) * variance)
    total += variance;
  return total;
}

/** Fisher scoring, on scales where any value is allowed: the log of omega, and the logits of alpha + beta and of alpha's share. */
export function fitGarch(squares: Float64Array): Garch {
  const [level, first] = [squares, squares.subarray(0, BACKCAST)].map((some) =>
    Math.max(LEAST_VARIANCE, mean(some) || 0),
  );
  const assess = (point: readonly number[]) => {
    const [persistence, share] = [point[1], point[2]].map((logit) => 1 / (1 + Math.exp(-logit)));
    const garch = {
      omega: level * Math.exp(point[0]),
      alpha: persistence * share,
      beta: persistence * (1 - share),
      first,
    };
    return { point, garch, variances: garchVariances(garch, squares).subarray(0, -1) };
  };
  const cost = ({ variances }: ReturnType<typeof assess>): number =>
    mean(mapped(variances, (variance, i) => Math.log(variance) + squares[i] / variance));

  let best = assess([Math.log(0.05), 3, -2]);
  for (let step = 0, lowest = cost(best), gain = 1; step < MOST_STEPS && gain > 1e-8; step++) {
    const { point, variances } = best;
    const slopes = point.map((_, nudged) =>
      mapped(
        assess(point.map((value, i) => value + (i === nudged ? NUDGE : 0))).variances,
        (variance, i) => (variance / variances[i] - 1) / NUDGE,
      ),
    );
    const direction = leastSquares(
      slopes,
      mapped(variances, (variance, i) => squares[i] / variance - 1),
    );
    gain = 0;
    // Towards a bound a logit runs off without end, so each part of a step is capped on its own.
    for (let length = 1; length > 1e-3 && gain === 0; length /= 2) {
      const next = assess(point.map((value, i) => value + Math.max(-1, Math.min(1, length * direction[i]))));
      const own = cost(next);
      if (own < lowest) [best, gain, lowest] = [next, lowest - own, own];
    }
  }
  return best.garch;
}
