// Runs the ordinary search and backtest on data, folds or parts that an honest study would refuse.

import { join } from 'node:path';
import { labelled } from '../core/controls.ts';
import { InputError } from '../core/errors.ts';
import type { Panel } from '../data/panel.ts';
import { type Period, periodOf } from '../evidence/period.ts';
import { holdoutScores } from '../evidence/significance.ts';
import type { Flaws } from '../leaks/flawed-fitting.ts';
import { asSeenWhole } from '../study/caution.ts';
import { isFailure } from '../study/evaluate.ts';
import type { Ground } from '../study/fitting.ts';
import { History } from '../study/history.ts';
import { type Inputs, panelOf, studyBars } from '../study/inputs.ts';
import { type Context, tradingOf } from '../study/search/recording.ts';
import { search } from '../study/search/search.ts';
import type { Settings } from '../study/settings.ts';
import { type Stage, stageOf } from '../study/stage.ts';
import type { Study } from '../study/study.ts';
import { horizonOf, type Point, trialOf } from '../study/trial.ts';
import { type Workers, withWorkers } from '../study/workers.ts';
import { Workspace } from '../workspace/workspace.ts';
import type { Bench } from './recipe.ts';

export interface Protocol extends Ground, Flaws {
  /** Shown as progress, and names its folder. */
  readonly name: string;
  /** In place of the honest study's. */
  readonly settings?: Partial<Settings>;
  /** Each horizon is scored on all its dates, and not only on those that the longest has. */
  readonly ownDates?: boolean;
}

/** All the dates, with each value known when the honest study knew it. */
export function wholePanel({ settings }: Study, inputs: Inputs): Panel {
  return panelOf(settings, asSeenWhole(inputs), studyBars(settings, inputs));
}

function withFlaws<Result>(
  { context, controls }: Bench,
  { panel, folds, flaws, trainedUpTo }: Protocol,
  jobs: number,
  use: (workers: Workers) => Promise<Result>,
): Promise<Result> {
  return withWorkers({ ...context.study.settings, panel, folds }, jobs, controls, use, {
    module: 'leaks/flawed-fitting',
    flaws,
    trainedUpTo,
  });
}

/** The honest study's first so many trials, under another protocol. */
export async function searchBy(bench: Bench, protocol: Protocol, points: number): Promise<Context> {
  const {
    context: { study, record: own },
    controls,
    dir,
  } = bench;
  const { name, panel, folds } = protocol;
  const settings = { ...study.settings, ...protocol.settings };
  const history = await History.read(await Workspace.open(join(dir, `${name.replaceAll(/\W+/g, '-')}-${points}`)));
  return history.workspace.write(async () => {
    const record = history.get(study.id) ?? (await history.append({ ...own.entry, settings }));
    const flawed = { ...study, settings, development: panel, folds, plan: { ...study.plan, points } };
    const context = { study: flawed, stage: await stageOf(settings, panel, folds), record, history };
    await withFlaws(bench, protocol, points, (workers) => search(context, workers, labelled(name, controls)));
    if (record.scored.length === 0)
      throw new InputError(
        `Every trial failed under the protocol "${name}". The first said: ${record.failures[0].error}`,
      );
    return context;
  }, 'fitting');
}

export function periodOn(stage: Stage, settings: Settings, point: Point, values: Float64Array): Period {
  const card = stage.card(horizonOf(settings, point));
  const predictions = stage.predictions(card.horizon, values);
  return periodOf({
    prices: stage.panel,
    predictions,
    card,
    scores: holdoutScores(card, values, 1),
    trading: tradingOf(settings, point),
  });
}

/** Each point's predictions under a protocol, scored and traded. */
export async function periodsBy(bench: Bench, protocol: Protocol, points: readonly Point[]): Promise<Period[]> {
  const settings = { ...bench.context.study.settings, ...protocol.settings };
  const { panel, folds, ownDates } = protocol;
  const shared = ownDates ? undefined : await stageOf(settings, panel, folds);
  bench.controls.onProgress?.({ task: protocol.name, done: 0, total: 1 });
  return withFlaws(bench, protocol, points.length, (workers) =>
    Promise.all(
      points.map(async (point) => {
        const [result] = (await workers.evaluate([trialOf(settings, point)], settings.seed)) ?? [];
        if (isFailure(result))
          throw new InputError(`${point.model} failed under the protocol "${protocol.name}": ${result.error}`);
        const stage = shared ?? (await stageOf({ ...settings, horizon: [horizonOf(settings, point)] }, panel, folds));
        return periodOn(stage, settings, point, result.values);
      }),
    ),
  );
}
