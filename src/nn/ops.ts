// Each operation, with its derivative written in the same operations.
import { constant, integers, type Shape, sameShape, sizeOf, type Tensor } from './tensor.ts';

export function add(a: Tensor, b: Tensor): Tensor {
  return elementwise('Add', a, b, (gradient) => gradient);
}

export function sub(a: Tensor, b: Tensor): Tensor {
  return elementwise('Sub', a, b, (gradient, side) => (side === 0 ? gradient : scale(gradient, -1)));
}

export function mul(a: Tensor, b: Tensor): Tensor {
  return elementwise('Mul', a, b, (gradient, side) => mul(gradient, side === 0 ? b : a));
}

export function scale(x: Tensor, factor: number): Tensor {
  return mul(x, constant(factor));
}

export function relu(x: Tensor): Tensor {
  const y: Tensor = unary('Relu', x, (gradient) => mul(gradient, unary('Sign', y)));
  return y;
}

export function sigmoid(x: Tensor): Tensor {
  const y: Tensor = unary('Sigmoid', x, (gradient) => mul(gradient, sub(y, mul(y, y))));
  return y;
}

/** log(1 + e^x). */
export function softplus(x: Tensor): Tensor {
  return unary('Softplus', x, (gradient) => mul(gradient, sigmoid(x)));
}

/** The product of two matrices, either of which may be read transposed at no cost. */
export function matmul(a: Tensor, b: Tensor, transposeA = false, transposeB = false): Tensor {
  const [rows, inner] = transposeA ? a.shape.toReversed() : a.shape;
  const [otherInner, columns] = transposeB ? b.shape.toReversed() : b.shape;
  if (a.shape.length !== 2 || b.shape.length !== 2 || inner !== otherInner) throw mismatch('matmul', a.shape, b.shape);
  return {
    op: 'Gemm',
    shape: [rows, columns],
    inputs: [a, b],
    attributes: { transA: Number(transposeA), transB: Number(transposeB) },
    backward(gradient, side) {
      if (side === 0)
        return transposeA ? matmul(b, gradient, transposeB, true) : matmul(gradient, b, false, !transposeB);
      return transposeB ? matmul(gradient, a, true, transposeA) : matmul(a, gradient, !transposeA, false);
    },
  };
}

/** One length may be -1, for whatever is left. */
export function reshape(x: Tensor, lengths: Shape): Tensor {
  const shape = lengths.map((length) => (length === -1 ? sizeOf(x.shape) / -sizeOf(lengths) : length));
  if (sizeOf(shape) !== sizeOf(x.shape) || !shape.every(Number.isInteger)) throw mismatch('reshape', x.shape, lengths);
  if (sameShape(shape, x.shape)) return x;
  if (x.op === 'Reshape') return reshape(x.inputs[0], shape);
  return { op: 'Reshape', shape, inputs: [x, integers(shape)], backward: (gradient) => reshape(gradient, x.shape) };
}

export function slice(x: Tensor, axis: number, start: number, end: number): Tensor {
  if (start === 0 && end === x.shape[axis]) return x;
  return {
    op: 'Slice',
    shape: x.shape.with(axis, end - start),
    inputs: [x, integers([start]), integers([end]), integers([axis])],
    backward: (gradient) => pad(gradient, axis, start, x.shape[axis] - end),
  };
}

/** Zeros before and after, along one axis. */
export function pad(x: Tensor, axis: number, before: number, after: number): Tensor {
  const zeros = (length: number): Tensor[] => (length > 0 ? [constant(0, x.shape.with(axis, length))] : []);
  return concat([...zeros(before), x, ...zeros(after)], axis);
}

export function concat(parts: readonly Tensor[], axis: number): Tensor {
  if (parts.length === 1) return parts[0];
  const starts = [0];
  for (const part of parts) starts.push(starts[starts.length - 1] + part.shape[axis]);
  return {
    op: 'Concat',
    shape: parts[0].shape.with(axis, starts[parts.length]),
    inputs: parts,
    attributes: { axis },
    backward: (gradient, part) => slice(gradient, axis, starts[part], starts[part + 1]),
  };
}

/** Sums over the axes, each of which stays with length 1. */
export function sum(x: Tensor, axes: readonly number[]): Tensor {
  if (axes.length === 0) return x;
  return {
    op: 'ReduceSum',
    shape: x.shape.map((length, axis) => (axes.includes(axis) ? 1 : length)),
    inputs: [x, integers(axes)],
    backward: (gradient) => ({ op: 'Expand', shape: x.shape, inputs: [gradient, integers(x.shape)] }),
  };
}

function unary(op: string, x: Tensor, backward?: Tensor['backward']): Tensor {
  return { op, shape: x.shape, inputs: [x], backward };
}

/** A binary operation with NumPy's broadcasting, whose gradients are summed back over the broadcast axes. */
function elementwise(op: string, a: Tensor, b: Tensor, derivative: (gradient: Tensor, side: number) => Tensor): Tensor {
  const rank = Math.max(a.shape.length, b.shape.length);
  const aligned = [a, b].map(({ shape }) => [...Array<number>(rank - shape.length).fill(1), ...shape]);
  const shape = aligned[0].map((length, axis) => Math.max(length, aligned[1][axis]));
  const spread = aligned.map((lengths) => [...shape.keys()].filter((axis) => lengths[axis] !== shape[axis]));
  if (spread.some((axes, side) => axes.some((axis) => aligned[side][axis] !== 1))) throw mismatch(op, a.shape, b.shape);
  return {
    op,
    shape,
    inputs: [a, b],
    backward: (gradient, side) => reshape(sum(derivative(gradient, side), spread[side]), [a, b][side].shape),
  };
}

function mismatch(operation: string, a: Shape, b: Shape): Error {
  return new Error(`${operation}: shapes [${a.join(', ')}] and [${b.join(', ')}] do not fit together.`);
}
