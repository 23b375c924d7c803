// Bull and bear markets, and the turns between them. They are found with hindsight, and so only describe.
import { indexFrom, keep, range } from '../../core/arrays.ts';
import { DAY, formatTime } from '../../core/time.ts';
import type { Bars } from '../../core/types.ts';
import { sampleDeviation } from '../../stats/moments.ts';
import { present } from '../../stats/pairwise.ts';
import type { Series } from './series.ts';

export const PERIOD_KINDS = ['bull', 'bear', 'inversion'] as const;
export type PeriodKind = (typeof PERIOD_KINDS)[number];

/** In milliseconds since 1970: the bars that start from `from` and before `until`. */
export interface GivenPeriod {
  readonly kind: PeriodKind;
  readonly from: number;
  readonly until: number;
}

/** The rows from `start` up to, not including, `end`. */
export interface Stretch {
  readonly kind: PeriodKind;
  readonly start: number;
  readonly end: number;
}

export interface Period {
  readonly kind: PeriodKind;
  readonly from: string;
  readonly to: string;
  readonly bars: number;
  /** Of the price, since the close before. */
  readonly change: number;
}

const AROUND_A_TURN = 30 * DAY;
/** On a short history, the bars on either side of a turn are at most this share of all. */
const MOST_AROUND = 1 / 8;
const SWING_TIME = 270 * DAY;

/** The fall that ends a bull market: a usual move over nine months, or over a third of the bars if that is less. */
export function usualSwing({ bar, times }: Bars, price: Series): number {
  const bars = Math.min(SWING_TIME / bar, times.length / 3);
  return 1 - Math.exp(-sampleDeviation(present(price.changes)) * Math.sqrt(bars));
}

/** Given periods stand. Bull and bear markets are found if neither is given, and inversions if none is. */
export function stretchesOf(bars: Bars, given: readonly GivenPeriod[], swing: number): Stretch[] {
  const { times, bar, close } = bars;
  const own = given
    .map(({ kind, from, until }) => ({ kind, start: indexFrom(times, from), end: indexFrom(times, until) }))
    .sort((a, b) => a.start - b.start);
  const [named, inversions] = [false, true].map((is) => own.filter(({ kind }) => (kind === 'inversion') === is));
  const markets = named.length > 0 ? named : marketsOf(close, swing);
  const around = Math.ceil(Math.min(AROUND_A_TURN / bar, MOST_AROUND * times.length));
  const turns = markets.flatMap(({ kind, end }, i): Stretch[] => {
    const next = markets[i + 1];
    if (!next || next.kind === kind || next.start - end > around || next.start === next.end) return [];
    return [{ kind: 'inversion', start: Math.max(0, end - 1 - around), end: Math.min(times.length, end + around) }];
  });
  return [...markets, ...(inversions.length > 0 ? inversions : turns)].filter(({ start, end }) => end > start);
}

/** After Lunde and Timmermann (2004): a peak stands once the price has fallen by `swing`, and a trough once it has risen as far. */
function marketsOf(close: Float64Array, swing: number): Stretch[] {
  const markets: Stretch[] = [];
  let kind: PeriodKind | undefined;
  let [start, peak, trough] = [0, 0, 0];
  for (let row = 1; row < close.length; row++) {
    if (close[row] > close[peak]) peak = row;
    if (close[row] < close[trough]) trough = row;
    const fell = kind !== 'bear' && close[row] < (1 - swing) * close[peak];
    const rose = kind !== 'bull' && (1 - swing) * close[row] > close[trough];
    if (!fell && !rose) continue;
    const end = 1 + (fell ? peak : trough);
    // The bars before the first turn led up to it, unless there are none.
    if (end > 1) {
      markets.push({ kind: fell ? 'bull' : 'bear', start, end });
      start = end;
    }
    kind = fell ? 'bear' : 'bull';
    peak = trough = row;
  }
  kind ??= close[close.length - 1] >= close[0] ? 'bull' : 'bear';
  return [...markets, { kind, start, end: close.length }];
}

export function rowsOf(stretches: readonly Stretch[], kind: PeriodKind, length: number): Int32Array {
  const inside = new Uint8Array(length);
  for (const each of stretches) if (each.kind === kind) inside.fill(1, each.start, each.end);
  return keep(range(0, length), (row) => inside[row] === 1);
}

export function periodOf({ times, close }: Bars, { kind, start, end }: Stretch): Period {
  const change = close[end - 1] / close[Math.max(0, start - 1)] - 1;
  return { kind, from: formatTime(times[start]), to: formatTime(times[end - 1]), bars: end - start, change };
}
