import type { Checkpoint } from '../core/errors.ts';
import type { Space } from '../core/space.ts';
import type { Params } from '../core/types.ts';
import type { Outcomes, Rows } from './rows.ts';

/** A step between the features and the model. It learns from training rows only, and its state is plain data. */
export interface Preparation<P extends Params = Params, State = unknown> {
  readonly space: Space<P>;
  /** Whether these settings leave the rows as they are, so that the step can be left out. */
  isIdle?(params: P): boolean;
  /** Whether threads tell each other what it learns with these settings, so that they can split the folds. */
  isShared?(params: P): boolean;
  fit(rows: Rows, outcomes: Outcomes, params: P, checkpoint: Checkpoint): State;
  apply(state: State, rows: Rows): Rows;
}
