import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import { pick } from '../core/arrays.ts';
import { LOSSES } from '../stats/loss.ts';
import { dot, mean, rootMeanSquare } from '../stats/moments.ts';
import { standardError } from '../stats/newey-west.ts';
import type { Scorecard } from './scorecard.ts';

/**
 * Clark and West's (2007) one-sided p-value for a forecast that nests its baseline. Their adjusted difference of
 * squared errors reduces to twice the baseline's error times the forecast's departure from the baseline. For a variance
 * both are relative, as QLIKE's are.
 */
export function clarkWest({ kind, rows, outcomes, baseline, horizon }: Scorecard, predictions: Float64Array): number {
  const terms = pick(predictions, rows).map((value, i) => {
    const usual = baseline.values[i];
    return kind === 'variance'
      ? (outcomes[i] / usual - 1) * Math.log(value / usual)
      : 2 * (outcomes[i] - usual) * (value - usual);
  });
  const gain = mean(terms);
  if (Math.abs(gain) <= 1e-12 * mean(baseline.losses)) return 1;
  return normalCdf(-gain / standardError(terms, horizon), 0, 1);
}

/**
 * The same against even odds or no change. Its variance is that of a random walk's overlapping outcomes, after Hodrick
 * (1992). Estimated from the terms themselves, it is far too small for a slow forecast that follows the price.
 */
export function againstChance({ kind, rows, outcomes, horizon }: Scorecard, predictions: Float64Array): number {
  const [leans, moves] = [pick(predictions, rows), outcomes].map((values) =>
    values.map((value) => value - LOSSES[kind].neutral),
  );
  let [standing, squares] = [0, 0];
  for (let i = 0; i < leans.length + horizon - 1; i++) {
    standing += (leans[i] ?? 0) - (leans[i - horizon] ?? 0);
    squares += standing ** 2;
  }
  const error = rootMeanSquare(moves) * Math.sqrt(squares / horizon);
  return error > 0 ? normalCdf(-dot(leans, moves) / error, 0, 1) : 1;
}
