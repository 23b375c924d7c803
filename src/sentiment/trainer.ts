import type { Controls } from '../core/controls.ts';
import type { Space } from '../core/space.ts';
import type { Params } from '../core/types.ts';
import type { Precision } from '../nn/transformer/builder.ts';
import type { Example, Scorer } from './scorer.ts';
import type { Taught } from './teaching.ts';

/** All that a trainer may learn from. Test examples never reach it. */
export interface TrainingJob {
  readonly train: readonly Example[];
  /** For choosing settings and when to stop. It shares no text with `train`. */
  readonly validation: readonly Example[];
  /** A teacher's answers, for a trainer that fine-tunes. Some are about the texts of `validation`. */
  readonly taught?: readonly Taught[];
  /** Every combination of settings to try, the last setting varying fastest. */
  readonly grid: readonly Params[];
  readonly seed: number;
  /** The pretrained model to start from, for a trainer that has one: a folder, or a name on the Hub. */
  readonly encoder?: string;
  /** Where the model's files go. The same job gets the same folder again, with what an interrupted run left there. */
  readonly folder: string;
}

export interface Trial {
  readonly params: Params;
  /** On the validation examples. Lower is better. */
  readonly loss: number;
}

export interface Training {
  readonly winner: Params;
  readonly trials: readonly Trial[];
}

export interface Trainer {
  /** Its settings, and the values tried by default. */
  readonly space: Space;
  /** Whether it fine-tunes an encoder. Such a trainer has public sets to learn from, when it is given no files. */
  readonly pretrained?: boolean;
  train(job: TrainingJob, controls: Controls): Promise<Training>;
  /** Opens the files that `train` wrote. Without an id of its own, the model has its manifest's. */
  load(folder: string, precision?: Precision): Promise<Pick<Scorer, 'readsAspect' | 'score'> & { id?: string }>;
}
