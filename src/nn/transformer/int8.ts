// Products in 8-bit integers. Every row has its own scale: the runtime's own dynamic quantisation takes one for the
// whole batch, through which one text would change another's score.
//
// A few features of an encoder are tens of times larger than the rest, and would leave those only a few levels. So
// inputs and weights are first turned by the same Hadamard matrix, which keeps their products and spreads the large
// values out (Ashkboos et al., 2024).
import { add, apply, div, mul } from '../ops.ts';
import { constant, integers, literal, type Tensor } from '../tensor.ts';

const LEVELS = 127;
const ZERO = 128;
// One bit is left unused: processors without VNNI add pairs of products in 16 bits, which would overflow.
const WEIGHT_LEVELS = 63;
/** How many features are turned together. */
const BLOCK = 32;

const [STEP, ZERO_POINT] = [constant(1 / LEVELS), literal(Uint8Array.of(ZERO), [])];
const known = new WeakMap<Tensor, readonly [bytes: Tensor, peaks: Tensor]>();

/** As `linear`, without a derivative. */
export function int8Linear(x: Tensor, weights: Float32Array, bias: Tensor): Tensor {
  const [width, units] = [x.shape[1], bias.shape[0]];
  const block = Math.min(BLOCK, width & -width);
  const [bytes, peaks] = known.get(x) ?? quantiseRows(x, block);
  known.set(x, [bytes, peaks]);
  const [columns, steps] = quantiseWeights(weights, units, block);
  const product = {
    op: 'MatMulIntegerToFloat',
    shape: [x.shape[0], units],
    inputs: [bytes, columns, STEP, steps, ZERO_POINT],
  };
  return add(mul(product, peaks), bias);
}

function quantiseRows(x: Tensor, block: number): [bytes: Tensor, peaks: Tensor] {
  const matrix = new Float32Array(block * block).map((_, i) => Number(i % (block + 1) === 0));
  hadamard(matrix, block);
  const blocks = apply('Gemm', [apply('Reshape', [x, integers([-1, block])]), literal(matrix, [block, block])]);
  const turned = apply('Reshape', [blocks, integers([-1, x.shape[1]])]);
  const largest = { ...apply('ReduceMax', [apply('Abs', [turned])], { axes: [1] }), shape: [x.shape[0], 1] };
  const peaks = add(largest, constant(1e-30));
  return [apply('QuantizeLinear', [div(turned, peaks), STEP, ZERO_POINT]), peaks];
}

/** Each unit's weights become a column of bytes, with the step between its levels. */
function quantiseWeights(weights: Float32Array, units: number, block: number): [columns: Tensor, steps: Tensor] {
  const width = weights.length / units;
  const [columns, steps, row] = [new Int8Array(weights.length), new Float32Array(units), new Float32Array(width)];
  for (let unit = 0; unit < units; unit++) {
    row.set(weights.subarray(unit * width, (unit + 1) * width));
    hadamard(row, block);
    let peak = 1e-30;
    for (let i = 0; i < row.length; i++) peak = Math.max(peak, Math.abs(row[i]));
    // Turning both sides multiplies their product by the block's length.
    steps[unit] = peak / WEIGHT_LEVELS / block;
    const perStep = WEIGHT_LEVELS / peak;
    for (let i = 0; i < row.length; i++) columns[i * units + unit] = Math.floor(row[i] * perStep + 0.5);
  }
  return [literal(columns, [width, units]), literal(steps, [units])];
}

/** The fast Walsh-Hadamard transform of each block, in place. */
function hadamard(values: Float32Array, block: number): void {
  for (let half = 1; half < block; half *= 2) {
    for (let start = 0; start < values.length; start += 2 * half) {
      for (let i = start; i < start + half; i++) {
        const other = values[i + half];
        values[i + half] = values[i] - other;
        values[i] += other;
      }
    }
  }
}
