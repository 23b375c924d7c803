// Recurrent layers, unrolled. Each returns its state at every step, and starts from zeros.
import { affine, dense } from './layers.ts';
import type { Scope } from './network.ts';
import { add, matmul, mul, sigmoid, split, sub, tanh } from './ops.ts';
import { constant, type Tensor } from './tensor.ts';

/** The inputs' part of every step's gates, from one product for the whole sequence. */
function inputsByStep(scope: Scope, x: Tensor, gates: number, units: number): Tensor[] {
  const projected = dense(scope, x, gates * units, 1 / Math.sqrt(units));
  return split(projected, 2, Array<number>(x.shape[2] / scope.batch).fill(scope.batch));
}

/** Hochreiter and Schmidhuber (1997). The gates' rows are input, forget, output and candidate. */
export function lstm(scope: Scope, x: Tensor, units: number): Tensor[] {
  // A single step has nothing to forget and no earlier state, so it needs no weights for either.
  const single = x.shape[2] === scope.batch;
  const gates = single ? 2 : 3;
  const steps = inputsByStep(scope, x, gates + 1, units);
  const recurrent = single ? undefined : scope.weight(4 * units, units, 1 / Math.sqrt(units));
  let cell: Tensor | undefined;
  let hidden: Tensor | undefined;
  return steps.map((step) => {
    const total = hidden && recurrent ? add(step, matmul(recurrent, hidden)) : step;
    const [gated, candidate] = split(total, 1, [gates * units, units]);
    const opened = split(sigmoid(gated), 1, Array<number>(gates).fill(units));
    const written = mul(opened[0], tanh(candidate));
    cell = cell ? add(mul(opened[1], cell), written) : written;
    hidden = mul(opened[gates - 1], tanh(cell));
    return hidden;
  });
}

/** Cho et al. (2014). The gates' rows are reset, update and candidate. The states are in time order either way. */
export function gru(scope: Scope, x: Tensor, units: number, direction: 'forward' | 'backward'): Tensor[] {
  const inOrder = (steps: Tensor[]): Tensor[] => (direction === 'forward' ? steps : steps.toReversed());
  const steps = inputsByStep(scope, x, 3, units);
  const recurrent = affine(scope, units, 3 * units, 1 / Math.sqrt(units));
  let hidden = constant(0, [scope.models, units, scope.batch]);
  const states = inOrder(steps).map((step) => {
    hidden = gruCell(step, recurrent(hidden), hidden);
    return hidden;
  });
  return inOrder(states);
}

/** The next state, from the input's and the state's parts of the gates. Units lie along the second axis. */
export function gruCell(fromInput: Tensor, fromState: Tensor, hidden: Tensor): Tensor {
  const units = hidden.shape[1];
  const [[gatesIn, candidateIn], [gatesBack, candidateBack]] = [fromInput, fromState].map((part) =>
    split(part, 1, [2 * units, units]),
  );
  const [reset, update] = split(sigmoid(add(gatesIn, gatesBack)), 1, [units, units]);
  const candidate = tanh(add(candidateIn, mul(reset, candidateBack)));
  return add(candidate, mul(update, sub(hidden, candidate)));
}
