// A batch holds its sequences' tokens end to end, so that the large products spend nothing on padding. Only attention
// and recurrence see a padded grid.
import { groupBy } from '../../core/arrays.ts';
import type { Lengths } from '../tensor.ts';

/** The lengths that vary: all tokens, the sequences, the tokens of the longest, all questions, and the most of one. */
export const [TOKENS, SEQUENCES, STEPS, QUESTIONS, FOCI] = [-2, -3, -4, -5, -6];

export interface Sequence {
  readonly ids: readonly number[];
  /** Where the second text of a pair starts. The length, if there is none. */
  readonly second: number;
}

export interface Question extends Sequence {
  /** The tokens that it is about: the first, and the one after the last. */
  readonly focus: readonly [number, number];
}

/** A question's sequence, and its place among those about that sequence. */
interface Placed extends Pick<Question, 'focus'> {
  readonly row: number;
  readonly slot: number;
}

/** The indices of the questions, grouped by their sequence. */
export function bySequence(questions: readonly Question[]): number[][] {
  return groupBy(questions.keys(), (i) => `${questions[i].second} ${questions[i].ids}`);
}

/** Each sequence is read once, however many questions are about it. */
export class Batch {
  readonly sequences: readonly Sequence[];
  /** The different questions. */
  readonly questions: Placed[] = [];
  /** For each question that was asked, its index among those. */
  readonly places: number[] = [];
  readonly steps: number;
  readonly tokens: number;
  /** At least two, since the runtime rounds a product with a single row differently. */
  readonly foci: number = 2;
  readonly lengths: Lengths;

  constructor(asked: readonly Question[]) {
    const groups = bySequence(asked);
    for (const [row, group] of groups.entries()) {
      for (const [slot, equal] of groupBy(group, (i) => String(asked[i].focus)).entries()) {
        for (const i of equal) this.places[i] = this.questions.length;
        this.questions.push({ row, slot, focus: asked[equal[0]].focus });
        this.foci = Math.max(this.foci, slot + 1);
      }
    }
    this.sequences = groups.map(([first]) => asked[first]);
    this.steps = Math.max(...this.sequences.map(({ ids }) => ids.length));
    this.tokens = this.sequences.reduce((total, { ids }) => total + ids.length, 0);
    this.lengths = {
      [TOKENS]: this.tokens,
      [SEQUENCES]: groups.length,
      [STEPS]: this.steps,
      [QUESTIONS]: this.questions.length,
      [FOCI]: this.foci,
    };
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
