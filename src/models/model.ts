import type { Checkpoint } from '../core/errors.ts';
import type { Space } from '../core/space.ts';
import type { Params } from '../core/types.ts';
import type { Outcomes, Rows } from '../features/rows.ts';
import type { Random } from '../stats/random.ts';

/** One trial's settings, with its own stream of random numbers. */
export interface Attempt<P extends Params = Params> {
  readonly params: P;
  readonly random: Random;
}

/** A forecaster. Whatever learns, learns inside `fit`; `predict` gets no outcomes. State is plain data. */
export interface Model<P extends Params = Params, State = unknown> {
  readonly space: Space<P>;
  /** Attempts with equal keys share work, and are fitted together, up to this many at once. */
  readonly pack?: { key(params: P): string; size(params: P): number };
  /** It takes and gives a variance as it is. Other models see it as a multiple of the trailing variance. */
  readonly absolute?: boolean;
  /** Why these settings are more than a machine can be asked for, if they are. */
  excess?(params: P): string | undefined;
  /** One state per attempt. They come as a list so that they can share work. */
  fit(rows: Rows, outcomes: Outcomes, attempts: readonly Attempt<P>[], checkpoint: Checkpoint): Promise<State[]>;
  /** One prediction for each of `rows.at`, from that bar and earlier ones. */
  predict(state: State, rows: Rows): Promise<Float64Array>;
  /** What it went by, the strongest first, for a model that finds features of its own. */
  leading?(state: State): string[];
}
