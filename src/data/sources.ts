import { DAY, HOUR } from '../core/time.ts';

export type Family = 'onchain' | 'macro' | 'sentiment' | 'custom';

/** What a file shows of where it came from. */
interface Clues {
  readonly file: string;
  readonly header: readonly string[];
  /** The names of the columns that hold numbers. */
  readonly values: readonly string[];
}

export interface Source {
  readonly title: string;
  readonly family: Family;
  matches(clues: Clues): boolean;
  /** How long after the end of its period a value is published, erring on the late side. */
  lag(end: number, period: number): number;
}

const anyOf = (names: readonly string[], pattern: RegExp): boolean => names.some((name) => pattern.test(name));
const allOf = (names: readonly string[], pattern: RegExp): boolean => names.every((name) => pattern.test(name));

/** From the end of a trading day to past 16:15 in New York on the next weekday. */
function untilNextWeekday(end: number): number {
  const weekend = [1, 0, 0, 0, 0, 0, 2][new Date(end).getUTCDay()];
  return weekend * DAY + 22 * HOUR;
}

/** The first source that matches a file is its source. */
export const SOURCES = {
  'fred-markets': {
    title: 'FRED',
    family: 'macro',
    matches: ({ values }) => allOf(values, /^(DGS\d+(MO)?|VIXCLS|SP500)$/i),
    lag: untilNextWeekday,
  },
  fred: {
    title: 'FRED',
    family: 'macro',
    matches: ({ header }) => anyOf(header, /^(observation_date|DTWEXBGS|WALCL|CPIAUCSL|M2SL)$/i),
    lag: (_end, period) => (period <= 7 * DAY ? 8 : 62) * DAY,
  },
  wikimedia: {
    title: 'Wikimedia',
    family: 'sentiment',
    matches: ({ file }) => /page-?views/i.test(file),
    lag: () => DAY,
  },
  'coin-metrics': {
    title: 'Coin Metrics',
    family: 'onchain',
    matches: ({ values }) => anyOf(values, /^(AdrActCnt|CapMVRVCur|CapMrktCurUSD|SplyCur|TxTfrCnt)$/i),
    lag: () => 6 * HOUR,
  },
  'fear-greed': {
    title: 'Fear & Greed',
    family: 'sentiment',
    matches: ({ header, values }) =>
      values.length === 1 && anyOf(header, /^(fng(_value)?|fear[ _&]*(and_)?greed(_?index)?|value_classification)$/i),
    // The row dated D is published in the first hour of D.
    lag: (_end, period) => (period === DAY ? HOUR - DAY : 6 * HOUR),
  },
  unknown: { title: 'unknown', family: 'custom', matches: () => true, lag: () => 6 * HOUR },
} as const satisfies Record<string, Source>;

export type SourceName = keyof typeof SOURCES;

export function recognise(clues: Clues): SourceName {
  return (Object.keys(SOURCES) as SourceName[]).find((name) => SOURCES[name].matches(clues)) ?? 'unknown';
}

const WITHHELD: readonly (readonly [RegExp, string])[] = [
  [
    /^(Flow(In|Out|Net)Ex|SplyEx(?!p))|flow, (in|out), (to|from) exchanges/i,
    'exchange history is rewritten with hindsight',
  ],
  [/metcalfe|power[ _]law/i, 'a curve fitted to the whole history'],
  [/CompletionTime$|-status(-time)?$|^ReferenceRate|^ignore$|^unnamed: \d+$/i, 'bookkeeping'],
];

/** Why a column stays out of a study that does not name it, if it does. */
export function withheldBecause(column: string): string | undefined {
  return WITHHELD.find(([pattern]) => pattern.test(column))?.[1];
}
