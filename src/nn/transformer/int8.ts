// Products in 8-bit integers. Every row has its own scale: the runtime's own dynamic quantisation takes one for the
// whole batch, through which one text would change another's score.
import { add, apply, div, mul } from '../ops.ts';
import { constant, literal, type Tensor } from '../tensor.ts';

const LEVELS = 127;
const ZERO = 128;
// One bit is left unused: processors without VNNI add pairs of products in 16 bits, which would overflow.
const WEIGHT_LEVELS = 63;

const quantised = new WeakMap<Tensor, readonly [bytes: Tensor, peaks: Tensor]>();

/** As `linear`, without a derivative. */
export function int8Linear(x: Tensor, weights: Float32Array, bias: Tensor): Tensor {
  const [width, units] = [x.shape[1], bias.shape[0]];
  const [step, zero] = [constant(1 / LEVELS), literal(Uint8Array.of(ZERO), [])];
  if (!quantised.has(x)) {
    const largest = { ...apply('ReduceMax', [apply('Abs', [x])], { axes: [1] }), shape: [x.shape[0], 1] };
    const peaks = add(largest, constant(1e-30));
    quantised.set(x, [apply('QuantizeLinear', [div(x, peaks), step, zero]), peaks]);
  }
  const [bytes, peaks] = quantised.get(x) as readonly [Tensor, Tensor];
  const { columns, steps } = quantiseWeights(weights, units, width);
  const product = {
    op: 'MatMulIntegerToFloat',
    shape: [x.shape[0], units],
    inputs: [bytes, literal(columns, [width, units]), step, literal(steps, [units]), zero],
  };
  return add(mul(product, peaks), bias);
}

/** Each unit's weights become a column of bytes, with the step between its levels. */
function quantiseWeights(
  weights: Float32Array,
  units: number,
  width: number,
): { columns: Int8Array; steps: Float32Array } {
  const columns = new Int8Array(weights.length);
  const steps = new Float32Array(units);
  for (let unit = 0; unit < units; unit++) {
    const row = weights.subarray(unit * width, (unit + 1) * width);
    let peak = 1e-30;
    for (let i = 0; i < width; i++) peak = Math.max(peak, Math.abs(row[i]));
    steps[unit] = peak / WEIGHT_LEVELS;
    const perStep = WEIGHT_LEVELS / peak;
    for (let i = 0; i < width; i++) columns[i * units + unit] = Math.floor(row[i] * perStep + 0.5);
  }
  return { columns, steps };
}
