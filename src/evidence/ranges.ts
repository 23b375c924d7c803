// Price ranges from a forecast of variance, by the adaptive conformal inference of Gibbs and Candès (2021).
import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import { indexFrom, mapped, presentIn } from '../core/arrays.ts';
import type { Bars } from '../core/types.ts';
import { labelsOf } from '../features/labels.ts';
import { mean } from '../stats/moments.ts';

export const COVERAGES = [0.5, 0.8, 0.95] as const;

/** How many of the latest misses, in forecast deviations, set the width; and how many it takes to trust them. */
const MEMORY = 500;
const FEWEST = 30;
/** Outcomes that overlap say less each, so more are kept, up to this many times as many. */
const MOST_OVERLAP = 10;
/** How far each outcome moves the quantile that is asked for. */
const STEP = 0.005;

/** Forecasts of variance for the last rows of some bars, with the logarithmic move that followed each, or NaN. */
export interface VarianceRecord {
  readonly horizon: number;
  readonly variances: Float64Array;
  readonly moves: Float64Array;
}

export function varianceRecord(
  bars: Pick<Bars, 'bar' | 'times' | 'close'>,
  variances: Float64Array,
  horizon: number,
): VarianceRecord {
  const returns = labelsOf(bars, { name: 'price', horizon }).values.subarray(-variances.length);
  return { horizon, variances, moves: mapped(returns, Math.log1p) };
}

const normalWidth = (coverage: number): number => normalQuantile((1 + coverage) / 2, 0, 1);

/** For each row, how far either way the logarithm of the price may move. It uses only outcomes that were known by then. */
export function conformalWidths({ horizon, variances, moves }: VarianceRecord, coverage: number): Float64Array {
  const widths = new Float64Array(variances.length);
  const [latest, sorted] = [[] as number[], [] as number[]];
  let asked = coverage;
  for (let row = 0; row < widths.length; row++) {
    const known = row - horizon;
    if (known >= 0 && !Number.isNaN(moves[known])) {
      const size = Math.abs(moves[known]);
      // Outcomes that overlap miss together, so each counts for less.
      asked += (STEP / horizon) * (coverage - Number(size <= widths[known]));
      const score = size / Math.sqrt(variances[known]);
      sorted.splice(indexFrom(sorted, score), 0, score);
      if (latest.push(score) > MEMORY * Math.min(horizon, MOST_OVERLAP))
        sorted.splice(indexFrom(sorted, latest.shift() as number), 1);
    }
    const place = Math.max(0, Math.min(sorted.length - 1, Math.ceil(asked * (sorted.length + 1)) - 1));
    widths[row] = Math.sqrt(variances[row]) * (sorted.length < FEWEST ? normalWidth(coverage) : sorted[place]);
  }
  return widths;
}

export interface RangeScore {
  /** The share of the outcomes inside. */
  readonly covered: number;
  /** Gneiting and Raftery's interval score, of the logarithm of the price: the width, plus a penalty for each miss. */
  readonly score: number;
}

export interface RangeScores extends RangeScore {
  readonly coverage: number;
  /** The normal interval around GARCH's variance. */
  readonly garch: RangeScore;
}

/** `garch` has the last of the rows, which are those that are scored. */
export function rangeScores(record: VarianceRecord, garch: Float64Array): RangeScores[] {
  const moves = record.moves.subarray(-garch.length);
  const known = presentIn(moves);
  return COVERAGES.map((coverage) => {
    const scored = (widths: Float64Array): RangeScore => {
      const beyond = mapped(known, (row) => Math.max(0, Math.abs(moves[row]) - widths[row]));
      const scores = mapped(known, (row, i) => 2 * widths[row] + (2 / (1 - coverage)) * beyond[i]);
      return { covered: mean(mapped(beyond, (miss) => Number(miss === 0))), score: mean(scores) };
    };
    const width = normalWidth(coverage);
    const normal = mapped(garch, (variance) => width * Math.sqrt(variance));
    return { coverage, ...scored(conformalWidths(record, coverage).subarray(-garch.length)), garch: scored(normal) };
  });
}
