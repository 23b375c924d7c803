import { columnOf, type Rows } from '../features/rows.ts';
import { mean, sampleDeviation } from '../stats/moments.ts';

export interface Scale {
  readonly centre: number;
  /** 1 for a constant. */
  readonly spread: number;
}

export function scaleOf(values: Float64Array): Scale {
  return { centre: mean(values), spread: sampleDeviation(values) || 1 };
}

/** Each feature's mean and deviation on the rows. */
export function scalesOf(rows: Rows): Scale[] {
  return rows.names.map((_, feature) => scaleOf(columnOf(rows, feature)));
}
