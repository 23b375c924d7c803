import { allStandardised, type FeatureSet, type Indicator, type Now } from './feature.ts';
import { logReturn } from './returns.ts';
import { sma } from './running.ts';

/** Parkinson's (1980) estimate of a bar's variance, from its high and low. */
export function parkinson({ high, low }: Now): number {
  return low > 0 ? Math.log(high / low) ** 2 / (4 * Math.LN2) : NaN;
}

/** The deviation per bar, from the ranges of the last `size` bars. */
export function rangeVolatility(size: number): Indicator {
  const average = sma(size);
  return (now) => root(average(parkinson(now)));
}

function realisedVolatility(size: number): Indicator {
  const [move, average] = [logReturn(1), sma(size)];
  return (now) => root(average(move(now) ** 2));
}

// A running mean of squares can round to just under zero.
const root = (variance: number): number => Math.sqrt(Math.max(0, variance));

export const volatility: FeatureSet = () =>
  allStandardised({
    rangeVolatility1: rangeVolatility(1),
    rangeVolatility7: rangeVolatility(7),
    rangeVolatility30: rangeVolatility(30),
    realisedVolatility7: realisedVolatility(7),
    realisedVolatility30: realisedVolatility(30),
    closeInRange: ({ high, low, close }) => (high > low ? (close - low) / (high - low) : NaN),
  });
