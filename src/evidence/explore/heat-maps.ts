import { keep, pick, range } from '../../core/arrays.ts';
import type { Bars } from '../../core/types.ts';
import { labelsOf } from '../../features/labels.ts';
import { mean, sampleDeviation } from '../../stats/moments.ts';
import { comoments, present } from '../../stats/pairwise.ts';
import { defined } from './description.ts';
import type { PeriodKind } from './periods.ts';
import type { Series } from './series.ts';

export const FEWEST_ROWS = 10;

export type MapName = 'all' | PeriodKind | 'before-big-moves';

/** Pearson's correlation of every series with every other, in their order. NaN where too few rows have both. */
export type Matrix = readonly Float64Array[];

export interface HeatMap {
  readonly name: MapName;
  readonly bars: number;
  /** How many pairs of series reach the cut. */
  readonly pairs: { readonly levels: number; readonly changes: number };
  /** The series whose level reaches the cut against the price, closest first. */
  readonly closest: readonly { readonly name: string; readonly levels: number; readonly changes: number | null }[];
  readonly levels: Matrix;
  readonly changes: Matrix;
}

export function heatMap(name: MapName, series: readonly Series[], rows: Int32Array, cut: number): HeatMap {
  const take = name === 'all' || name === 'before-big-moves' ? pick : withinPeriods;
  const [levels, changes] = (['values', 'changes'] as const).map((form) =>
    matrixOf(series.map((each) => take(each[form], rows))),
  );
  const reaches = (r: number): boolean => Math.abs(r) >= cut;
  const pairsIn = (matrix: Matrix): number =>
    matrix.reduce((pairs, row, i) => pairs + row.subarray(0, i).filter(reaches).length, 0);
  const closest = series
    .map((each, i) => ({ name: each.name, levels: levels[0][i], changes: defined(changes[0][i]) }))
    .filter((each, i) => i > 0 && reaches(each.levels))
    .sort((a, b) => Math.abs(b.levels) - Math.abs(a.levels));
  const pairs = { levels: pairsIn(levels), changes: pairsIn(changes) };
  return { name, bars: rows.length, pairs, closest, levels, changes };
}

/** As z-scores within each unbroken run of the rows. Pooled as they are, bull markets would show only the trend between them. */
function withinPeriods(all: Float64Array, rows: Int32Array): Float64Array {
  const values = pick(all, rows);
  for (let start = 0, end = 1; start < rows.length; start = end++) {
    while (rows[end] === rows[end - 1] + 1) end++;
    const run = values.subarray(start, end);
    const known = present(run);
    const [centre, deviation] = [mean(known), sampleDeviation(known) || NaN];
    for (let i = 0; i < run.length; i++) run[i] = (run[i] - centre) / deviation;
  }
  return values;
}

function matrixOf(columns: readonly Float64Array[]): Matrix {
  const matrix = columns.map(() => new Float64Array(columns.length));
  for (let i = 0; i < columns.length; i++) {
    for (let j = 0; j <= i; j++) {
      const { n, correlation } = comoments(columns[i], columns[j]);
      matrix[i][j] = matrix[j][i] = n < FEWEST_ROWS ? NaN : correlation;
    }
  }
  return matrix;
}

/** The rows within `before` bars of a close that is more than `move` above or below the last. */
export function rowsBeforeMoves(bars: Bars, move: number, before: number): Int32Array {
  const { values } = labelsOf(bars, { name: 'big-move', horizon: 1, move });
  const near = new Uint8Array(values.length);
  values.forEach((big, row) => {
    if (big === 1) near.fill(1, Math.max(0, row + 1 - before), row + 1);
  });
  return keep(range(0, near.length), (row) => near[row] === 1);
}
