// What a study of risk does differently by default. These were chosen on validation dates alone.
import { isDeepStrictEqual } from 'node:util';
import { mapValues } from '../core/arrays.ts';
import { TARGETS } from '../features/labels.ts';
import { type StudyKeys, settingsSchema } from './settings.ts';

type Space = Record<string, Record<string, unknown> | undefined>;

const FOR_RISK = {
  features: ['risk', 'columns'],
  models: ['linear', 'boosting', 'average'],
  space: {
    select: { by: ['correlation'], keep: [20, 40] },
    linear: { penalty: [0.01, 0.05, 0.2, 0.5], intercept: ['free'] },
    boosting: {
      trees: [200, 300],
      rate: [0.02],
      leaves: [2, 4],
      minLeaf: [50, 100],
      l2: [10],
      rowShare: [0.5],
      featureShare: [0.5],
    },
  },
} satisfies StudyKeys;

const isRisk = (target: unknown): boolean =>
  Object.entries(TARGETS).some(([name, { risk }]) => name === target && risk);
const isTable = (value: unknown): value is Space =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function defaultTrials(target: string): number {
  return isRisk(target) ? 24 : 90;
}

/** The keys, over the defaults of their target. They are not checked yet, so anything odd passes through. */
export function withTargetDefaults(keys: StudyKeys): StudyKeys {
  if (!isRisk(keys.target)) return keys;
  const { space = {} } = keys;
  if (!isTable(space)) return keys;
  const merged = mapValues(FOR_RISK.space as Space, (defaults, part) => {
    const own: unknown = (space as Space)[part] ?? {};
    return isTable(own) ? { ...defaults, ...own } : own;
  });
  return { ...FOR_RISK, ...keys, space: { ...space, ...merged } };
}

/** Settings hold their defaults filled in. Before they serve another target, whatever was only a default goes. */
export function withoutDefaults(keys: StudyKeys): StudyKeys {
  const { data: defaults } = settingsSchema.safeParse(withTargetDefaults({ prices: 'none', target: keys.target }));
  const chosen = (own: object, usual: Record<string, unknown> = {}) =>
    Object.fromEntries(Object.entries(own).filter(([key, value]) => !isDeepStrictEqual(value, usual[key])));
  const { features, models, space = {}, ...rest } = keys;
  const parts = mapValues(space as Space, (own = {}, part) =>
    chosen(own, (defaults?.space as Space | undefined)?.[part]),
  );
  return { ...rest, ...chosen({ features, models }, defaults), space: parts };
}
