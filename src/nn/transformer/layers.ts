// Layers that mix the tokens of a sequence. Each takes and gives a row for each token, unless it pools them.
import { add, matmul, reshape, scale, softmax, swapAxes } from '../ops.ts';
import { gruCell } from '../recurrent.ts';
import type { Tensor } from '../tensor.ts';
import { SEQUENCES, STEPS } from './batch.ts';
import type { Builder } from './builder.ts';
import { linear, type Rearrangement, rearrange, recurrence } from './ops.ts';

/** Added to a score, it leaves a share of exactly 0. */
const HIDDEN = -1e9;

function bySequence(builder: Builder): Rearrangement {
  return builder.arrangement([SEQUENCES, STEPS], ({ steps }, _, step, row) => row * steps + step);
}

function undo([to, from]: Rearrangement): Rearrangement {
  return [from, to];
}

/** Scaled dot-product attention (Vaswani et al., 2017) within each sequence, for repeated use. */
export function selfAttention(
  builder: Builder,
  heads: number,
  dropout: number,
): (projections: readonly Tensor[]) => Tensor {
  const grid = bySequence(builder);
  const padding = builder.feed([SEQUENCES, 1, 1, STEPS], (batch) =>
    batch.perStep(({ ids }, step) => (step < ids.length ? 0 : HIDDEN)),
  );
  return (projections) => {
    const width = projections[0].shape[1];
    const [queries, keys, values] = projections.map((x) =>
      swapAxes(reshape(rearrange(x, grid), [SEQUENCES, STEPS, heads, width / heads]), 1),
    );
    const scores = add(scale(matmul(queries, keys, true), Math.sqrt(heads / width)), padding);
    const mixed = matmul(builder.dropout(softmax(scores, 3), dropout), values);
    return rearrange(reshape(swapAxes(mixed, 1), [SEQUENCES, STEPS, width]), undo(grid));
  };
}

/** A GRU's state at each token. Either way, a sequence is read first and its padding after. */
export function gru(
  builder: Builder,
  name: string,
  x: Tensor,
  units: number,
  direction: 'forward' | 'backward',
): Tensor {
  const byStep = builder.arrangement(
    [STEPS, SEQUENCES],
    ({ sequences }, { ids }, step, row) =>
      (direction === 'forward' ? step : ids.length - 1 - step) * sequences.length + row,
  );
  const states = recurrence(
    (state, fromInput, [weights, bias]) => gruCell(fromInput, linear(state, weights, bias), state),
    builder.feed([SEQUENCES, units], ({ sequences }) => new Float32Array(sequences.length * units)),
    rearrange(builder.linear(`${name}.input`, x, 3 * units), byStep),
    [builder.weight(`${name}.state.weight`, [3 * units, units]), builder.weight(`${name}.state.bias`, [3 * units])],
  );
  return rearrange(states, undo(byStep));
}

/** Each sequence's first token. */
export function firstTokens(builder: Builder, x: Tensor): Tensor {
  return rearrange(
    x,
    builder.arrangement([SEQUENCES], (_batch, _sequence, step, row) => (step === 0 ? row : -1)),
  );
}

/** The mean over each sequence's focus. */
export function meanOverFocus(builder: Builder, x: Tensor): Tensor {
  const shares = builder.feed([SEQUENCES, 1, STEPS], (batch) =>
    batch.perStep(({ focus: [start, end] }, step) => (step >= start && step < end ? 1 / (end - start) : 0)),
  );
  return reshape(matmul(shares, rearrange(x, bySequence(builder))), [SEQUENCES, x.shape[1]]);
}
