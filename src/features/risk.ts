import { DAY, YEAR } from '../core/time.ts';
import type { FeatureSet, Indicator, Now } from './feature.ts';
import { logReturn } from './returns.ts';
import { decaying, type Step } from './running.ts';
import { runningVariance } from './variance.ts';
import { parkinson } from './volatility.ts';

const CLIP = 5;
/** A bar with no range counts as this share of the trailing variance, which keeps its logarithm in bounds. */
const CALMEST = 0.01;
/** From one week to the next. */
const SEASON_DECAY = 0.96;

/** What is known of risk at one bar. */
interface Risk extends Now {
  readonly move: number;
  readonly variance: number;
  /** Parkinson's variance of this bar, or its squared return where it has no high and low. */
  readonly range: number;
  readonly logVolume: number;
}

type Gauge = (risk: Risk) => number;

/**
 * For the targets of risk. Nearly all are logarithms of a ratio to the trailing variance, so that a linear model
 * multiplies that variance by powers of them.
 */
export const risk: FeatureSet = ({ bar }) => {
  const against = (decay: number, of: Gauge): Gauge => {
    const average = decaying(decay);
    return (now) => Math.log(Math.max(CALMEST, average(of(now)) / now.variance));
  };
  const ranges = (decay: number): Gauge => against(decay, ({ range }) => range);
  const squares = (decay: number): Gauge => against(decay, ({ move }) => move ** 2);
  const typicalRange = (decay: number): Gauge => {
    const average = decaying(decay);
    return ({ range, variance }) => average(Math.log(range)) - Math.log(variance);
  };
  const volume = (fast: number, slow: number): Gauge => {
    const surge = excess(fast, slow);
    return ({ logVolume }) => surge(logVolume);
  };
  const trend = (decay: number): Gauge => {
    const average = decaying(decay);
    return ({ move, variance }) => average(move) / Math.sqrt(variance);
  };
  const season = (of: Gauge): Gauge => {
    const [surprise, next] = [excess(0, 0.9), nextInWeek(bar)];
    return (now) => next(now.time, surprise(of(now)));
  };
  const nextIs =
    (weekday: number): Gauge =>
    ({ time }) =>
      Number(new Date(time + bar).getUTCDay() === weekday);
  const gauges: Record<string, Gauge> = {
    logVariance: ({ variance }) => Math.log((variance * YEAR) / bar),
    range1: ranges(0),
    range4: ranges(0.6),
    range12: ranges(0.85),
    range40: ranges(0.95),
    range200: ranges(0.99),
    typicalRange9: typicalRange(0.8),
    typicalRange40: typicalRange(0.95),
    squares9: squares(0.8),
    squares200: squares(0.99),
    volume1: volume(0, 0.95),
    volume6: volume(0.7, 0.97),
    trend1: trend(0),
    trend12: trend(0.85),
    trend50: trend(0.96),
    rangeSeason: season(({ range }) => Math.log(range)),
    volumeSeason: season(({ logVolume }) => logVolume),
    saturday: nextIs(6),
    sunday: nextIs(0),
  };
  const riskAt = riskReader();
  return Object.entries(gauges).map(([name, gauge]): [string, Indicator] => [
    name,
    (now) => Math.max(-CLIP, Math.min(CLIP, gauge(riskAt(now)))),
  ]);
};

/** Reads each bar once, however many gauges ask. */
function riskReader(): (now: Now) => Risk {
  const [moveAt, varianceAt] = [logReturn(1), runningVariance()];
  let last: Risk | undefined;
  return (now) => {
    if (last?.time === now.time) return last;
    const move = moveAt(now);
    const variance = varianceAt(move ** 2);
    const range = Math.max(CALMEST * variance, parkinson(now) || move ** 2);
    last = { ...now, move, variance, range, logVolume: now.volume > 0 ? Math.log(now.volume) : NaN };
    return last;
  };
}

/** A fast mean less a slow one. */
function excess(fast: number, slow: number): Step {
  const [quick, steady] = [decaying(fast), decaying(slow)];
  return (value) => quick(value) - steady(value);
}

/** The usual value at the next bar's place in the week. Weekends have grown quieter over the years, so it forgets. */
function nextInWeek(bar: number): (time: number, value: number) => number {
  const places = new Map<number, Step>();
  const at = (time: number): Step => {
    const place = bar < 7 * DAY ? time % (7 * DAY) : 0;
    if (!places.has(place)) places.set(place, decaying(SEASON_DECAY));
    return places.get(place) as Step;
  };
  return (time, value) => {
    at(time)(value);
    return at(time + bar)(NaN);
  };
}
