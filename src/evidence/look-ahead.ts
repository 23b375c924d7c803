// Whether a series was computed from later prices, as a centred moving average is. Such a series calls single bars too
// badly to stand out, but the later moves account for nearly all of it that the earlier ones leave.
import { keep, mapped, pick, range } from '../core/arrays.ts';
import { hashOf } from '../core/hash.ts';
import { Memo } from '../core/memo.ts';
import { regressionOn } from '../stats/least-squares.ts';
import { dot, mean } from '../stats/moments.ts';

/** Moves are summed between these distances in bars, both ways. Wider sums further out keep the regression small. */
const REACHES = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 17, 20, 25, 30, 37, 45, 55, 70, 85, 100];
const ROWS = { fewest: 300, most: 2000 };
/** Sums reach over no more of the rows than this, or they would be slow enough to fit any trend. */
const FURTHEST = 1 / 15;

/**
 * The test for series on the rows of `moves`, each of which is the move up to its row. It gives the share of what earlier
 * moves leave unexplained that later ones explain, if that is over `most`. Missing values are NaN.
 */
export function lookAheadTest(moves: Float64Array, most: number): (series: Float64Array) => number | undefined {
  const totals = new Float64Array(moves.length + 1);
  for (let row = 0; row < moves.length; row++) totals[row + 1] = totals[row] + (moves[row] || 0);
  const upTo = (row: number): number => totals[Math.max(0, Math.min(moves.length, row + 1))];
  const sums = (side: number): Float64Array[] =>
    REACHES.slice(1).map((far, i) => mapped(moves, (_, row) => upTo(row + side * far) - upTo(row + side * REACHES[i])));
  const [ones, earlier, later] = [mapped(moves, () => 1), sums(-1), sums(1)];

  const regressions = new Memo<Float64Array, ReturnType<typeof regressionOn>>();

  return (series) => {
    const present = keep(range(0, series.length), (row) => Number.isFinite(series[row]));
    if (present.length < ROWS.fewest) return undefined;
    const depth = REACHES.findLastIndex((reach) => reach <= FURTHEST * present.length);
    const rows = keep(present, (row) => row > REACHES[depth] && row + REACHES[depth] < series.length).subarray(
      -ROWS.most,
    );
    const past = [ones, ...earlier.slice(0, depth)];
    const models = [[ones], past, [...past, ...later.slice(0, depth)]];
    const halves = [rows.subarray(0, rows.length >> 1), rows.subarray(rows.length >> 1)];
    const shares: number[] = [];
    // Each half is predicted from the other, since slow series fit each other by chance.
    for (const [fitted, scored] of [halves, halves.toReversed()]) {
      const [flat, before, both] = models.map((columns) => {
        const regression = regressions.get(moves, [columns.length, hashOf(fitted)], () =>
          regressionOn(columns.map((column) => pick(column, fitted))),
        );
        return squaredError(columns, regression(pick(series, fitted)), series, scored);
      });
      const share = 1 - both / Math.min(flat, before);
      // What is left of a series that the past explains wholly is rounding.
      if (!(share > most && before > 1e-6 * flat)) return undefined;
      shares.push(share);
    }
    return mean(shares);
  };
}

function squaredError(
  columns: readonly Float64Array[],
  weights: readonly number[],
  series: Float64Array,
  rows: Int32Array,
): number {
  const errors = pick(series, rows);
  for (const [i, column] of columns.entries())
    for (let place = 0; place < rows.length; place++) errors[place] -= weights[i] * column[rows[place]];
  return dot(errors, errors);
}
