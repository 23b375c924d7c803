// A batch holds its sequences' tokens end to end, so that the large products spend nothing on padding. Only attention
// and recurrence see a padded grid.
import type { Lengths } from '../tensor.ts';

/** The lengths that vary: all tokens, the sequences, and the tokens of the longest. */
export const [TOKENS, SEQUENCES, STEPS] = [-2, -3, -4];

export interface Sequence {
  readonly ids: readonly number[];
  /** Where the second text of a pair starts. The length, if there is none. */
  readonly second: number;
  /** The tokens that the question is about: the first, and the one after the last. */
  readonly focus: readonly [number, number];
}

export class Batch {
  readonly sequences: readonly Sequence[];
  readonly steps: number;
  readonly tokens: number;
  readonly lengths: Lengths;

  constructor(sequences: readonly Sequence[]) {
    this.sequences = sequences;
    this.steps = Math.max(...sequences.map(({ ids }) => ids.length));
    this.tokens = sequences.reduce((total, { ids }) => total + ids.length, 0);
    this.lengths = { [TOKENS]: this.tokens, [SEQUENCES]: sequences.length, [STEPS]: this.steps };
  }

  /** A value for each token, in order. `row` counts the sequences. */
  perToken(value: (sequence: Sequence, step: number, row: number) => number): Float32Array {
    const values = new Float32Array(this.tokens);
    let token = 0;
    for (const [row, sequence] of this.sequences.entries()) {
      for (let step = 0; step < sequence.ids.length; step++) values[token++] = value(sequence, step, row);
    }
    return values;
  }

  /** A value for each step of each sequence, padding included. */
  perStep(value: (sequence: Sequence, step: number) => number): Float32Array {
    const { sequences, steps } = this;
    const values = new Float32Array(sequences.length * steps);
    for (let i = 0; i < values.length; i++) values[i] = value(sequences[Math.floor(i / steps)], i % steps);
    return values;
  }
}
