import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import { mean, rootMeanSquare } from '../stats/moments.ts';
import { standardError } from '../stats/newey-west.ts';
import type { Scorecard } from './scorecard.ts';

export interface PriceErrors {
  readonly rmse: number;
  readonly mae: number;
  /** A fraction of the actual price. */
  readonly mape: number;
}

/** Forecasts of returns, scored as the prices that they imply, beside the forecast that the price stays as it is. */
export interface PriceScores {
  readonly model: PriceErrors;
  readonly martingale: PriceErrors;
  /** One-sided: how often luck gives squared errors this far under the martingale's. It is not corrected for tries. */
  readonly dieboldMariano: { readonly statistic: number; readonly pValue: number };
}

export function priceScores({ rows, close, outcomes, horizon }: Scorecard, predictions: Float64Array): PriceScores {
  const model = close.map((price, i) => price * (outcomes[i] - predictions[rows[i]]));
  const martingale = close.map((price, i) => price * outcomes[i]);
  const summary = (errors: Float64Array): PriceErrors => ({
    rmse: rootMeanSquare(errors),
    mae: mean(errors.map(Math.abs)),
    mape: mean(errors.map((error, i) => Math.abs(error) / (close[i] + martingale[i]))),
  });
  // Diebold and Mariano (1995), with errors that allow for forecasts that overlap.
  const gains = martingale.map((error, i) => error ** 2 - model[i] ** 2);
  const error = standardError(gains, horizon);
  const statistic = error > 0 ? mean(gains) / error : 0;
  const dieboldMariano = { statistic, pValue: error > 0 ? normalCdf(-statistic, 0, 1) : 1 };
  return { model: summary(model), martingale: summary(martingale), dieboldMariano };
}
