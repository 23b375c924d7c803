import { barReturns } from '../../backtest/metrics.ts';
import { pick } from '../../core/arrays.ts';
import { YEAR } from '../../core/time.ts';
import { type Interval, intervalOf, StationaryBootstrap } from '../../stats/bootstrap.ts';
import { Random } from '../../stats/random.ts';
import type { Period } from '../period.ts';
import { lossesOn, type Scorecard } from '../scorecard.ts';
import { hitsOf } from '../scores.ts';
import { meanBlock } from '../spa.ts';

const RESAMPLES = 1999;

export interface Intervals {
  readonly accuracy: Interval;
  readonly skill: Interval;
  /** Yearly, after costs. */
  readonly sharpe: Interval | null;
}

/** Resamples `n` rows in blocks as long as the deciding test's. */
export function bootstrapFor(n: number, horizon: number, bar: number): StationaryBootstrap {
  return new StationaryBootstrap(n, meanBlock(n, horizon, bar), new Random('interval', n), RESAMPLES);
}

export function intervalsOf({
  card,
  prices: { bar },
  predictions,
  backtests,
  trading,
}: Omit<Period, 'intervals'>): Intervals {
  const bootstrap = bootstrapFor(card.rows.length, card.horizon, bar);
  const returns = barReturns(backtests.model.equity).map((gain) => gain - (trading.riskFree * bar) / YEAR);
  const sharpe = (): Interval => {
    const own =
      returns.length === card.rows.length ? bootstrap : bootstrapFor(returns.length, predictions.horizon, bar);
    const squares = own.means(returns.map((gain) => gain ** 2));
    // A resample that misses every trade has no ratio, and no gain either.
    const ratios = own.means(returns).map((gain, i) => gain / Math.sqrt(((squares[i] - gain ** 2) * bar) / YEAR));
    return intervalOf(ratios.map((ratio) => (Number.isFinite(ratio) ? ratio : 0)));
  };
  return {
    accuracy: intervalOf(bootstrap.means(hitsOf(card, predictions.values))),
    skill: intervalOf(skills(card, predictions.values, bootstrap)),
    sharpe: backtests.model.metrics.sharpe === null ? null : sharpe(),
  };
}

function skills(card: Scorecard, values: Float64Array, bootstrap: StationaryBootstrap): Float64Array {
  const baselines = bootstrap.means(card.baseline.losses);
  const losses = bootstrap.means(lossesOn(card, pick(values, card.rows)));
  return losses.map((loss, i) => (baselines[i] > 0 ? 1 - loss / baselines[i] : 0));
}
