// Each layer computes and starts as its namesake in PyTorch does. See network.ts for the layout of tensors.
import type { Scope } from './network.ts';
import { concat, matmul, mul, pad, reshape, scale, slice, softmax, sum, tanh } from './ops.ts';
import { constant, type Tensor } from './tensor.ts';

/** W x + b, for repeated use. The bias is the last column of the weights, against a row of ones. */
export function affine(scope: Scope, width: number, units: number, bound: number): (x: Tensor) => Tensor {
  const weights = scope.weight(units, width + 1, bound);
  return (x) => matmul(weights, concat([x, constant(1, x.shape.with(1, 1))], 1));
}

export function dense(scope: Scope, x: Tensor, units: number, bound: number = 1 / Math.sqrt(x.shape[1])): Tensor {
  return affine(scope, x.shape[1], units, bound)(x);
}

/** Convolution over time with "same" padding: a dense layer on shifted copies of the sequence. */
export function conv1d(scope: Scope, x: Tensor, filters: number, kernel: number): Tensor {
  const before = Math.floor((kernel - 1) / 2);
  const padded = pad(x, 2, before * scope.batch, (kernel - 1 - before) * scope.batch);
  const shifted = (steps: number): Tensor => slice(padded, 2, steps * scope.batch, steps * scope.batch + x.shape[2]);
  return dense(
    scope,
    concat(
      Array.from({ length: kernel }, (_, steps) => shifted(steps)),
      1,
    ),
    filters,
  );
}

function sumOverTime({ models, batch }: Scope, x: Tensor): Tensor {
  return reshape(sum(reshape(x, [models * x.shape[1], -1, batch]), [1]), [models, -1, batch]);
}

export function meanOverTime(scope: Scope, x: Tensor): Tensor {
  return scale(sumOverTime(scope, x), scope.batch / x.shape[2]);
}

/** Additive attention (Bahdanau et al., 2015): the mean over time, weighted by a learned relevance of each step. */
export function attention(scope: Scope, x: Tensor, units: number): Tensor {
  const hidden = tanh(dense(scope, x, units));
  const relevance = matmul(scope.weight(1, units, 1 / Math.sqrt(units)), hidden);
  const shares = softmax(reshape(relevance, [scope.models, -1, scope.batch]), 1);
  return sumOverTime(scope, mul(x, reshape(shares, relevance.shape)));
}
