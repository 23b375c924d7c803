import { callsUp } from '../backtest/positions.ts';
import { mapped, minBy, pick, presentIn } from '../core/arrays.ts';
import type { Kind, Labels, Predictions } from '../core/types.ts';
import { lossesOf } from '../stats/loss.ts';
import { mean } from '../stats/moments.ts';
import { quantileOf } from '../stats/quantile.ts';

/** What every forecast for some dates is scored against: the known outcomes, and the best baseline on them. */
export interface Scorecard {
  readonly kind: Kind;
  readonly risk?: boolean;
  /** The forecasts are bare calls, with no confidence to score, so the loss is 1 for a wrong one. */
  readonly bare?: boolean;
  /** How many calls overlap: the horizon, where every bar has a call. */
  readonly horizon: number;
  /** Which predictions have a known outcome. The other arrays follow this one. */
  readonly rows: Int32Array;
  readonly times: Float64Array;
  /** The price when each call was made. */
  readonly close: Float64Array;
  readonly outcomes: Float64Array;
  readonly baseline: { readonly name: string; readonly values: Float64Array; readonly losses: Float64Array };
  /** All of them, for every row. */
  readonly baselines: ReadonlyMap<string, Predictions>;
}

/** `labels`, `close` and each baseline's predictions are for the same rows. */
export function scorecardOf(
  labels: Omit<Labels, 'knownAt'> & Pick<Scorecard, 'bare'>,
  close: Float64Array,
  baselines: ReadonlyMap<string, Predictions>,
): Scorecard {
  const { kind, risk, horizon, bare } = labels;
  const rows = presentIn(labels.values);
  const outcomes = pick(labels.values, rows);
  const scored = [...baselines].map(([name, predictions]) => {
    const values = pick(predictions.values, rows);
    return { name, values, losses: lossesOn({ kind, bare, outcomes }, values) };
  });
  const [{ times }] = baselines.values();
  return {
    kind,
    risk,
    bare,
    baselines,
    horizon,
    rows,
    times: pick(times, rows),
    close: pick(close, rows),
    outcomes,
    baseline: minBy(scored, ({ losses }) => mean(losses)),
  };
}

/** The loss of each value, for values that follow the card's outcomes. */
export function lossesOn(
  { kind, bare, outcomes }: Pick<Scorecard, 'kind' | 'bare' | 'outcomes'>,
  values: Float64Array,
): Float64Array {
  if (!bare) return lossesOf(kind, outcomes, values);
  const [called, happened] = [callsIn(kind, values), eventsIn(kind, outcomes)];
  return mapped(called, (call, i) => Number(call !== happened[i]));
}

/** A variance has no side, so it is "up" when it is above the median of its kind. */
function aboveMedian(values: Float64Array): Float64Array {
  const median = quantileOf(values.toSorted(), 0.5);
  return mapped(values, (value) => Number(value > median));
}

/** 1 where a forecast calls "up": a rise, a big move, or a wilder bar than most. Otherwise 0. */
export function callsIn(kind: Kind, values: Float64Array): Float64Array {
  if (kind === 'variance') return aboveMedian(values);
  const calls = new Float64Array(values.length);
  for (let i = 0; i < calls.length; i++) calls[i] = Number(callsUp(kind, values[i]));
  return calls;
}

/** 1 where that came true. */
export function eventsIn(kind: Kind, outcomes: Float64Array): Float64Array {
  if (kind === 'variance') return aboveMedian(outcomes);
  return kind === 'probability' ? outcomes : mapped(outcomes, (outcome) => Number(outcome > 0));
}

/** On each date, the baseline's loss less the forecast's, as a share of the baseline's mean. Their mean is the skill. */
export function gainsOver(card: Scorecard, values: Float64Array): Float64Array {
  const { rows, baseline } = card;
  const gains = lossesOn(card, pick(values, rows));
  const unit = mean(baseline.losses) || 1;
  for (let i = 0; i < gains.length; i++) gains[i] = (baseline.losses[i] - gains[i]) / unit;
  return gains;
}
