import { mapValues } from '../../core/arrays.ts';
import { BASELINE_RULES } from '../../models/baseline.ts';
import { readsWords } from '../../sentiment/words/models.ts';
import { isModule, partName } from '../modules.ts';
import type { Parts } from '../parts.ts';
import type { Settings } from '../settings.ts';
import { type Point, PREPARATIONS, type PreparationName } from '../trial.ts';

type Choices = readonly (number | string)[];

/** All the points of one model. Later dimensions share more work, so a grid varies them fastest. */
export interface ModelSpace {
  readonly model: string;
  readonly dimensions: Readonly<Record<string, Choices>>;
  readonly size: number;
}

export function spaceOf(settings: Settings, part: string, parts: Parts): ModelSpace {
  const model = partName(part);
  const { horizon, unsure = [], targetVolatility = [] } = settings;
  const lists = Object.entries({ horizon, 'position.unsure': unsure, 'position.targetVolatility': targetVolatility });
  const shared: Record<string, Choices> = Object.fromEntries(lists.filter(([, { length }]) => length > 1));
  const steps = (Object.keys(PREPARATIONS) as PreparationName[]).flatMap((name) => {
    const choices = settings.space[name];
    const idle =
      Object.values(choices).every(({ length }) => length === 1) &&
      PREPARATIONS[name].isIdle?.(mapValues(choices, ([only]) => only));
    return idle ? [] : Object.entries(choices).map(([key, values]) => [`${name}.${key}`, values]);
  });
  const own = isModule(part)
    ? mapValues(parts.models[model].space, ({ choices }) => choices)
    : settings.space[model as keyof Settings['space']];
  const rules: Choices = BASELINE_RULES[settings.target];
  const dimensions: Record<string, Choices> =
    model === 'baseline'
      ? { ...shared, rule: own.rule.filter((rule) => rules.includes(rule)) }
      : { ...shared, ...(model !== 'average' && !readsWords(model) && Object.fromEntries(steps)), ...own };
  // Keywords are the whole vocabulary, so settings that shape one would only repeat a trial.
  if (readsWords(model) && settings.keywords !== undefined) Object.assign(dimensions, { size: [0], stop: ['no'] });
  return { model, dimensions, size: Object.values(dimensions).reduce((size, { length }) => size * length, 1) };
}

/** The point with this number, counting the last dimension fastest. */
export function pointAt({ model, dimensions, size }: ModelSpace, number: number): Point {
  let stride = size;
  const params = mapValues(dimensions, (choices) => {
    stride /= choices.length;
    return choices[Math.floor(number / stride) % choices.length];
  });
  return { model, params };
}

export const pointKey = ({ model, params }: Point): string => `${model} ${JSON.stringify(Object.values(params))}`;
