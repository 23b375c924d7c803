// Adam (Kingma and Ba, 2015), with PyTorch's defaults. Both moments are kept as decaying sums, and all constant
// factors go into two numbers per step, which leaves the fewest passes over the weights.
import { add, div, mul, scale, sqrt, sub } from './ops.ts';
import type { Tensor } from './tensor.ts';

const BETA1 = 0.9;
const BETA2 = 0.999;
const EPSILON = 1e-8;

/** The step size and epsilon of a step, counted from 1. */
export function adamFactors(rate: number, step: number): [number, number] {
  const correction = Math.sqrt((1 - BETA2 ** step) / (1 - BETA2));
  return [(rate * correction * (1 - BETA1)) / (1 - BETA1 ** step), EPSILON * correction];
}

/** `states` holds all the weights, then their sums of gradients, then their sums of squares. Returns the next ones. */
export function adamStep(
  states: readonly Tensor[],
  slopes: readonly Tensor[],
  stepSize: Tensor,
  epsilon: Tensor,
): Tensor[] {
  const sums = slopes.map((slope, i) => add(scale(states[slopes.length + i], BETA1), slope));
  const squares = slopes.map((slope, i) => add(scale(states[2 * slopes.length + i], BETA2), mul(slope, slope)));
  const weights = slopes.map((_, i) => sub(states[i], mul(div(sums[i], add(sqrt(squares[i]), epsilon)), stepSize)));
  return [...weights, ...sums, ...squares];
}

/** The same step in place, for weights too large to copy in and out of the runtime. Slopes count `gain` times. */
export function adamUpdate(
  [weights, sums, squares]: readonly Float32Array[],
  slopes: Float32Array,
  gain: number,
  [stepSize, epsilon]: readonly [number, number],
): void {
  for (let i = 0; i < slopes.length; i++) {
    const slope = gain * slopes[i];
    const sum = BETA1 * sums[i] + slope;
    const square = BETA2 * squares[i] + slope * slope;
    sums[i] = sum;
    squares[i] = square;
    weights[i] -= (stepSize * sum) / (Math.sqrt(square) + epsilon);
  }
}
