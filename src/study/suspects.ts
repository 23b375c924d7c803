// What makes a verdict `suspect`, by name.

import { mapped, minBy } from '../core/arrays.ts';
import { count, fixed, percent, quote } from '../core/format.ts';
import { Memo } from '../core/memo.ts';
import { formatTime } from '../core/time.ts';
import type { Panel } from '../data/panel.ts';
import { foresightOf, type Moves, SINGLE_BARS } from '../evidence/foresight.ts';
import { lookAheadTest } from '../evidence/look-ahead.ts';
import type { Scores } from '../evidence/scores.ts';
import { type Basis, isIncredible, LEVELS, type Suspicion } from '../evidence/verdict.ts';
import { labelsOf, type Target } from '../features/labels.ts';
import { featureRows } from '../features/matrix.ts';
import { columnOf, type Rows } from '../features/rows.ts';
import { trailingVariance } from '../features/variance.ts';
import { LEAST_VARIANCE } from '../stats/loss.ts';
import { correlation } from '../stats/moments.ts';
import { present } from '../stats/pairwise.ts';
import { quantileOf } from '../stats/quantile.ts';
import { isModule, partName } from './modules.ts';
import type { LeakCheck } from './probes/results.ts';
import { feeds } from './probes/sources.ts';
import type { Context } from './search/recording.ts';
import type { Stage } from './stage.ts';
import type { Study } from './study.ts';
import { horizonOf } from './trial.ts';
import { winnerOf } from './validation.ts';

const MOST_NAMED = 5;
/** A label that was left in a file may be for another horizon than the study's. */
const OTHER_HORIZONS = [2, 3, 7, 14, 30];
/** A leak in part of the dates is diluted in the whole. */
const STRETCHES = 6;
/** A forecast that is right on 75% of the bars would reach about a half. Sizes can honestly be foreseen far better. */
const MOST_EXPLAINED = { returns: 0.8, sizes: 0.95 };
const CHECK_DATES = 'Check that it is dated by the period that it describes, and when it is published.';

const screenings = new Memo<Context, Suspicion[]>();

/** `stage` and `scores` are those that decide. Validation is screened for foresight in any case. */
export function suspicionsOf(context: Context, stage: Stage, scores: Scores): Suspicion[] {
  // An opening and its report ask the same.
  return screenings.get(context, scores, () => screen(context, stage, scores));
}

function screen(context: Context, stage: Stage, scores: Scores): Suspicion[] {
  const { study, record } = context;
  const winner = winnerOf(record);
  const horizon = horizonOf(study.settings, winner);
  const rows = featuresOf(study, stage);
  const isHoldout = stage !== context.stage;
  const earlier = isHoldout ? foreseers(context.stage, featuresOf(study, context.stage), horizon, 'validation') : [];
  const seers = earlier.length > 0 ? earlier : foreseers(stage, rows, horizon, isHoldout ? 'holdout' : 'validation');
  const claimsEdge = seers.length === 0 && scores.pValue < LEVELS.validation;
  const named = [
    ...leakSuspicions(record.probes?.leakCheck),
    ...(claimsEdge ? smoothers(stage.panel, Boolean(scores.risk)) : seers),
  ];
  if (!isIncredible(scores, horizon) || named.some(({ onlyEdge }) => !onlyEdge)) return named;

  const card = stage.card(horizon);
  const at = card.rows.map((row) => rows.at[row]);
  const links = rows.names.map((name, i) => ({ name, link: correlation(columnOf({ ...rows, at }, i), card.outcomes) }));
  const { name, link } = minBy(links, (each) => -Math.abs(each.link));
  const step = isModule(winner.model)
    ? `Check that ${winner.model} reads no data for itself.`
    : `The feature closest to the outcome is ${quote(name)}, with a correlation of ${fixed(link)}. ${CHECK_DATES}`;
  const message = `${scores.risk ? `A skill of ${percent(scores.skill)} is too high` : `${percent(scores.accuracy)} is too accurate`} to be true. ${step}`;
  return [{ code: 'too-good', cause: `the model ${winner.model} is too accurate to be true`, message }, ...named];
}

function featuresOf({ settings, parts }: Study, { panel, folds }: Stage): Rows {
  const rows = featureRows(
    panel,
    settings.features.map((set) => parts.featureSets[partName(set)]),
  );
  return { ...rows, at: rows.at.subarray(folds[0].start, folds[folds.length - 1].end) };
}

function leakSuspicions(check: LeakCheck | undefined): Suspicion[] {
  return (check?.models ?? []).flatMap(({ model, outcome, cut }): Suspicion[] => {
    if (outcome === 'passed') return [];
    if (outcome === 'leaks') {
      const message = `${model} fails the leak check: its forecasts up to ${cut} changed once the later data had. It must use only the rows that it is given, and remember nothing from one trial to the next.`;
      return [{ code: 'leak', cause: `the model ${model} reads the future`, message }];
    }
    const why =
      outcome === 'failed'
        ? `it gave no forecasts when it was refitted around ${cut}`
        : 'the same data gave it other forecasts. Draw random numbers only from the `random` that `fit` is given';
    const message = `${model} cannot be checked for leaks, and so cannot earn an edge: ${why}.`;
    return [{ code: 'unchecked', cause: `the model ${model} cannot be checked for leaks`, message, onlyEdge: true }];
  });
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

/** Columns, and then features that none of those explains, which alone call the outcome too well. */
function foreseers({ panel, card }: Stage, rows: Rows, horizon: number, basis: Basis): Suspicion[] {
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
    .slice(0, MOST_NAMED)
    .map(({ kind, name, view, moves: { what }, accuracy, n }) => ({
      code: 'too-good',
      cause: `the ${kind} ${JSON.stringify(name)} foretells the outcome too well to be true`,
      message:
        `The ${kind} ${JSON.stringify(name)} seems to hold the future: one threshold on its ${view} calls ${what} right on ` +
        `${percent(accuracy)} of ${count(n, `${basis} bar`)}. ${kind === 'column' ? CHECK_DATES : 'Check what it is computed from.'}`,
    }));
}

/** Columns that were computed from later prices: from the returns or, for a target of risk, from their sizes too. */
function smoothers({ close, columns }: Panel, risk: boolean): Suspicion[] {
  const growth = (values: Float64Array): Float64Array =>
    mapped(values, (value, row) => Math.log(value / values[row - 1]));
  const returns = growth(close);
  const byReturns = lookAheadTest(returns, MOST_EXPLAINED.returns);
  const sizes = risk ? [returns.map(Math.abs), returns.map((each) => each ** 2)] : [];
  const bySizes = sizes.map((each) => lookAheadTest(each, MOST_EXPLAINED.sizes));
  const found = columns.flatMap(({ name, values }): Suspicion[] => {
    const share =
      byReturns(growth(values)) ??
      byReturns(values) ??
      bySizes[0]?.(values) ??
      bySizes[1]?.(values) ??
      bySizes[1]?.(values.map((value) => value ** 2));
    if (share === undefined) return [];
    const column = `column ${JSON.stringify(name)}`;
    const message = `The ${column} seems to be computed from later prices, as a centred moving average is: they explain ${percent(share)} of what earlier prices leave of it. Compute it from the past alone, or give it a --lag that covers its window.`;
    return [{ code: 'too-good', cause: `the ${column} is computed from later prices`, message }];
  });
  return found.slice(0, MOST_NAMED);
}
