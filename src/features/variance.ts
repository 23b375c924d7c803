// The trailing variance, and the variance target as a multiple of it.
import { mapped } from '../core/arrays.ts';
import { LEAST_VARIANCE } from '../stats/loss.ts';
import type { Outcomes, Rows } from './rows.ts';
import { decaying } from './running.ts';

/** RiskMetrics' daily decay. */
const DECAY = 0.94;
/** Stands in at the first bar, before any return. */
const FIRST_VARIANCE = 1e-4;
/** One crash can be hundreds of times the usual variance, and would decide a whole fit. */
const WILDEST = 30;

/** The squared logarithmic return into each bar. The first is NaN. */
export function squaredReturns(close: Float64Array): Float64Array {
  return mapped(close, (price, bar) => Math.log(price / close[bar - 1]) ** 2);
}

/** From each squared return in turn, their exponentially weighted mean: the EWMA forecast for the next bar. */
export function runningVariance(): (square: number) => number {
  const average = decaying(DECAY);
  return (square) => {
    const variance = average(square);
    return Number.isNaN(variance) ? FIRST_VARIANCE : Math.max(LEAST_VARIANCE, variance);
  };
}

export function trailingVariance(close: Float64Array): Float64Array {
  return mapped(squaredReturns(close), runningVariance());
}

/** Variances as multiples of the trailing one, which look the same in calm years and wild ones. Other outcomes stay. */
export function relativeOutcomes({ close, at }: Rows, outcomes: Outcomes): Outcomes {
  if (outcomes.kind !== 'variance') return outcomes;
  const trailing = trailingVariance(close);
  return {
    ...outcomes,
    values: mapped(outcomes.values, (value, i) => Math.min(WILDEST, value / (outcomes.horizon * trailing[at[i]]))),
  };
}

export function absoluteVariances({ close, at }: Rows, multiples: Float64Array, horizon: number): Float64Array {
  const trailing = trailingVariance(close);
  return mapped(multiples, (multiple, i) => multiple * horizon * trailing[at[i]]);
}
