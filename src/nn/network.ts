// Several networks of one shape can share a graph, so every tensor leads with an axis of models. Activations are
// [model, feature, column]. A column is one example at one step, and a sequence holds its batches step after step:
// that makes each layer one matrix product, and each gate a contiguous block.
import { mul, reshape } from './ops.ts';
import { inOrder, input, sizeOf, type Tensor } from './tensor.ts';

/** Hands a network its weights and dropout masks while it is being described. */
export interface Scope {
  readonly models: number;
  readonly batch: number;
  /** A matrix for each model, which starts uniform between `-bound` and `bound`. */
  weight(rows: number, columns: number, bound: number): Tensor;
  dropout(x: Tensor): Tensor;
}

export interface Network {
  /** Networks with equal keys have equal graphs, and share a loaded one. */
  readonly key: string;
  readonly steps: number;
  readonly features: number;
  /** From a sequence to one score for each example. */
  forward(scope: Scope, sequence: Tensor): Tensor;
}

export interface WeightSpec {
  readonly rows: number;
  readonly columns: number;
  readonly bound: number;
}

/** What a network asks of its scope, in order. Its weights lie in that order in one flat vector. */
export interface Needs {
  readonly weights: readonly WeightSpec[];
  /** The rows and steps of each tensor that gets dropout. */
  readonly masks: readonly (readonly [number, number])[];
  /** The length of the flat vector. */
  readonly size: number;
  /** How many tensors one example passes through, and the values in them all. */
  readonly operations: number;
  readonly values: number;
}

const known = new WeakMap<Network, Needs>();

export function needsOf(network: Network): Needs {
  const cached = known.get(network);
  if (cached) return cached;
  const needs = { weights: [] as WeightSpec[], masks: [] as [number, number][], size: 0, operations: 0, values: 0 };
  const scope: Scope = {
    models: 1,
    batch: 1,
    weight(rows, columns, bound) {
      needs.weights.push({ rows, columns, bound });
      needs.size += rows * columns;
      return input([1, rows, columns]);
    },
    dropout(x) {
      needs.masks.push([x.shape[1], x.shape[2]]);
      return x;
    },
  };
  const tensors = inOrder([network.forward(scope, input([1, network.features, network.steps]))]);
  const made = tensors.filter(({ inputs, parts }) => inputs.length > 0 && !parts);
  needs.operations = made.length;
  needs.values = made.reduce((total, { shape }) => total + sizeOf(shape), 0);
  known.set(network, needs);
  return needs;
}

/**
 * The scores, as [model, example]. Masks are fed, because the runtime's own dropout keeps its random state in the
 * shared session. With none, there is no dropout.
 */
export function scoresOf(
  network: Network,
  weights: readonly Tensor[],
  sequence: Tensor,
  masks: readonly Tensor[],
): Tensor {
  const [models, batch] = [sequence.shape[0], sequence.shape[2] / network.steps];
  const next = { weight: 0, mask: 0 };
  const scope: Scope = {
    models,
    batch,
    weight: () => weights[next.weight++],
    dropout: (x) => (masks.length > 0 ? mul(x, masks[next.mask++]) : x),
  };
  return reshape(network.forward(scope, sequence), [models, batch]);
}
