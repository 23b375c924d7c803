import { LRUCache } from 'lru-cache';
import { groupBy, pick, range } from '../core/arrays.ts';
import { type Checkpoint, InputError, Interrupted, messageOf } from '../core/errors.ts';
import { Memo } from '../core/memo.ts';
import type { Labels, Predictions } from '../core/types.ts';
import type { Panel } from '../data/panel.ts';
import { TARGETS } from '../features/labels.ts';
import { type Outcomes, type Rows, rowsAt } from '../features/rows.ts';
import { absoluteVariances, relativeOutcomes } from '../features/variance.ts';
import type { Model } from '../models/model.ts';
import { LOSSES } from '../stats/loss.ts';
import { Random } from '../stats/random.ts';
import type { Fold } from './folds.ts';
import { HONEST_PARTS, type Parts } from './parts.ts';
import { type Trial, trialId } from './trial.ts';

export interface Failure {
  readonly error: string;
}

export interface Predicted extends Predictions {
  /** The first few features that the model was given in the last fold: the best, where a step has ranked them. */
  readonly features: readonly string[];
}

export type Evaluation = Predicted | Failure;

export const isFailure = <Other extends object>(result: Other | Failure): result is Failure => 'error' in result;

/** An error that only one trial is to blame for. Any other is thrown again. */
export function failureOf(error: unknown): Failure {
  if (error instanceof Interrupted || error instanceof InputError) throw error;
  return { error: messageOf(error) };
}

/** Trials with equal keys fit the same model to the same rows. */
export const rowsKey = ({ target, features, prepare, model }: Trial): string =>
  JSON.stringify([target, features, prepare, model.name]);

/** One fold's rows, after some of a trial's preparation steps. */
interface PreparedFold {
  readonly training: Rows;
  readonly outcomes: Outcomes;
  readonly scoring: Rows;
}

/** A group of trials, fitted on one fold. */
export interface Fit extends PreparedFold {
  readonly model: Model;
  readonly states: readonly unknown[];
}

export const LEADING_FEATURES = 5;
const PREPARED_BYTES = 300e6;

function inMultiples(model: Model, horizon: number): Model {
  return {
    ...model,
    fit: (rows, outcomes, ...rest) => model.fit(rows, relativeOutcomes(rows, outcomes), ...rest),
    predict: async (state, rows) => absoluteVariances(rows, await model.predict(state, rows), horizon),
  };
}

/** Walks trials forward over one panel. Features, labels and prepared rows are made once, for all who share them. */
export class Evaluator {
  readonly #panel: Panel;
  readonly #parts: Parts;
  readonly #features = new Memo<Panel, Rows>();
  readonly #labels = new Memo<Panel, Labels>();
  readonly #folds = new Memo<Rows, PreparedFold>();
  // Models keep their own forms of the rows, such as bins, for as long as the rows live; the size allows for those.
  readonly #prepared = new LRUCache<string, PreparedFold>({
    maxSize: PREPARED_BYTES,
    sizeCalculation: ({ scoring }) => 10_000 + 4 * scoring.values.byteLength,
  });

  constructor(panel: Panel, parts: Parts = HONEST_PARTS) {
    this.#panel = panel;
    this.#parts = parts;
  }

  /** Each trial's predictions over the folds, which follow one another. A trial that throws or diverges is a failure. */
  async evaluate(
    trials: readonly Trial[],
    folds: readonly Fold[],
    seed: number,
    checkpoint: Checkpoint = () => {},
  ): Promise<Evaluation[]> {
    const results = new Map<Trial, Evaluation>();
    const attempt = async (group: readonly Trial[]): Promise<void> => {
      try {
        const forecasts = await this.#walk(group, folds, seed, checkpoint);
        for (const [i, trial] of group.entries()) results.set(trial, forecasts[i]);
      } catch (error) {
        const failure = failureOf(error);
        if (group.length === 1) results.set(group[0], failure);
        // One bad trial must not fail those that were fitted with it.
        else for (const trial of group) await attempt([trial]);
      }
    };
    for (const group of groupBy(trials, rowsKey)) await attempt(group);
    return trials.map((trial) => results.get(trial) as Evaluation);
  }

  /** Does a trial's preparation steps on one fold, ahead of its fit. */
  prepare(trial: Trial, fold: Fold, checkpoint: Checkpoint): void {
    this.#prepare(trial, trial.prepare.length, fold, checkpoint);
  }

  /** For trials with one `rowsKey`. */
  async fit(group: readonly Trial[], fold: Fold, seed: number, checkpoint: Checkpoint): Promise<Fit> {
    checkpoint();
    const [{ target }] = group;
    const own = this.#parts.models[group[0].model.name];
    const model = TARGETS[target.name].kind === 'variance' && !own.absolute ? inMultiples(own, target.horizon) : own;
    const prepared = this.#prepare(group[0], group[0].prepare.length, fold, checkpoint);
    const attempts = group.map((trial) => ({
      params: trial.model.params,
      // Trials that differ only in how they trade make the same forecasts.
      random: new Random(seed, trialId({ ...trial, sizing: undefined }), this.#panel.times[fold.start]),
    }));
    return { ...prepared, model, states: await model.fit(prepared.training, prepared.outcomes, attempts, checkpoint) };
  }

  async #walk(
    group: readonly Trial[],
    folds: readonly Fold[],
    seed: number,
    checkpoint: Checkpoint,
  ): Promise<Evaluation[]> {
    const times = this.#panel.times.slice(folds[0].start, folds[folds.length - 1].end);
    const values = group.map(() => new Float64Array(times.length));
    let last: Fit | undefined;
    for (const fold of folds) {
      last = await this.fit(group, fold, seed, checkpoint);
      for (const [i, state] of last.states.entries())
        values[i].set(await last.model.predict(state, last.scoring), fold.start - folds[0].start);
    }
    const { model, states, training, outcomes } = last as Fit;
    const { kind, horizon } = outcomes;
    const [least, most, meaning] = LOSSES[kind].range;
    return values.map((predicted, i) => {
      const features = model.leading?.(states[i]) ?? training.names.slice(0, LEADING_FEATURES);
      const wrong = predicted.find((value) => !(value >= least && value <= most));
      if (wrong === undefined) return { coin: this.#panel.coin, kind, horizon, times, values: predicted, features };
      return { error: `${group[0].model.name} diverged, or is wrong: it predicted ${wrong}, not ${meaning}.` };
    });
  }

  /** The fold's rows after the trial's first `steps` steps, each fitted on the training rows alone. */
  #prepare(trial: Trial, steps: number, fold: Fold, checkpoint: Checkpoint): PreparedFold {
    if (steps === 0) return this.#split(trial, fold);
    const key = JSON.stringify([trial.target, trial.features, trial.prepare.slice(0, steps), fold]);
    const known = this.#prepared.get(key);
    if (known) return known;
    const { training, outcomes, scoring } = this.#prepare(trial, steps - 1, fold, checkpoint);
    const { name, params } = trial.prepare[steps - 1];
    const step = this.#parts.preparations[name];
    const history = step.apply(step.fit(training, relativeOutcomes(training, outcomes), params, checkpoint), scoring);
    const prepared = { training: rowsAt(history, training.at), outcomes, scoring: history };
    this.#prepared.set(key, prepared);
    return prepared;
  }

  #split({ features, target }: Trial, fold: Fold): PreparedFold {
    const [panel, parts] = [this.#panel, this.#parts];
    const all = this.#features.get(panel, features, () =>
      parts.featureRows(
        panel,
        features.map((name) => parts.featureSets[name]),
      ),
    );
    const labels = this.#labels.get(panel, target, () => parts.labelsOf(panel, target));
    return this.#folds.get(all, [target, fold], () => {
      const at = parts.trainingRows(panel, labels, fold);
      if (at.length === 0) throw new Error('A fold has no training row with a known outcome.');
      const outcomes = {
        kind: labels.kind,
        risk: labels.risk,
        horizon: labels.horizon,
        values: pick(labels.values, at),
      };
      return { training: rowsAt(all, at), outcomes, scoring: rowsAt(all, range(fold.start, fold.end)) };
    });
  }
}
