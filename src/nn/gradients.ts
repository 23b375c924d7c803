import { add } from './ops.ts';
import { constant, inOrder, type Tensor } from './tensor.ts';

/** Reverse-mode differentiation: the graph that computes the gradient of the sum of `output` by each of `variables`. */
export function gradients(output: Tensor, variables: readonly Tensor[]): Tensor[] {
  const order = inOrder([output]);
  const varies = new Set(variables);
  for (const tensor of order) {
    if (tensor.inputs.some((source) => varies.has(source))) varies.add(tensor);
  }

  const found = new Map([[output, constant(1, output.shape)]]);
  for (const tensor of order.reverse()) {
    const gradient = found.get(tensor);
    if (!gradient || variables.includes(tensor)) continue;
    tensor.inputs.forEach((source, position) => {
      if (!varies.has(source)) return;
      if (!tensor.backward) throw new Error(`${tensor.op} has no derivative.`);
      const part = tensor.backward(gradient, position);
      const earlier = found.get(source);
      found.set(source, earlier ? add(earlier, part) : part);
    });
  }
  return variables.map((variable) => found.get(variable) ?? constant(0, variable.shape));
}
