// Each operation, with its derivative written in the same operations.
import { constant, filled, input, integers, type Shape, sameShape, sizeOf, type Tensor } from './tensor.ts';

export function add(a: Tensor, b: Tensor): Tensor {
  return elementwise('Add', a, b, (gradient) => [gradient, gradient]);
}

export function sub(a: Tensor, b: Tensor): Tensor {
  return elementwise('Sub', a, b, (gradient) => [gradient, scale(gradient, -1)]);
}

export function mul(a: Tensor, b: Tensor): Tensor {
  return elementwise('Mul', a, b, (gradient) => [mul(gradient, b), mul(gradient, a)]);
}

export function div(a: Tensor, b: Tensor): Tensor {
  const y: Tensor = elementwise('Div', a, b, (gradient) => [div(gradient, b), scale(div(mul(gradient, y), b), -1)]);
  return y;
}

export function sqrt(x: Tensor): Tensor {
  return unary('Sqrt', x, (gradient, y) => div(gradient, scale(y, 2)));
}

export function scale(x: Tensor, factor: number): Tensor {
  return mul(x, constant(factor));
}

export function relu(x: Tensor): Tensor {
  // 1 where the output is positive. The runtime vectorises a product and a clip, but not a sign.
  const active = (y: Tensor): Tensor => apply('Clip', [scale(y, 1e30), constant(0), constant(1)]);
  return unary('Relu', x, (gradient, y) => mul(gradient, active(y)));
}

export function sigmoid(x: Tensor): Tensor {
  return unary('Sigmoid', x, (gradient, y) => mul(gradient, sub(y, mul(y, y))));
}

export function tanh(x: Tensor): Tensor {
  return unary('Tanh', x, (gradient, y) => sub(gradient, mul(mul(gradient, y), y)));
}

export function exp(x: Tensor): Tensor {
  return unary('Exp', x, (gradient, y) => mul(gradient, y));
}

/** log(1 + e^x). */
export function softplus(x: Tensor): Tensor {
  return unary('Softplus', x, (gradient) => mul(gradient, sigmoid(x)));
}

export function softmax(x: Tensor, axis: number): Tensor {
  return unary('Softmax', x, (gradient, y) => mul(y, sub(gradient, sum(mul(gradient, y), [axis]))), { axis });
}

/** Products of matrices in the last two axes. The right one may be read transposed, at no cost. */
export function matmul(a: Tensor, b: Tensor, transposeB = false): Tensor {
  const [inner, columns] = transposeB ? b.shape.slice(-2).reverse() : b.shape.slice(-2);
  if (!sameShape(a.shape.toSpliced(-2, 1), [...b.shape.slice(0, -2), inner]))
    throw mismatch('matmul', a.shape, b.shape);
  return {
    op: 'FusedMatMul',
    shape: a.shape.with(-1, columns),
    inputs: [a, b],
    attributes: { transB: Number(transposeB) },
    backward: (gradient) => [
      matmul(gradient, b, !transposeB),
      transposeB ? matmul(transpose(gradient), a) : matmul(transpose(a), gradient),
    ],
  };
}

const transposes = new WeakMap<Tensor, Tensor>();

/** Swaps the last two axes. A weight that every step uses is transposed once. */
export function transpose(x: Tensor): Tensor {
  const y = transposes.get(x) ?? swapAxes(x, x.shape.length - 2);
  transposes.set(x, y);
  return y;
}

/** Swaps an axis with the next. */
export function swapAxes(x: Tensor, axis: number): Tensor {
  const swapped = (list: readonly number[]): number[] => list.toSpliced(axis, 2, list[axis + 1], list[axis]);
  return {
    op: 'Transpose',
    shape: swapped(x.shape),
    inputs: [x],
    attributes: { perm: swapped([...x.shape.keys()]) },
    backward: (gradient) => [swapAxes(gradient, axis)],
  };
}

/** One length may be -1, for whatever is left. A varying length keeps its axis. */
export function reshape(x: Tensor, lengths: Shape): Tensor {
  const shape = filled(lengths, sizeOf(x.shape));
  if (sizeOf(shape) !== sizeOf(x.shape) || !shape.every(Number.isInteger)) throw mismatch('reshape', x.shape, lengths);
  if (sameShape(shape, x.shape)) return x;
  if (shape.some((length, axis) => length < 0 && length !== x.shape[axis])) throw mismatch('reshape', x.shape, lengths);
  // To ONNX, 0 means the input's length.
  const target = integers(shape.map((length) => Math.max(0, length)));
  return { op: 'Reshape', shape, inputs: [x, target], backward: (gradient) => [reshape(gradient, x.shape)] };
}

export function slice(x: Tensor, axis: number, start: number, end: number): Tensor {
  if (start === 0 && end === x.shape[axis]) return x;
  return {
    op: 'Slice',
    shape: x.shape.with(axis, end - start),
    inputs: [x, integers([start]), integers([end]), integers([axis])],
    backward: (gradient) => [pad(gradient, axis, start, x.shape[axis] - end)],
  };
}

/** Zeros before and after, along one axis. */
export function pad(x: Tensor, axis: number, before: number, after: number): Tensor {
  const zeros = (length: number): Tensor[] => (length > 0 ? [constant(0, x.shape.with(axis, length))] : []);
  return concat([...zeros(before), x, ...zeros(after)], axis);
}

/** Consecutive pieces with the given lengths along one axis. */
export function split(x: Tensor, axis: number, lengths: readonly number[]): Tensor[] {
  if (lengths.length === 1) return [x];
  const parts = lengths.map((length) => x.shape.with(axis, length));
  const whole: Tensor = {
    op: 'Split',
    shape: x.shape,
    inputs: [x, integers(lengths)],
    attributes: { axis },
    parts,
    backward: (gradient) => [gradient],
  };
  return partsOf(whole);
}

export function concat(pieces: readonly Tensor[], axis: number): Tensor {
  if (pieces.length === 1) return pieces[0];
  // One copy is enough for a concatenation of concatenations.
  const parts = pieces.flatMap((piece) =>
    piece.op === 'Concat' && piece.attributes?.axis === axis ? piece.inputs : [piece],
  );
  const lengths = parts.map(({ shape }) => shape[axis]);
  return {
    op: 'Concat',
    shape: parts[0].shape.with(
      axis,
      lengths.reduce((total, length) => total + length),
    ),
    inputs: parts,
    attributes: { axis },
    backward: (gradient) => split(gradient, axis, lengths),
  };
}

/** Sums over the axes, each of which stays with length 1. */
export function sum(x: Tensor, axes: readonly number[]): Tensor {
  if (axes.length === 0) return x;
  return {
    op: 'ReduceSum',
    shape: x.shape.map((length, axis) => (axes.includes(axis) ? 1 : length)),
    inputs: [x, integers(axes)],
    backward: (gradient) => [{ op: 'Expand', shape: x.shape, inputs: [gradient, integers(x.shape)] }],
  };
}

/**
 * A loop inside the runtime, without a derivative. `step` gets the states and one slice of each sequence along its
 * first axis, and may use no other tensor from outside but constants. It returns the next states, then one slice of
 * each sequence that it writes. Gives the last states, then those sequences.
 */
export function scan(
  states: readonly Tensor[],
  sequences: readonly Tensor[],
  step: (states: Tensor[], slices: Tensor[]) => Tensor[],
  direction: 'forward' | 'backward' = 'forward',
): Tensor[] {
  const [before, slices] = [
    states.map(({ shape }) => input(shape)),
    sequences.map(({ shape }) => input(shape.slice(1))),
  ];
  const outputs = step(before, slices);
  const written = outputs.slice(states.length).map(({ shape }) => [sequences[0].shape[0], ...shape]);
  const reversed = { scan_input_directions: sequences.map(() => 1), scan_output_directions: written.map(() => 1) };
  return partsOf({
    op: 'Scan',
    shape: [],
    inputs: [...states, ...sequences],
    attributes: { num_scan_inputs: sequences.length, ...(direction === 'backward' && reversed) },
    body: { inputs: [...before, ...slices], outputs },
    parts: [...states.map(({ shape }) => shape), ...written],
  });
}

/** An operator without a derivative, whose result has the shape of its first input. */
export function apply(op: string, inputs: readonly Tensor[], attributes?: Tensor['attributes']): Tensor {
  return { op, shape: inputs[0].shape, inputs, attributes };
}

export function partsOf(whole: Tensor): Tensor[] {
  return (whole.parts ?? []).map((shape, part) => ({ op: 'Part', shape, inputs: [whole], part }));
}

export function unary(
  op: string,
  x: Tensor,
  derivative: (gradient: Tensor, y: Tensor) => Tensor,
  attributes?: Tensor['attributes'],
): Tensor {
  const y: Tensor = { op, shape: x.shape, inputs: [x], attributes, backward: (gradient) => [derivative(gradient, y)] };
  return y;
}

/** A binary operation with NumPy's broadcasting, whose gradients are summed back over the broadcast axes. */
function elementwise(op: string, a: Tensor, b: Tensor, derivatives: (gradient: Tensor) => Tensor[]): Tensor {
  const rank = Math.max(a.shape.length, b.shape.length);
  const aligned = [a, b].map(({ shape }) => [...Array<number>(rank - shape.length).fill(1), ...shape]);
  const shape = aligned[0].map((length, axis) => (length === 1 ? aligned[1][axis] : length));
  const spread = aligned.map((lengths) => [...shape.keys()].filter((axis) => lengths[axis] !== shape[axis]));
  if (spread.some((axes, side) => axes.some((axis) => aligned[side][axis] !== 1))) throw mismatch(op, a.shape, b.shape);
  return {
    op,
    shape,
    inputs: [a, b],
    backward: (gradient) =>
      derivatives(gradient).map((each, side) => reshape(sum(each, spread[side]), [a, b][side].shape)),
  };
}

function mismatch(operation: string, a: Shape, b: Shape): Error {
  return new Error(`${operation}: shapes [${a.join(', ')}] and [${b.join(', ')}] do not fit together.`);
}
