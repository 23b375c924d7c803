// Layers that mix the tokens of a sequence. Each takes and gives a row for each token, unless it pools them.
import { add, matmul, reshape, scale, softmax, swapAxes } from '../ops.ts';
import { gruCell } from '../recurrent.ts';
import type { Tensor } from '../tensor.ts';
import { FOCI, QUESTIONS, SEQUENCES, STEPS, TOKENS } from './batch.ts';
import type { Builder } from './builder.ts';
import { linear, type Rearrangement, rearrange, recurrence } from './ops.ts';

/** Added to a score, it leaves a share of exactly 0. */
const HIDDEN = -1e9;

function padded(builder: Builder): Rearrangement {
  return builder.arrangement([SEQUENCES, STEPS], TOKENS, (batch) =>
    batch.perToken((_, step, row) => row * batch.steps + step),
  );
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
  const grid = padded(builder);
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
  const byStep = builder.arrangement([STEPS, SEQUENCES], TOKENS, (batch) =>
    batch.perToken(
      ({ ids }, step, row) => (direction === 'forward' ? step : ids.length - 1 - step) * batch.sequences.length + row,
    ),
  );
  const states = recurrence(
    (state, fromInput, [weights, bias]) => gruCell(fromInput, linear(state, weights, bias), state),
    builder.feed([SEQUENCES, units], ({ sequences }) => new Float32Array(sequences.length * units)),
    rearrange(builder.linear(`${name}.input`, x, 3 * units), byStep),
    [builder.weight(`${name}.state.weight`, [3 * units, units]), builder.weight(`${name}.state.bias`, [3 * units])],
  );
  return rearrange(states, undo(byStep));
}

/** For each question, its sequence's first token. */
export function firstTokens(builder: Builder, x: Tensor): Tensor {
  const firsts = builder.arrangement([SEQUENCES], TOKENS, (batch) =>
    batch.perToken((_, step, row) => (step === 0 ? row : -1)),
  );
  const owners = builder.feed([QUESTIONS, SEQUENCES], ({ questions, sequences }) => {
    const ones = new Float32Array(questions.length * sequences.length);
    for (const [i, { row }] of questions.entries()) ones[i * sequences.length + row] = 1;
    return ones;
  });
  return matmul(owners, rearrange(x, firsts));
}

/** For each question, the mean over its focus. */
export function meanOverFocus(builder: Builder, x: Tensor): Tensor {
  const shares = builder.feed([SEQUENCES, FOCI, STEPS], ({ sequences, questions, foci, steps }) => {
    const values = new Float32Array(sequences.length * foci * steps);
    for (const { row, slot, focus } of questions)
      values.subarray((row * foci + slot) * steps).fill(1 / (focus[1] - focus[0]), ...focus);
    return values;
  });
  const slots = builder.arrangement([SEQUENCES, FOCI], QUESTIONS, ({ questions, foci }) =>
    Float32Array.from(questions, ({ row, slot }) => row * foci + slot),
  );
  return rearrange(matmul(shares, rearrange(x, padded(builder))), undo(slots));
}
