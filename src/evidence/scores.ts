import { pick } from '../core/arrays.ts';
import { formatTime } from '../core/time.ts';
import { LOSSES } from '../stats/loss.ts';
import { mean } from '../stats/moments.ts';
import { rocAuc } from '../stats/ranks.ts';
import type { PriceScores } from './prices.ts';
import { callsIn, eventsIn, lossesOn, type Scorecard } from './scorecard.ts';

/** Counts of calls by what was called and what happened. */
export interface Confusion {
  readonly trueUp: number;
  readonly falseUp: number;
  readonly trueDown: number;
  readonly falseDown: number;
}

export interface Performance {
  /** The first and last call with a known outcome, and how many there are. */
  readonly from: string;
  readonly to: string;
  readonly n: number;
  readonly accuracy: number;
  /** The accuracy of always calling the more common outcome. */
  readonly baseRate: number;
  readonly loss: number;
  /** The baseline with the lowest loss on these dates. */
  readonly baseline: string;
  readonly baselineAccuracy: number;
  readonly baselineLoss: number;
  /** 1 - loss / the best baseline's loss. */
  readonly skill: number;
  readonly confusion: Confusion;
}

export interface Scores extends Performance {
  /** From the deciding test, corrected for every try. */
  readonly pValue: number;
  /** The smallest lead in accuracy over the baseline that the test would find about four times in five. For risk, the smallest skill. */
  readonly detectableEdge: number;
  /** For the price target only. */
  readonly price?: PriceScores;
  /** For the targets of risk only. */
  readonly risk?: RiskScores;
}

export interface RiskScores {
  readonly measure: 'QLIKE' | 'log loss';
  /** The loss of each baseline, by name. */
  readonly baselines: Readonly<Record<string, number>>;
  /** How often a big move, or a wilder bar than most, had a higher forecast than another bar. Null if there was none. */
  readonly auc: number | null;
  readonly baselineAuc: number | null;
}

export function riskScores(card: Scorecard, predictions: Float64Array): RiskScores {
  const { kind, rows, outcomes, baseline, baselines } = card;
  const events = eventsIn(kind, outcomes);
  const [auc, baselineAuc] = [pick(predictions, rows), baseline.values].map((values) =>
    rocAuc(values, (i) => events[i] > 0),
  );
  const losses = [...baselines].map(([name, { values }]) => [name, mean(lossesOn(card, pick(values, rows)))]);
  return {
    measure: kind === 'variance' ? 'QLIKE' : 'log loss',
    baselines: Object.fromEntries(losses),
    auc,
    baselineAuc,
  };
}

export function performanceOf(card: Scorecard, predictions: Float64Array): Performance {
  const { kind, times, baseline } = card;
  const values = pick(predictions, card.rows);
  const confusion = confusionOf(card, values);
  const n = values.length;
  const loss = mean(lossesOn(card, values));
  const baselineLoss = mean(baseline.losses);
  return {
    from: formatTime(times[0]),
    to: formatTime(times[n - 1]),
    n,
    accuracy: accuracyOf(confusion),
    baseRate: baseRateOf(confusion),
    loss,
    baseline: baseline.name,
    // One that never leans either way is right half the time, not as often as its tie-break happens to be.
    baselineAccuracy: baseline.values.every((value) => value === LOSSES[kind].neutral)
      ? 0.5
      : accuracyOf(confusionOf(card, baseline.values)),
    baselineLoss,
    skill: baselineLoss > 0 ? 1 - loss / baselineLoss : 0,
    confusion,
  };
}

/** 1 for each scored call of the direction that was right, and 0 for each that was wrong. */
export function hitsOf(card: Scorecard, predictions: Float64Array): Float64Array {
  return lossesOn({ ...card, bare: true }, pick(predictions, card.rows)).map((miss) => 1 - miss);
}

export function confusionOf({ kind, outcomes }: Pick<Scorecard, 'kind' | 'outcomes'>, values: Float64Array): Confusion {
  const confusion = { trueUp: 0, falseUp: 0, trueDown: 0, falseDown: 0 };
  const [called, happened] = [callsIn(kind, values), eventsIn(kind, outcomes)];
  for (let i = 0; i < values.length; i++)
    confusion[called[i] ? (happened[i] ? 'trueUp' : 'falseUp') : happened[i] ? 'falseDown' : 'trueDown']++;
  return confusion;
}

export function accuracyOf({ trueUp, falseUp, trueDown, falseDown }: Confusion): number {
  return (trueUp + trueDown) / (trueUp + falseUp + trueDown + falseDown);
}

export function baseRateOf({ trueUp, falseUp, trueDown, falseDown }: Confusion): number {
  return Math.max(trueUp + falseDown, trueDown + falseUp) / (trueUp + falseUp + trueDown + falseDown);
}
