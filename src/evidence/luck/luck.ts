// Other ways to ask whether a forecast was lucky. They inform; none of them decides the verdict.
import { barReturns } from '../../backtest/metrics.ts';
import { tradedOf } from '../../backtest/strategies.ts';
import { YEAR } from '../../core/time.ts';
import { sampleDeviation, shapeMoments } from '../../stats/moments.ts';
import { Random } from '../../stats/random.ts';
import type { Period } from '../period.ts';
import { type Binomial, binomialTest, type PesaranTimmermann, pesaranTimmermann, separateCalls } from './calls.ts';
import {
  type BestDeparture,
  type BestTrade,
  type BreakEven,
  bestDeparture,
  bestTrade,
  breakEven,
} from './fragility.ts';
import type { Intervals } from './intervals.ts';
import type { Overfitting } from './overfitting.ts';
import { type Crowd, type FlipSweep, flipSweep, type RandomStrategy, randomStrategies } from './rivals.ts';
import { luckiestSharpe, probabilisticSharpe } from './sharpe.ts';
import { regimesOf, type Slice, type Stretch, slicesOf } from './stretches.ts';

/** How the forecast came to be chosen. */
export interface Choice {
  readonly tries: number;
  /** The tries' yearly Sharpe ratios on these dates, where they are known. */
  readonly sharpes?: readonly number[];
  readonly overfitting?: Overfitting | null;
}

export interface SharpeConfidence {
  /** That the true ratio is above 0. */
  readonly probabilistic: number;
  /** That it is above `luckiest`: the yearly ratio to expect of the best of so many worthless tries. */
  readonly deflated: number;
  readonly luckiest: number;
  readonly tries: number;
}

export interface Luck {
  readonly binomial: Binomial;
  readonly pesaranTimmermann: PesaranTimmermann | null;
  readonly intervals: Intervals;
  readonly sharpe: SharpeConfidence | null;
  /** Of the search on the validation dates. */
  readonly overfitting: Overfitting | null;
  readonly flipSweep: FlipSweep;
  readonly random: Readonly<Record<RandomStrategy, Crowd>>;
  readonly bestTrade: BestTrade | null;
  readonly bestDeparture: BestDeparture | null;
  readonly breakEven: BreakEven;
  readonly regimes: Readonly<Record<'bull' | 'bear', Stretch>>;
  readonly slices: readonly Slice[];
}

export function luckOf(period: Period, choice: Choice): Luck {
  const { card, prices, predictions, backtests, trading, intervals } = period;
  const calls = separateCalls(card, predictions.values);
  const traded = tradedOf(prices, predictions, trading);
  return {
    binomial: binomialTest(calls),
    pesaranTimmermann: pesaranTimmermann(calls),
    intervals,
    sharpe: sharpeConfidence(period, choice),
    overfitting: choice.overfitting ?? null,
    flipSweep: flipSweep(traded),
    random: randomStrategies(traded, new Random('random strategies')),
    bestTrade: bestTrade(backtests.model, predictions.times),
    bestDeparture: bestDeparture(traded, backtests.model, predictions.times),
    breakEven: breakEven(traded),
    regimes: regimesOf(period),
    slices: slicesOf(period),
  };
}

function sharpeConfidence(
  { backtests: { model }, prices }: Period,
  { tries, sharpes = [] }: Choice,
): SharpeConfidence | null {
  if (model.metrics.sharpe === null) return null;
  const returns = barReturns(model.equity);
  const toYearly = Math.sqrt(YEAR / prices.bar);
  const { skewness, kurtosis } = shapeMoments(returns);
  const record = { sharpe: model.metrics.sharpe / toYearly, returns: returns.length, skewness, kurtosis };
  // Tries that nobody has seen are taken to differ as much as independent ones would by chance.
  const variance =
    sharpes.length > 1 ? (sampleDeviation(Float64Array.from(sharpes)) / toYearly) ** 2 : 1 / returns.length;
  const luckiest = luckiestSharpe(tries, variance);
  return {
    probabilistic: probabilisticSharpe(record),
    deflated: probabilisticSharpe(record, luckiest),
    luckiest: luckiest * toYearly,
    tries,
  };
}
