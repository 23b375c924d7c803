// Bailey and López de Prado's probabilistic (2012) and deflated (2014) Sharpe ratios. All ratios here are per bar.
import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';

const EULER_MASCHERONI = 0.5772156649015329;

export interface TrackRecord {
  readonly sharpe: number;
  readonly returns: number;
  readonly skewness: number;
  /** Plain, not excess: 3 for normal returns. */
  readonly kurtosis: number;
}

/** The confidence that the true ratio is above `benchmark`. */
export function probabilisticSharpe({ sharpe, returns, skewness, kurtosis }: TrackRecord, benchmark = 0): number {
  const variance = (1 - skewness * sharpe + ((kurtosis - 1) / 4) * sharpe ** 2) / (returns - 1);
  return normalCdf((sharpe - benchmark) / Math.sqrt(variance), 0, 1);
}

/** The best ratio to expect of so many worthless tries, whose ratios have this variance. */
export function luckiestSharpe(tries: number, variance: number): number {
  if (tries < 2) return 0;
  const beyond = (odds: number): number => normalQuantile(1 - 1 / odds, 0, 1);
  return Math.sqrt(variance) * ((1 - EULER_MASCHERONI) * beyond(tries) + EULER_MASCHERONI * beyond(tries * Math.E));
}
