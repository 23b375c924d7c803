const BETA1 = 0.9;
const BETA2 = 0.999;
const EPSILON = 1e-8;

/** Adam (Kingma and Ba, 2015), with PyTorch's defaults. */
export class Adam {
  readonly #rate: number;
  readonly #mean: Float32Array;
  readonly #square: Float32Array;
  #steps = 0;

  constructor(size: number, rate: number) {
    this.#rate = rate;
    this.#mean = new Float32Array(size);
    this.#square = new Float32Array(size);
  }

  /** Updates `weights` in place. */
  step(weights: Float32Array, gradient: Float32Array): void {
    this.#steps++;
    const correction = Math.sqrt(1 - BETA2 ** this.#steps);
    const stepSize = (this.#rate * correction) / (1 - BETA1 ** this.#steps);
    const epsilon = EPSILON * correction;
    const means = this.#mean;
    const squares = this.#square;
    for (let i = 0; i < weights.length; i++) {
      const slope = gradient[i];
      const mean = BETA1 * means[i] + (1 - BETA1) * slope;
      const square = BETA2 * squares[i] + (1 - BETA2) * slope * slope;
      means[i] = mean;
      squares[i] = square;
      weights[i] -= (stepSize * mean) / (Math.sqrt(square) + epsilon);
    }
  }
}
