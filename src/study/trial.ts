import type { PositionRule } from '../backtest/positions.ts';
import { settings } from '../core/format.ts';
import { idOf } from '../core/hash.ts';
import type { Params } from '../core/types.ts';
import type { Target } from '../features/labels.ts';
import type { FeatureSetName } from '../features/matrix.ts';
import type { Preparation } from '../features/preparation.ts';
import { select } from '../features/selection.ts';
import type { ModelName } from '../models/models.ts';

export type PreparationName = 'select';
/** In the order that they are applied. */
export const PREPARATIONS: Record<PreparationName, Preparation> = { select };

export interface Part<Name> {
  readonly name: Name;
  readonly params: Params;
}

/** One try, as plain JSON. */
export interface Trial {
  readonly target: Target;
  readonly features: readonly FeatureSetName[];
  readonly prepare: readonly Part<PreparationName>[];
  readonly model: Part<ModelName>;
  readonly position: PositionRule;
}

export function trialId(trial: Trial): string {
  return idOf(trial);
}

/** All the settings that a search chose, with each preparation step's under its name: `select.keep`. */
export function paramsOf({ prepare, model }: Trial): Params {
  const steps = prepare.flatMap(({ name, params }) =>
    Object.entries(params).map(([key, value]) => [`${name}.${key}`, value]),
  );
  return { ...model.params, ...Object.fromEntries(steps) };
}

export function describeTrial(trial: Trial): string {
  return `${trial.model.name} (${settings(paramsOf(trial))})`;
}
