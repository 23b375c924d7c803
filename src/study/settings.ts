// The keys of a study, with their defaults. Flags and the library use the same ones.

import { z } from 'zod';
import { POSITION_RULES } from '../backtest/positions.ts';
import { mapValues } from '../core/arrays.ts';
import { type Dimension, type Space, whole } from '../core/space.ts';
import { parseDuration } from '../core/time.ts';
import { TARGETS } from '../features/labels.ts';
import { FEATURE_SETS } from '../features/matrix.ts';
import { DEVICES } from '../nn/engine.ts';
import { DATE, isDate } from './dates.ts';
import { isModule } from './modules.ts';
import { ALL_MODELS } from './parts.ts';
import { SEARCH_METHODS } from './search/methods.ts';
import { PREPARATIONS } from './trial.ts';

export const MAX_TRIALS = 1_000_000;

const SPACES = {
  ...mapValues({ ...PREPARATIONS, ...ALL_MODELS }, ({ space }): Space => space),
  average: { best: whole([3, 5, 10], 1, 1000) },
};

function keyOf<Table extends object>(table: Table) {
  return word(Object.keys(table) as (keyof Table & string)[]);
}

function word<const Word extends string>(words: readonly Word[]) {
  return z.enum(words, { error: words.length === 1 ? words[0] : `one of ${words.join(', ')}` });
}

function number(min: number, max: number, integer: boolean, note = '') {
  const error = `a ${integer ? 'whole ' : ''}number from ${min} to ${max}${note}`;
  return z
    .number({ error })
    .refine((value) => value >= min && value <= max && (!integer || Number.isInteger(value)), { error })
    .meta({ type: integer ? 'integer' : 'number', minimum: min, maximum: max });
}

/** One item stands for a list of one. Repeats are dropped. */
function list<Item extends z.ZodType>(item: Item, fewest = 1, most = MAX_TRIALS) {
  const items = z
    .array(item)
    .min(fewest, { error: 'a list with at least one item' })
    .max(most, { error: `a list of at most ${most} items` });
  type Input = z.input<Item> | readonly z.input<Item>[];
  return z.preprocess((value: Input) => (Array.isArray(value) ? [...new Set(value)] : [value]), items);
}

const text = (what: string) => z.string({ error: what }).min(1, { error: what });
const path = text('the path of a file, or a feed');

const DURATION = 'a duration with its unit, such as 6h or 2d, or 0';
const duration = z
  .union([z.string(), z.literal(0)], { error: DURATION })
  .transform(String)
  .refine((value) => parseDuration(value) >= 0, { error: DURATION });

const date = text(DATE).refine(isDate, { error: DATE });

const reading = { dates: word(['dmy', 'mdy']).optional(), decimal: word(['point', 'comma']).optional() };

const withFile = z.strictObject(
  {
    file: path,
    lag: duration.optional(),
    columns: list(text('the name of a column')).optional(),
    coin: text('a ticker such as BTC').optional(),
    ...reading,
  },
  { error: 'a path, or keys such as file and lag' },
);

/** A built-in part's name, or the path of a module. */
function part<const Name extends string>(names: readonly Name[]) {
  const error = `one of ${names.join(', ')}, or the path of a .js or .mjs file`;
  const valid = (value: unknown): boolean =>
    typeof value === 'string' && (names.includes(value as Name) || isModule(value));
  return z
    .custom<Name | `${string}js`>(valid, { error, params: { names } })
    .meta({ anyOf: [{ enum: names }, { type: 'string', pattern: '\\.[cm]?js$' }] });
}

const length = duration.refine((value) => parseDuration(value) !== 0, { error: 'a duration such as 10m, 1h or 1d' });

function spaceSchema(space: Space) {
  const value = ({ allowed }: Dimension): z.ZodType<number | string, number | string> =>
    'min' in allowed ? number(allowed.min, allowed.max, allowed.whole) : word(allowed);
  const dimensions = mapValues(space, (dimension) => list(value(dimension)).default([...dimension.choices]));
  return z.strictObject(dimensions, { error: 'settings, each with the values to try' }).prefault({});
}

const flag = z.boolean({ error: 'true or false' });

/** Where the posts come from, and how they become series. */
const postKeys = {
  posts: list(path, 0).optional(),
  scorer: text("a scorer's name or folder").optional(),
  about: word(['auto', 'named', 'all']).optional(),
  addCoin: list(text('a ticker and its names, as in "WIF,dogwifhat"')).optional(),
  accounts: list(text("an account's name")).optional(),
  language: text('a code such as en')
    .regex(/^[a-z]{2}$/, { error: 'a code of two small letters, such as en' })
    .optional(),
  reposts: flag.optional(),
  duplicates: flag.optional(),
  sample: number(1, 1e7, true, ' (posts a bar)').optional(),
  zone: text('a time zone such as America/New_York, or an offset such as "-05:00"').optional(),
  maxPosts: number(1, 1e7, true).optional(),
  settled: duration.optional(),
  postColumns: list(word(['volume', 'mean', 'bullish', 'disagreement', 'weighted'])).optional(),
  keywords: path.optional(),
};
export const POST_KEYS = Object.keys(postKeys);

export const settingsSchema = z.strictObject({
  prices: list(path),
  with: list(
    z.preprocess(
      (value: string | z.input<typeof withFile>) => (typeof value === 'string' ? { file: value } : value),
      withFile,
    ),
    0,
  ).default([]),
  coin: z
    .preprocess(
      (value: string | readonly string[]) => (Array.isArray(value) ? value.join() : value),
      text('a ticker such as BTC'),
    )
    .optional(),
  bar: length.optional(),
  from: date.optional(),
  to: date.optional(),
  lag: duration.optional(),
  ...reading,
  ...postKeys,

  target: keyOf(TARGETS).default('direction'),
  horizon: list(number(1, 10_000, true, ' (bars)'), 1, 100).default([1]),
  move: number(0.0001, 0.9, false, ' (0.05 is 5%)').optional(),
  features: list(part(Object.keys(FEATURE_SETS) as (keyof typeof FEATURE_SETS)[])).default([
    'indicators',
    'returns',
    'volatility',
    'calendar',
    'columns',
  ]),
  models: list(part([...(Object.keys(ALL_MODELS) as (keyof typeof ALL_MODELS)[]), 'average'])).default([
    'linear',
    'boosting',
    'cnn',
  ]),
  space: z
    .strictObject(mapValues(SPACES, spaceSchema), { error: 'the names of models, each with its settings' })
    .prefault({}),
  search: keyOf(SEARCH_METHODS).default('random'),
  trials: number(1, MAX_TRIALS, true).optional(),
  budget: length.optional(),
  objective: word(['loss', 'sharpe']).default('loss'),
  seed: number(0, 2 ** 32, true).default(1),
  seeds: number(1, 100, true).default(5),

  holdoutFrom: date.optional(),
  refit: number(1, 1e7, true, ' (bars)').optional(),
  window: number(1, 1e7, true, ' (bars)').optional(),

  position: keyOf(POSITION_RULES).default('long-short'),
  unsure: list(number(0, 0.5, false, ' (0.02 stays flat from 48% to 52%)')).optional(),
  targetVolatility: list(number(0, 10, false, ' (0.4 is 40% a year)')).optional(),
  funding: number(0, 5, false, ' (0.1 is 10% a year)').optional(),
  fee: number(0, 0.05, false, ' (0.001 is 0.1%)').default(0.001),
  slippage: number(0, 0.05, false, ' (0.0005 is 0.05%)').default(0.0005),
  riskFree: number(0, 0.5, false, ' (0.04 is 4% a year)').default(0),

  threads: number(1, 1024, true).optional(),
  device: word(DEVICES).default('cpu'),
  simulated: flag.default(false),
});

/** A study as a user writes it. */
export type StudyKeys = Partial<z.input<typeof settingsSchema>>;
/** A study with its defaults filled in. */
export type Settings = z.output<typeof settingsSchema>;
