import { pick, range } from '../core/arrays.ts';
import type { Interval } from '../stats/bootstrap.ts';
import { mean } from '../stats/moments.ts';
import { standardError } from '../stats/newey-west.ts';
import type { Scorecard } from './scorecard.ts';

/** A group of similar forecasts, and what came of them, with its 95% interval. */
export interface Reliability extends Interval {
  readonly calls: number;
  readonly forecast: number;
  readonly observed: number;
}

const MOST_GROUPS = 10;
const SMALLEST_GROUP = 50;

/** In groups of about equal size, from the lowest forecasts to the highest. Equal forecasts stay together. */
export function reliabilityOf({ rows, outcomes, horizon }: Scorecard, predictions: Float64Array): Reliability[] {
  const values = pick(predictions, rows);
  const order = range(0, values.length).sort((a, b) => values[a] - values[b]);
  const size = Math.ceil(
    values.length / Math.max(1, Math.min(MOST_GROUPS, Math.floor(values.length / SMALLEST_GROUP))),
  );
  const groups: Reliability[] = [];
  for (let start = 0, end = 0; start < order.length; start = end) {
    end = start + size;
    while (end < order.length && values[order[end]] === values[order[end - 1]]) end++;
    if (order.length - end < size / 2) end = order.length;
    const members = order.slice(start, end).sort();
    const own = pick(outcomes, members);
    const [observed, margin] = [mean(own), 1.96 * standardError(own, horizon)];
    groups.push({
      calls: own.length,
      forecast: mean(pick(values, members)),
      observed,
      low: observed - margin,
      high: observed + margin,
    });
  }
  return groups;
}
