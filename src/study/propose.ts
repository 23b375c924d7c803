import { mapValues } from '../core/arrays.ts';
import type { Params } from '../core/types.ts';
import { BASELINE_RULES } from '../models/baseline.ts';
import type { ModelName } from '../models/models.ts';
import { Random } from '../stats/random.ts';
import type { Settings } from './settings.ts';
import { PREPARATIONS, type PreparationName, type Trial, trialId } from './trial.ts';

const stepsFor = (model: ModelName): PreparationName[] =>
  model === 'baseline' ? [] : (Object.keys(PREPARATIONS) as PreparationName[]);

function trialOf(settings: Settings, model: ModelName, choose: (part: ModelName | PreparationName) => Params): Trial {
  return {
    target: { name: settings.target, horizon: settings.horizon },
    features: model === 'baseline' ? [] : settings.features,
    prepare: stepsFor(model).map((name) => ({ name, params: choose(name) })),
    model: { name: model, params: choose(model) },
    position: settings.position,
  };
}

export function baselineTrials(settings: Settings): Trial[] {
  return BASELINE_RULES.map((rule) => trialOf(settings, 'baseline', () => ({ rule })));
}

function spaceSize({ space }: Settings, model: ModelName): number {
  const dimensions = [model, ...stepsFor(model)].flatMap((part) => Object.values(space[part]));
  return dimensions.reduce((size, choices) => size * choices.length, 1);
}

/** How many trials the search will make: fewer than asked, if the space runs out. */
export function plannedTrials(settings: Settings): number {
  return Math.min(
    settings.trials,
    settings.models.reduce((size, model) => size + spaceSize(settings, model), 0),
  );
}

/** Random search without repeats. The models take turns, so each gets an equal share until its space runs out. */
export function* randomTrials(settings: Settings): Generator<Trial> {
  const seen = new Set<string>();
  const streams = settings.models.map((model) => ({
    model,
    random: new Random(settings.seed, 'search', model),
    left: spaceSize(settings, model),
  }));
  for (let turn = 0, planned = plannedTrials(settings); seen.size < planned; turn++) {
    const stream = streams[turn % streams.length];
    if (stream.left-- <= 0) continue;
    let trial: Trial;
    do {
      trial = trialOf(settings, stream.model, (part) =>
        mapValues(settings.space[part], (choices) => stream.random.choice(choices)),
      );
    } while (seen.has(trialId(trial)));
    seen.add(trialId(trial));
    yield trial;
  }
}
