// How much accuracy each known bug manufactures, on a study's own data and models.

import { mapValues } from '../core/arrays.ts';
import type { Controls } from '../core/controls.ts';
import { InputError } from '../core/errors.ts';
import type { Finding } from '../core/types.ts';
import { readsWords } from '../sentiment/words/models.ts';
import { mean } from '../stats/moments.ts';
import { isFailure } from '../study/evaluate.ts';
import { walkForward } from '../study/folds.ts';
import type { Inputs } from '../study/inputs.ts';
import { withPool } from '../study/pool.ts';
import { SEARCH_METHODS } from '../study/search/methods.ts';
import type { ModelSpace } from '../study/search/space.ts';
import type { Study } from '../study/study.ts';
import { type Point, trialOf } from '../study/trial.ts';
import { BUGS, type BugName, unpublishedPanel } from './bugs.ts';
import type dissection from './dissection.ts';
import type { Claim, DissectionSetup, Incision } from './dissection.ts';

const FOLDS = 3;
const PICKED_FROM = 20;
/** Outcomes overlap at this horizon, which is when shuffling does its harm. */
const LONG_HORIZON = 7;
/** Ranking by correlation is quick, and shows the bug of choosing on all data as plainly as any. */
const SELECTION = { 'select.by': ['correlation'], 'select.threshold': [0] };
const KEPT = 10;

export interface Accuracies {
  readonly model: string;
  /** The mean over the seeds. */
  readonly accuracy: number;
  readonly seeds: readonly number[];
  /** Over the same model with no bug, at this horizon. */
  readonly gain: number;
}

export interface BugResult {
  readonly bug: BugName;
  readonly title: string;
  readonly meaning: string;
  readonly horizon: number;
  readonly n: number;
  readonly baseRate: number;
  readonly models: readonly Accuracies[];
}

/** What `autopsy` returns, and prints with `--json`. Accuracies are fractions. */
export interface AutopsyResult {
  readonly autopsy: string;
  /** The path of the HTML report. */
  readonly report: string;
  readonly coin: string;
  readonly bar: string;
  readonly simulated: boolean;
  /** The first and last call, and the first bar that was left out. */
  readonly dates: { readonly from: string; readonly to: string; readonly holdout: string };
  readonly seeds: number;
  /** The setting that stands for each model. */
  readonly models: readonly Point[];
  readonly bugs: readonly BugResult[];
  readonly findings: readonly Finding[];
}

/** `only` names the bugs to show beside the honest run. */
export async function dissect(
  study: Study,
  inputs: Inputs,
  controls: Controls,
  only: readonly string[] = Object.keys(BUGS),
): Promise<Pick<AutopsyResult, 'models' | 'bugs'>> {
  const { settings, development: panel } = study;
  const spaces = featureSpaces(study);
  const models = spaces.map(({ model, dimensions }): Point => {
    const middle = mapValues(dimensions, (choices) => choices[choices.length >> 1]);
    return { model, params: { ...middle, 'select.keep': KEPT } };
  });
  const [own] = settings.horizon;
  const shown = (Object.keys(BUGS) as BugName[]).filter(
    (bug) => bug === 'honest' || (only.includes(bug) && (bug !== 'publication' || inputs.with.some(Boolean))),
  );
  const others = shown.includes('shuffled') ? [1, LONG_HORIZON].filter((horizon) => horizon !== own) : [];
  const arms = [
    ...shown.map((bug) => ({ bug, horizon: own })),
    ...others.flatMap((horizon) => (['honest', 'shuffled'] as const).map((bug) => ({ bug, horizon }))),
  ];
  const seeds = Array.from({ length: settings.seeds }, (_, i) => settings.seed + i);

  const [start, end] = [study.folds[0].start, panel.times.length];
  const folds = walkForward(start, end, settings.refit ?? Math.ceil((end - start) / FOLDS), settings.window);
  const setup = { ...settings, panel, unpublished: unpublishedPanel(settings, inputs, panel), folds };
  const claims = await withDissection(setup, arms.length * models.length * seeds.length, controls, (claim) => {
    const runs = ({ bug, horizon }: (typeof arms)[number], model: number): Promise<Claim>[] =>
      seeds.map((seed) => {
        const points = bug === 'picking' ? drawn(spaces[model], seed) : [models[model]];
        return claim({
          bugs: [bug],
          trials: points.map((point) => trialOf({ ...settings, horizon: [horizon] }, point)),
          seed,
        });
      });
    return Promise.all(arms.map((arm) => Promise.all(models.map((_, model) => Promise.all(runs(arm, model))))));
  });

  const accuracies = claims.map((arm) => arm.map((runs) => runs.map(({ accuracy }) => accuracy)));
  const bugs = arms.map(({ bug, horizon }, arm): BugResult => {
    const honest = accuracies[arms.findIndex((each) => each.bug === 'honest' && each.horizon === horizon)];
    const [[{ n, baseRate }]] = claims[arm];
    const results = accuracies[arm].map((runs, i) => ({
      model: models[i].model,
      accuracy: mean(runs),
      seeds: runs,
      gain: mean(runs) - mean(honest[i]),
    }));
    return { bug, title: BUGS[bug].title, meaning: BUGS[bug].meaning, horizon, n, baseRate, models: results };
  });
  return { models, bugs };
}

/** Lends `use` threads that run trials with bugs, for `total` claims. */
export function withDissection<Result>(
  { panel, unpublished, folds, device, features, models }: DissectionSetup,
  total: number,
  controls: Controls,
  use: (claim: (incision: Incision) => Promise<Claim>) => Promise<Result>,
): Promise<Result> {
  const work = {
    module: 'leaks/dissection',
    setup: { panel, unpublished, folds, device, features, models },
    jobs: device === 'cpu' ? total : 1,
  };
  let done = 0;
  return withPool<typeof dissection, Result>(work, controls, (pool) =>
    use(async (incision) => {
      const result = await pool.run('claim', incision);
      if (!result || isFailure(result))
        throw new InputError(`${incision.trials[0].model.name} failed (${result?.error}). Leave it out of --models.`);
      controls.onProgress?.({ task: 'Running each bug', done: ++done, total });
      return result;
    }),
  );
}

/** The spaces of the models that read features, with selection as the only step before them. */
function featureSpaces({ plan }: Study): ModelSpace[] {
  const spaces = plan.spaces.filter(({ model }) => model !== 'baseline' && !readsWords(model));
  if (spaces.length === 0)
    throw new InputError('An autopsy needs a model that reads features. Add one, as in --models linear,boosting.');
  return spaces.map(({ model, dimensions }) => {
    const own = Object.entries(dimensions).filter(([name]) => name === 'select.keep' || !/^horizon$|\./.test(name));
    return {
      model,
      dimensions: { ...Object.fromEntries(own), ...SELECTION },
      size: own.reduce((size, [, { length }]) => size * length, 1),
    };
  });
}

function drawn(space: ModelSpace, seed: number): Point[] {
  const searcher = SEARCH_METHODS.random([space], seed);
  return Array.from({ length: Math.min(PICKED_FROM, space.size) }, () => searcher.next());
}
