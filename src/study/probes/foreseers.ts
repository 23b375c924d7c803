// Which columns and features alone call the outcome too well.
import { mapped, minBy } from '../../core/arrays.ts';
import { count, percent } from '../../core/format.ts';
import { formatTime } from '../../core/time.ts';
import type { Panel } from '../../data/panel.ts';
import { foresightOf, type Moves, SINGLE_BARS } from '../../evidence/foresight.ts';
import type { Basis, Suspicion } from '../../evidence/verdict.ts';
import { labelsOf, type Target } from '../../features/labels.ts';
import { columnOf, type Rows } from '../../features/rows.ts';
import { trailingVariance } from '../../features/variance.ts';
import { LEAST_VARIANCE } from '../../stats/loss.ts';
import { present } from '../../stats/pairwise.ts';
import { quantileOf } from '../../stats/quantile.ts';
import type { Stage } from '../stage.ts';
import { feeds } from './sources.ts';

/** A label that was left in a file may be for another horizon than the study's. */
const OTHER_HORIZONS = [2, 3, 7, 14, 30];
/** A leak in part of the dates is diluted in the whole. */
const STRETCHES = 6;
export const CHECK_DATES = 'Check that it is dated by the period that it describes, and when it is published.';

/** Columns, and then features that none of those explains, which alone call the outcome too well. */
export function foreseers({ panel, card }: Stage, rows: Rows, horizon: number, basis: Basis): Suspicion[] {
  const moves = movesOf(panel, rows, horizon, Boolean(card(horizon).risk));
  const suspect = (kind: string, name: string, views: Record<string, Float64Array>) => {
    const found = Object.entries(views).flatMap(([view, series]) => {
      const foresight = foresightOf(series, moves);
      return foresight ? [{ ...foresight, view, kind, name }] : [];
    });
    return found.length > 0 ? [minBy(found, ({ accuracy }) => -accuracy)] : [];
  };
  const columns = panel.columns.flatMap(({ name, values }) => {
    const view = (of: (row: number) => number): Float64Array => mapped(rows.at, of);
    return suspect('column', name, {
      value: view((row) => values[row]),
      // A flag gives the future away only as it turns.
      'latest change': view((row) => values[row] - values[row - 1] || NaN),
      'ratio to the close': view((row) => values[row] / panel.close[row]),
    });
  });
  const features = rows.names.flatMap((name, i) =>
    columns.some((column) => feeds(column.name, [name])) ? [] : suspect('feature', name, { value: columnOf(rows, i) }),
  );
  return [...columns, ...features]
    .sort((a, b) => b.accuracy - a.accuracy)
    .map(({ kind, name, view, moves: { what }, accuracy, n }) => ({
      code: 'too-good',
      cause: `the ${kind} ${JSON.stringify(name)} foretells the outcome too well to be true`,
      message:
        `The ${kind} ${JSON.stringify(name)} seems to hold the future: one threshold on its ${view} calls ${what} right on ` +
        `${percent(accuracy)} of ${count(n, `${basis} bar`)}. ${kind === 'column' ? CHECK_DATES : 'Check what it is computed from.'}`,
    }));
}

/** The side of the outcome and of each of its first bars, for the rows of a stage. For a target of risk, their sizes too. */
function movesOf(panel: Panel, { at }: Rows, horizon: number, risk: boolean): (Moves & { what: string })[] {
  const trailing = trailingVariance(panel.close);
  const spans = Array.from({ length: Math.min(horizon, SINGLE_BARS) }, (_, ahead) => ({
    bars: 1,
    ahead,
    what: ahead === 0 ? 'the next bar' : `the bar ${ahead + 1} ahead`,
  }));
  for (const bars of new Set([horizon, ...OTHER_HORIZONS]))
    if (bars > 1) spans.push({ bars, ahead: 0, what: `the next ${bars} bars` });
  const moves = spans.flatMap(({ bars, ahead, what }) => {
    const after = (name: Target['name']): Float64Array => {
      const { values } = labelsOf(panel, { name, horizon: bars });
      return mapped(at, (row) => values[row + ahead] ?? NaN);
    };
    // No honest rule is being sought at another horizon, so luck needs less room there.
    const side = {
      values: after('direction'),
      horizon: bars,
      what,
      margin: bars > 1 && bars !== horizon ? 2 : undefined,
    };
    if (!risk) return side;
    // Against the trailing variance, which leaves of real clustering far too little to trip the test.
    const surprises = mapped(after('volatility'), (variance, i) =>
      variance > LEAST_VARIANCE ? variance / trailing[at[i]] : NaN,
    );
    const median = quantileOf(present(surprises).sort(), 0.5);
    return [
      side,
      { values: mapped(surprises, (surprise) => surprise - median), horizon: bars, what: `the size of ${what}` },
    ];
  });
  const stretches = Array.from({ length: STRETCHES }, (_, i) => {
    const [start, end] = [i, i + 1].map((edge) => Math.floor((edge * at.length) / STRETCHES));
    const values = moves[0].values.slice().fill(NaN, 0, start).fill(NaN, end);
    return { values, horizon: 1, what: `the next bar, from ${formatTime(panel.times[at[start]])},` };
  });
  return [...moves, ...stretches];
}
