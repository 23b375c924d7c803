import { add, concat, matmul, mul, pad, reshape, scale, slice, sum } from './ops.ts';
import { input, type Shape, sizeOf, type Tensor } from './tensor.ts';

/** Hands a network its weights and dropout masks while it is being described. */
export interface Scope {
  /** A weight that starts uniform between `-bound` and `bound`. */
  weight(shape: Shape, bound: number): Tensor;
  dropout(x: Tensor): Tensor;
}

export interface Network {
  /** Networks with equal keys have equal graphs, and share a loaded one. */
  readonly key: string;
  /** The shape of one example. */
  readonly example: Shape;
  /** One score per example of a batch. */
  forward(scope: Scope, batch: Tensor): Tensor;
}

export interface WeightSpec {
  readonly shape: Shape;
  readonly bound: number;
}

/** A network's weights, in the order that they take in its one flat vector. */
export function weightSpecs(network: Network): WeightSpec[] {
  const specs: WeightSpec[] = [];
  const weight = (shape: Shape, bound: number): Tensor => {
    specs.push({ shape, bound });
    return input(shape);
  };
  network.forward({ weight, dropout: (x) => x }, input([1, ...network.example]));
  return specs;
}

/** A network's graph for one batch size, with the tensors that a run feeds or differentiates by. */
export interface Trace {
  readonly flatWeights: Tensor;
  readonly batch: Tensor;
  readonly masks: readonly Tensor[];
  readonly weights: readonly Tensor[];
  readonly scores: Tensor;
}

export function trace(network: Network, batchSize: number, mode: 'train' | 'predict'): Trace {
  const flatWeights = input([weightSpecs(network).reduce((total, { shape }) => total + sizeOf(shape), 0)]);
  const batch = input([batchSize, ...network.example]);
  const weights: Tensor[] = [];
  const masks: Tensor[] = [];
  let used = 0;
  const scope: Scope = {
    weight(shape) {
      const start = used;
      used += sizeOf(shape);
      weights.push(reshape(slice(flatWeights, 0, start, used), shape));
      return weights[weights.length - 1];
    },
    dropout(x) {
      if (mode === 'predict') return x;
      // Masks are fed, because the runtime's own dropout keeps its random state in the shared session.
      masks.push(input(x.shape));
      return mul(x, masks[masks.length - 1]);
    },
  };
  return { flatWeights, batch, masks, weights, scores: reshape(network.forward(scope, batch), [batchSize]) };
}

/** x W + b over the last axis, initialised as PyTorch's `Linear` is. */
export function dense(scope: Scope, x: Tensor, units: number): Tensor {
  const width = x.shape[x.shape.length - 1];
  const bound = 1 / Math.sqrt(width);
  const product = matmul(reshape(x, [-1, width]), scope.weight([width, units], bound));
  return reshape(add(product, scope.weight([units], bound)), x.shape.with(-1, units));
}

/** Convolution over [batch, step, channel] with "same" padding: a dense layer on shifted copies of the steps. */
export function conv1d(scope: Scope, x: Tensor, filters: number, kernel: number): Tensor {
  const before = Math.floor((kernel - 1) / 2);
  const padded = pad(x, 1, before, kernel - 1 - before);
  const shifted = Array.from({ length: kernel }, (_, shift) => slice(padded, 1, shift, shift + x.shape[1]));
  return dense(scope, concat(shifted, 2), filters);
}

/** [batch, step, channel] to [batch, channel]. */
export function meanOverTime(x: Tensor): Tensor {
  const [batch, steps, channels] = x.shape;
  return scale(reshape(sum(x, [1]), [batch, channels]), 1 / steps);
}
