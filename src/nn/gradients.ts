import { add, concat, matmul } from './ops.ts';
import { constant, inOrder, type Tensor } from './tensor.ts';

/**
 * Reverse-mode differentiation: the graph that computes the gradient of the sum of `output` by each of `variables`.
 * `seed` weighs the terms of that sum.
 */
export function gradients(
  output: Tensor,
  variables: readonly Tensor[],
  seed: Tensor = constant(1, output.shape),
): Tensor[] {
  const order = inOrder([output]);
  const [wanted, varies] = [new Set(variables), new Set(variables)];
  for (const tensor of order) {
    if (tensor.inputs.some((source) => varies.has(source))) varies.add(tensor);
  }

  // What each use of a tensor adds to its gradient. A split has one entry for each of its parts instead.
  const terms = new Map([[output, [seed]]]);
  const termsOf = (tensor: Tensor): Tensor[] => terms.get(tensor) ?? (terms.set(tensor, []).get(tensor) as Tensor[]);
  for (const tensor of order.reverse()) {
    if (!terms.has(tensor) || wanted.has(tensor)) continue;
    const gradient = gradientOf(tensor, termsOf(tensor));
    if (tensor.part !== undefined) {
      termsOf(tensor.inputs[0])[tensor.part] = gradient;
      continue;
    }
    if (!tensor.backward) throw new Error(`${tensor.op} has no derivative.`);
    const { sources = tensor.inputs } = tensor;
    for (const [i, term] of tensor.backward(gradient).entries()) {
      if (varies.has(sources[i])) termsOf(sources[i]).push(term);
    }
  }
  return variables.map((variable) => gradientOf(variable, termsOf(variable)));
}

function gradientOf({ shape, parts, attributes }: Tensor, terms: readonly Tensor[]): Tensor {
  if (parts)
    return concat(
      parts.map((part, i) => terms[i] ?? constant(0, part)),
      attributes?.axis as number,
    );
  if (terms.length === 0) return constant(0, shape);
  // A weight that is used at every step gets one large product, in place of a sum of small ones.
  if (terms.length > 1 && terms.every(isOuterProduct)) {
    const [left, right] = [0, 1].map((side) =>
      concat(
        terms.map(({ inputs }) => inputs[side]),
        shape.length - 1,
      ),
    );
    return matmul(left, right, true);
  }
  return terms.reduce((total, term) => add(total, term));
}

function isOuterProduct({ op, attributes }: Tensor): boolean {
  return op === 'FusedMatMul' && attributes?.transB === 1;
}
