import type { PositionRule } from '../backtest/positions.ts';
import { settings as listed } from '../core/format.ts';
import { idOf } from '../core/hash.ts';
import type { Params } from '../core/types.ts';
import { difference } from '../features/differencing.ts';
import type { Target } from '../features/labels.ts';
import type { Preparation } from '../features/preparation.ts';
import { select } from '../features/selection.ts';
import { smooth } from '../features/smoothing.ts';
import { readsWords } from '../sentiment/words/models.ts';
import { partName } from './modules.ts';

export type PreparationName = 'smooth' | 'difference' | 'select';
/** In the order that they are applied. */
export const PREPARATIONS: Record<PreparationName, Preparation> = { smooth, difference, select };

export interface Part<Name = string> {
  readonly name: Name;
  readonly params: Params;
}

/** One try, as plain JSON. */
export interface Trial {
  readonly target: Target;
  readonly features: readonly string[];
  readonly prepare: readonly Part<PreparationName>[];
  readonly model: Part;
  readonly position: PositionRule;
  /** Where the search chooses it. */
  readonly sizing?: Params;
}

/** What a search chooses: a model, its settings, each step's as in `select.keep`, and `horizon` if there are several. */
export interface Point {
  readonly model: string;
  readonly params: Params;
}

/** What all trials of a study share. */
export interface Frame {
  readonly target: Target['name'];
  readonly horizon: readonly number[];
  readonly move?: number;
  readonly features: readonly string[];
  readonly position: PositionRule;
}

export function horizonOf({ horizon }: Frame, { params }: Point): number {
  return Number(params.horizon ?? horizon[0]);
}

export function targetOf({ target: name, move }: Frame, horizon: number): Target {
  return { name, horizon, move: name === 'big-move' ? move : undefined };
}

/** The settings of one part, as in `select.keep`, without its name. */
export function paramsOf(part: string, { params }: Point): Params {
  const own = Object.entries(params).filter(([key]) => key.startsWith(`${part}.`));
  return Object.fromEntries(own.map(([key, value]) => [key.slice(part.length + 1), value]));
}

export function trialOf(frame: Frame, point: Point): Trial {
  const entries = Object.entries(point.params);
  const names = Object.keys(PREPARATIONS) as PreparationName[];
  // Only levels follow the price, so selection by it comes before differencing.
  if (point.params['select.by'] === 'price') names.push(...names.splice(names.indexOf('difference'), 1));
  const steps = names.map((name) => ({ name, params: paramsOf(name, point) }));
  const sizing = paramsOf('position', point);
  return {
    target: targetOf(frame, horizonOf(frame, point)),
    features: point.model === 'baseline' || readsWords(point.model) ? [] : frame.features.map(partName),
    prepare: steps.filter(({ name, params }) => Object.keys(params).length > 0 && !PREPARATIONS[name].isIdle?.(params)),
    model: {
      name: point.model,
      params: Object.fromEntries(entries.filter(([key]) => key !== 'horizon' && !key.includes('.'))),
    },
    position: frame.position,
    ...(Object.keys(sizing).length > 0 && { sizing }),
  };
}

export function trialId(trial: Trial): string {
  return idOf(trial);
}

export function describePoint({ model, params }: Point): string {
  return `${model} (${listed(params)})`;
}
