// The textbook forecasts of variance, from closes alone. For a big move, each feeds a logistic regression.
import { keep, mapped, pick, range } from '../core/arrays.ts';
import type { Checkpoint } from '../core/errors.ts';
import type { Outcomes, Rows } from '../features/rows.ts';
import { Window } from '../features/running.ts';
import { squaredReturns, trailingVariance } from '../features/variance.ts';
import { fitGarch, type Garch, garchTotal, garchVariances } from '../stats/garch.ts';
import { leastSquares } from '../stats/least-squares.ts';
import { LEAST_VARIANCE } from '../stats/loss.ts';
import { mean, sum } from '../stats/moments.ts';
import { Random } from '../stats/random.ts';
import { type State as Line, linear } from './linear.ts';

export const RISK_RULES = ['historical', 'ewma', 'garch', 'har'] as const;
export type RiskRule = (typeof RISK_RULES)[number];

/** A day, a week and a month of a market that never closes. */
const HAR_SPANS = [1, 7, 30];
/** Of the trailing variance. A regression can forecast less than nothing. */
const HAR_FLOOR = 0.1;

interface Forecaster<Fitted> {
  fit(rows: Rows, horizon: number): Fitted;
  /** The sum of the next `horizon` squared returns, for each of the rows. */
  predict(fitted: Fitted, rows: Rows, horizon: number): Float64Array;
}

const trainingSquares = ({ close, at }: Rows): Float64Array => squaredReturns(close).subarray(Math.max(1, at[0]));

const historical: Forecaster<number> = {
  fit: (rows) => mean(trainingSquares(rows)) || 0,
  predict: (variance, { at }, horizon) => mapped(at, () => horizon * variance),
};

const ewma: Forecaster<null> = {
  fit: () => null,
  predict: (_, { close, at }, horizon) => mapped(pick(trailingVariance(close), at), (variance) => horizon * variance),
};

const garch: Forecaster<Garch> = {
  fit: (rows) => fitGarch(trainingSquares(rows)),
  predict(fitted, { close, at }, horizon) {
    const next = garchVariances(fitted, squaredReturns(close).subarray(1));
    return mapped(at, (bar) => garchTotal(fitted, next[bar], horizon));
  },
};

function harColumns(close: Float64Array): Float64Array[] {
  const squares = squaredReturns(close);
  const means = HAR_SPANS.map((span) => {
    const window = new Window(span);
    return mapped(squares, (square) => {
      window.add(square);
      return window.mean;
    });
  });
  return [mapped(close, () => 1), ...means];
}

/** Corsi (2009). Each row is weighed by the inverse of its trailing variance, since plain least squares fits the few crashes alone. */
const har: Forecaster<number[]> = {
  fit({ close, at }, horizon) {
    const [squares, trailing] = [squaredReturns(close), trailingVariance(close)];
    const known = keep(at, (bar) => bar >= Math.min(HAR_SPANS[2], at.length >> 1) && bar + horizon < close.length);
    const weighed = (value: (bar: number) => number): Float64Array =>
      mapped(known, (bar) => value(bar) / trailing[bar]);
    const columns = harColumns(close).map((column) => weighed((bar) => column[bar]));
    return leastSquares(
      columns,
      weighed((bar) => sum(squares.subarray(bar + 1, bar + 1 + horizon))),
    );
  },
  predict(weights, { close, at }, horizon) {
    const [columns, trailing] = [harColumns(close), trailingVariance(close)];
    return mapped(at, (bar) =>
      Math.max(
        HAR_FLOOR * horizon * trailing[bar],
        weights.reduce((total, weight, i) => total + weight * columns[i][bar], 0),
      ),
    );
  },
};

const FORECASTERS: Record<RiskRule, Forecaster<unknown>> = { historical, ewma, garch, har };

export interface RiskState {
  readonly rule: RiskRule;
  readonly horizon: number;
  readonly fitted: unknown;
  /** From the logarithm of the variance to the chance of a big move. */
  readonly link?: Line;
}

function variances({ rule, fitted, horizon }: RiskState, rows: Rows): Float64Array {
  return mapped(FORECASTERS[rule].predict(fitted, rows, horizon), (variance) => Math.max(LEAST_VARIANCE, variance));
}

function logVariances(state: RiskState, rows: Rows): Rows {
  const values = variances(state, rows);
  return {
    names: ['variance'],
    values: Float32Array.from(values, Math.log),
    close: values,
    at: range(0, values.length),
  };
}

export async function fitRisk(
  rule: RiskRule,
  rows: Rows,
  outcomes: Outcomes,
  checkpoint: Checkpoint,
): Promise<RiskState> {
  const state = { rule, horizon: outcomes.horizon, fitted: FORECASTERS[rule].fit(rows, outcomes.horizon) };
  if (outcomes.kind === 'variance') return state;
  // As much as one imagined row of doubt, which keeps the slope finite where the big moves are few.
  const params = { penalty: 1 / rows.at.length, intercept: 'shrunk' } as const;
  const [link] = await linear.fit(logVariances(state, rows), outcomes, [{ params, random: new Random() }], checkpoint);
  return { ...state, link };
}

export async function predictRisk(state: RiskState, rows: Rows): Promise<Float64Array> {
  return state.link ? linear.predict(state.link, logVariances(state, rows)) : variances(state, rows);
}
