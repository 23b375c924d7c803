import { groupBy, pick, range } from '../core/arrays.ts';
import { type Checkpoint, Interrupted, messageOf } from '../core/errors.ts';
import { Memo } from '../core/memo.ts';
import type { Labels, Predictions } from '../core/types.ts';
import type { Panel } from '../data/panel.ts';
import { labelsOf } from '../features/labels.ts';
import { featureRows } from '../features/matrix.ts';
import { type Outcomes, type Rows, rowsAt } from '../features/rows.ts';
import { MODELS } from '../models/models.ts';
import { Random } from '../stats/random.ts';
import { type Fold, trainingRows } from './folds.ts';
import { PREPARATIONS, type Trial, trialId } from './trial.ts';

export interface Failure {
  readonly error: string;
}

export interface Forecast extends Predictions {
  /** The first few features that the model was given in the last fold: the best, where a step has ranked them. */
  readonly features: readonly string[];
}

export type Evaluation = Forecast | Failure;

const LEADING_FEATURES = 5;

export const isFailure = <Other extends object>(result: Other | Failure): result is Failure => 'error' in result;

/** The steps of the pipeline, which a caller may wrap or swap from the outside. */
export const HONEST_PARTS = { featureRows, labelsOf, trainingRows, preparations: PREPARATIONS, models: MODELS };
export type Parts = typeof HONEST_PARTS;

/** Walks trials forward over one panel. Features, labels and training rows are made once, for all who share them. */
export class Evaluator {
  readonly #panel: Panel;
  readonly #seed: number;
  readonly #parts: Parts;
  readonly #features = new Memo<Panel, Rows>();
  readonly #labels = new Memo<Panel, Labels>();
  readonly #training = new Memo<Rows, { rows: Rows; outcomes: Outcomes }>();

  constructor(panel: Panel, seed: number, parts: Parts = HONEST_PARTS) {
    this.#panel = panel;
    this.#seed = seed;
    this.#parts = parts;
  }

  /** Each trial's predictions over the folds, which follow one another. A trial that throws or diverges is a failure. */
  async evaluate(
    trials: readonly Trial[],
    folds: readonly Fold[],
    checkpoint: Checkpoint = () => {},
  ): Promise<Evaluation[]> {
    const results = new Map<Trial, Evaluation>();
    const alike = ({ target, features, prepare, model }: Trial): string =>
      JSON.stringify([target, features, prepare, model.name]);
    for (const group of groupBy(trials, alike)) {
      const evaluations = await this.#walkOrFail(group, folds, checkpoint);
      for (const [i, trial] of group.entries()) results.set(trial, evaluations[i]);
    }
    return trials.map((trial) => results.get(trial) as Evaluation);
  }

  async #walkOrFail(group: readonly Trial[], folds: readonly Fold[], checkpoint: Checkpoint): Promise<Evaluation[]> {
    try {
      return await this.#walk(group, folds, checkpoint);
    } catch (error) {
      if (error instanceof Interrupted) throw error;
      if (group.length === 1) return [{ error: messageOf(error) }];
      // One bad trial must not fail those that were fitted with it.
      const results: Evaluation[] = [];
      for (const trial of group) results.push(...(await this.#walkOrFail([trial], folds, checkpoint)));
      return results;
    }
  }

  async #walk(group: readonly Trial[], folds: readonly Fold[], checkpoint: Checkpoint): Promise<Forecast[]> {
    const [{ target, features, prepare, model }] = group;
    const panel = this.#panel;
    const parts = this.#parts;
    const all = this.#features.get(panel, features, () => parts.featureRows(panel, features));
    const labels = this.#labels.get(panel, target, () => parts.labelsOf(panel, target));
    const { kind, horizon } = labels;
    const times = panel.times.slice(folds[0].start, folds[folds.length - 1].end);
    const results = group.map(() => ({
      coin: panel.coin,
      kind,
      horizon,
      times,
      values: new Float64Array(times.length),
    }));

    let given: readonly string[] = [];
    for (const fold of folds) {
      checkpoint();
      let { rows: training, outcomes } = this.#training.get(all, [target, fold], () => {
        const at = parts.trainingRows(panel, labels, fold);
        return { rows: rowsAt(all, at), outcomes: { kind, horizon, values: pick(labels.values, at) } };
      });
      if (training.at.length === 0) throw new Error('A fold has no training row with a known outcome.');
      let scoring = rowsAt(all, range(fold.start, fold.end));
      for (const { name, params } of prepare) {
        const step = parts.preparations[name];
        const state = step.fit(training, outcomes, params, checkpoint);
        [training, scoring] = [step.apply(state, training), step.apply(state, scoring)];
      }
      given = training.names;
      const attempts = group.map((trial) => ({
        params: trial.model.params,
        random: new Random(this.#seed, trialId(trial), panel.times[fold.start]),
      }));
      const states = await parts.models[model.name].fit(training, outcomes, attempts, checkpoint);
      for (const [i, state] of states.entries()) {
        const values = await parts.models[model.name].predict(state, scoring);
        if (!values.every(Number.isFinite)) throw new Error('The model diverged: a prediction is not a number.');
        results[i].values.set(values, fold.start - folds[0].start);
      }
    }
    return results.map((predictions) => ({ ...predictions, features: given.slice(0, LEADING_FEATURES) }));
  }
}
