// Operations on matrices with a row for each token, each with its derivative.
import { gradients } from '../gradients.ts';
import { ELEMENTS } from '../onnx.ts';
import { add, apply, mul, partsOf, reshape, scale, scan, sub, sum, unary } from '../ops.ts';
import { constant, integers, type Tensor } from '../tensor.ts';

/** x Wᵀ + b, with a row of weights for each output, as PyTorch keeps them. */
export function linear(x: Tensor, weights: Tensor, bias: Tensor): Tensor {
  return {
    op: 'Gemm',
    shape: [x.shape[0], weights.shape[0]],
    inputs: [x, weights, bias],
    attributes: { transB: 1 },
    backward: (gradient) => [
      { op: 'Gemm', shape: x.shape, inputs: [gradient, weights] },
      { op: 'Gemm', shape: weights.shape, inputs: [gradient, x], attributes: { transA: 1 } },
      sumOfRows(gradient),
    ],
  };
}

/** Ba, Kiros and Hinton (2016), over each row. */
export function layerNorm(x: Tensor, gain: Tensor, bias: Tensor, epsilon: number): Tensor {
  const [rows, width] = x.shape;
  const parts = [x.shape, [rows, 1], [rows, 1]];
  const [y, mean, precision] = partsOf({ ...apply('LayerNormalization', [x, gain, bias], { epsilon }), parts });
  const rowMean = (values: Tensor): Tensor => scale(sum(values, [1]), 1 / width);
  return derived(y, [x, gain, bias], (gradient) => {
    const standard = mul(sub(x, mean), precision);
    const slope = mul(gradient, gain);
    const across = sub(sub(slope, rowMean(slope)), mul(standard, rowMean(mul(slope, standard))));
    return [mul(across, precision), sumOfRows(mul(gradient, standard)), sumOfRows(gradient)];
  });
}

/** x Φ(x) (Hendrycks and Gimpel, 2016). */
export function gelu(x: Tensor): Tensor {
  return unary('Gelu', x, (gradient) => {
    const z = scale(x, Math.SQRT1_2);
    const bell = apply('Exp', [mul(scale(z, -1), z)]);
    const centred = add(scale(apply('Erf', [z]), 0.5), scale(mul(z, bell), 1 / Math.sqrt(Math.PI)));
    return mul(gradient, add(centred, constant(0.5)));
  });
}

/** Two arrangements of the same rows. Each holds, for its every place, that row's index in the other, or -1. */
export type Rearrangement = readonly [to: Tensor, from: Tensor];

/** Moves rows from the second arrangement to the first. A place without a row gets zeros. */
export function rearrange(x: Tensor, [to, from]: Rearrangement): Tensor {
  const width = x.shape[x.shape.length - 1];
  const rows = apply('Reshape', [x, integers([-1, width])]);
  return {
    op: 'Gather',
    shape: [...to.shape, width],
    // Index -1 reads the last row.
    inputs: [
      apply('Concat', [rows, constant(0, [1, width])], { axis: 0 }),
      apply('Cast', [to], { to: ELEMENTS.BigInt64Array }),
    ],
    sources: [x],
    backward: (gradient) => [rearrange(gradient, [from, to])],
  };
}

type Cell = (state: Tensor, slice: Tensor, weights: readonly Tensor[]) => Tensor;

/** A cell's state after each slice of a sequence of any length. The way back repeats each step to differentiate it. */
export function recurrence(cell: Cell, initial: Tensor, sequence: Tensor, weights: readonly Tensor[]): Tensor {
  // A loop reads constants directly, and must carry any other weights along.
  const carried = weights.every(({ data }) => data) ? [] : weights;
  const [after, before] = scan([initial, ...carried], [sequence], ([state, ...inner], [slice]) => {
    const next = cell(state, slice, inner.length > 0 ? inner : weights);
    return [next, ...[...inner, next, state].map(copy)];
  }).slice(-2);
  return derived(after, [sequence, ...weights], (gradient) => {
    const totals = weights.map(({ shape }) => constant(0, shape));
    const last = scan(
      [scale(initial, 0), ...weights, ...totals],
      [sequence, before, gradient],
      ([fromLater, ...rest], [slice, state, fromOutput]) => {
        const inner = rest.slice(0, weights.length);
        const next = cell(state, slice, inner);
        const [toState, toSlice, ...slopes] = gradients(next, [state, slice, ...inner], add(fromLater, fromOutput));
        return [
          toState,
          ...inner.map(copy),
          ...slopes.map((slope, i) => add(rest[weights.length + i], slope)),
          toSlice,
        ];
      },
      'backward',
    );
    return [last[last.length - 1], ...last.slice(1 + weights.length, -1)];
  });
}

/** Gives a result of several operators one derivative. */
function derived(y: Tensor, sources: readonly Tensor[], backward: Tensor['backward']): Tensor {
  return { ...copy(y), sources, backward };
}

function copy(x: Tensor): Tensor {
  return apply('Identity', [x]);
}

function sumOfRows(x: Tensor): Tensor {
  return reshape(sum(x, [0]), [x.shape[1]]);
}
