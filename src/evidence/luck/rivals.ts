// Strategies that know nothing, on the same dates and at the same costs, after Aldo Flores Mendoza.

import { finalEquity } from '../../backtest/account.ts';
import { positionsOf } from '../../backtest/positions.ts';
import type { Traded } from '../../backtest/strategies.ts';
import { quantileOf } from '../../stats/quantile.ts';
import type { Random } from '../../stats/random.ts';

export interface Crowd {
  readonly strategies: number;
  /** Of their final equities. */
  readonly low: number;
  readonly median: number;
  readonly high: number;
  /** The share that ended with as much as the forecast, or more. */
  readonly asGood: number;
}

export interface FlipSweep extends Crowd {
  readonly alwaysLong: number;
  readonly beatingAlwaysLong: number;
}

export type RandomStrategy = 'coinFlip' | 'sameShare' | 'sameTurnover';

/** 1,000, or down to 200 where the bars are so many that those would take seconds. */
const crowdSize = (bars: number): number => Math.max(200, Math.min(1000, Math.floor(1e7 / bars)));

function crowdOf(finals: Float64Array, { close, calls, costs }: Traded): Crowd {
  const own = finalEquity(close, positionsOf(calls), costs);
  const sorted = finals.toSorted();
  const [low, median, high] = [0.05, 0.5, 0.95].map((share) => quantileOf(sorted, share));
  const asGood = finals.filter((final) => final >= own).length / finals.length;
  return { strategies: finals.length, low, median, high, asGood };
}

/** "Down until some bar, then up", for every bar, or for evenly spaced ones. The first is always long. */
export function flipSweep(traded: Traded): FlipSweep {
  const { close, down, costs } = traded;
  const paths = Math.min(close.length, crowdSize(close.length));
  const positions = new Float64Array(close.length).fill(1);
  const finals = Float64Array.from({ length: paths }, (_, path) =>
    finalEquity(close, positions.fill(down, 0, Math.floor((path * close.length) / paths)), costs),
  );
  const [alwaysLong] = finals;
  const beatingAlwaysLong = finals.filter((final) => final > alwaysLong).length;
  return { ...crowdOf(finals, traded), alwaysLong, beatingAlwaysLong };
}

export function randomStrategies(traded: Traded, random: Random): Record<RandomStrategy, Crowd> {
  const { close, calls, down, costs } = traded;
  const given = calls.sizes.filter((size) => !Number.isNaN(size));
  const sizes = calls.sizes.slice();
  const crowd = (strategy: () => (call: number) => number): Crowd => {
    const finals = Float64Array.from({ length: crowdSize(close.length) }, () => {
      const draw = strategy();
      for (let row = 0, call = 0; row < sizes.length; row++) if (!Number.isNaN(sizes[row])) sizes[row] = draw(call++);
      return finalEquity(close, positionsOf({ sizes, bars: calls.bars }), costs);
    });
    return crowdOf(finals, traded);
  };
  return {
    coinFlip: crowd(() => () => (random.bits() < 0 ? down : 1)),
    sameShare: crowd(() => () => given[random.below(given.length)]),
    // The forecast's own calls at the wrong time keep its long share, and its turnover to within one turn.
    sameTurnover: crowd(() => {
      const shift = 1 + random.below(given.length - 1);
      return (call) => given[(call + shift) % given.length];
    }),
  };
}
