import { DAY, HOUR, MINUTE } from '../core/time.ts';
import { isCalendarPeriod } from './period.ts';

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
  /** Where its terms ask for a credit beside the data. */
  readonly credit?: string;
  readonly family: Family;
  matches?(clues: Clues): boolean;
  /** How long after the end of its period a value is published, erring on the late side. */
  lag(end: number, period: number): number;
  /** Its lag is a guess, which a study's own replaces. */
  readonly guessed?: boolean;
  /** In words, where each row's time is its own and not the standard lag. */
  readonly known?: string;
  /** A value says nothing of later periods, so one without a value is missing. */
  readonly fleeting?: boolean;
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
    matches: ({ header }) => anyOf(header, /^(observation_date|realtime_start|DTWEXBGS|WALCL|CPIAUCSL|M2SL)$/i),
    lag: (_end, period) => (period <= 7 * DAY ? 8 : 62) * DAY,
  },
  statistics: { title: 'official statistics', family: 'macro', lag: () => 62 * DAY },
  wikimedia: {
    title: 'Wikimedia',
    family: 'sentiment',
    matches: ({ file }) => /page-?views/i.test(file),
    lag: () => DAY,
  },
  'coin-metrics': {
    title: 'Coin Metrics',
    credit: 'Coin Metrics, whose community data is under CC BY-NC 4.0',
    family: 'onchain',
    matches: ({ values }) =>
      anyOf(values, /(^| )(AdrActCnt|CapMVRVCur|CapMrktCurUSD|SplyCur|TxTfrCnt)$|^[A-Z]{2,5} \/ \w/i),
    lag: () => 6 * HOUR,
  },
  glassnode: {
    title: 'Glassnode',
    family: 'onchain',
    matches: ({ file, header }) => /glassnode/i.test(file) || header.join() === 't,v',
    lag: () => 3 * HOUR,
  },
  'fear-greed': {
    title: 'Fear & Greed',
    credit: 'alternative.me',
    family: 'sentiment',
    matches: ({ header, values }) =>
      values.filter((name) => name !== 'time_until_update').length === 1 &&
      anyOf(header, /^(fng(_value)?|fear[ _&]*(and_)?greed(_?index)?|value_classification)$/i),
    // The row dated D is published in the first hour of D.
    lag: (_end, period) => (period === DAY ? HOUR - DAY : 6 * HOUR),
  },
  bitview: { title: 'Bitview', credit: 'Bitview, under CC BY 4.0', family: 'onchain', lag: () => 3 * HOUR },
  binance: { title: 'Binance', family: 'custom', lag: () => MINUTE },
  kraken: { title: 'Kraken', family: 'custom', lag: () => MINUTE },
  alfred: {
    title: 'FRED',
    family: 'macro',
    lag: () => 0,
    known: 'known from the end of the day of each vintage, in New York',
  },
  yahoo: {
    title: 'Yahoo Finance',
    family: 'macro',
    lag: () => DAY,
    known: 'known an hour after its local close, or a day for a coin',
  },
  x: { title: 'X', family: 'sentiment', lag: () => HOUR },
  posts: { title: 'posts', family: 'sentiment', lag: () => 0, fleeting: true },
  // Most monthly figures take weeks to compile.
  'unknown-slow': { title: 'unknown', family: 'custom', guessed: true, lag: () => 62 * DAY },
  unknown: { title: 'unknown', family: 'custom', guessed: true, lag: () => 6 * HOUR },
} as const satisfies Record<string, Source>;

export type SourceName = keyof typeof SOURCES;

/** A file's source, by its clues or else by the length of its rows. */
export function recognise(clues: Clues, period = DAY): SourceName {
  const matching = (Object.keys(SOURCES) as SourceName[]).find((name) => (SOURCES[name] as Source).matches?.(clues));
  return matching ?? (isCalendarPeriod(period) ? 'unknown-slow' : 'unknown');
}

/** Sources that a column's name gives away in a file that mixes several, and the shortest period that they report. */
const PUBLISHERS: readonly (readonly [RegExp, SourceName, number])[] = [
  [/(?<![a-z])(dgs\d+(mo)?|vixcls)(?![a-z])/i, 'fred-markets', DAY],
  [/dtwexbgs|walcl/i, 'fred', DAY],
  [/wiki/i, 'wikimedia', DAY],
  [/gdp|cpi|unrate|unemployment|payems|payrolls|inflation|(?<![a-z])(pce|ppi|w?m[12](?!\d))/i, 'statistics', 7 * DAY],
];

/** The source of one column, where it is not simply its file's. */
export function publisherOf(name: string, file: SourceName, period: () => number): SourceName | undefined {
  const named = PUBLISHERS.find(([pattern, , shortest]) => pattern.test(name) && period() >= shortest)?.[1];
  return named ?? (file !== 'unknown-slow' && isCalendarPeriod(period()) ? 'unknown-slow' : undefined);
}
