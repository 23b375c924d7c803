import { callsUp } from '../backtest/positions.ts';
import { pick } from '../core/arrays.ts';
import { formatTime } from '../core/time.ts';
import { lossesOf } from '../stats/loss.ts';
import { mean } from '../stats/moments.ts';
import type { Scorecard } from './scorecard.ts';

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
  readonly baseline: string;
  readonly baselineLoss: number;
  /** 1 - loss / the best baseline's loss. */
  readonly skill: number;
  readonly confusion: Confusion;
}

export interface Scores extends Performance {
  /** From the deciding test, corrected for every try. */
  readonly pValue: number;
  /** The least accurate rule that the test would find four times in five, at best. */
  readonly detectableAccuracy: number;
}

export function performanceOf(card: Scorecard, predictions: Float64Array): Performance {
  const { kind, times, outcomes, baseline } = card;
  const values = pick(predictions, card.rows);
  const confusion = { trueUp: 0, falseUp: 0, trueDown: 0, falseDown: 0 };
  for (let i = 0; i < values.length; i++) {
    const rose = outcomes[i] === 1;
    confusion[callsUp(values[i]) ? (rose ? 'trueUp' : 'falseUp') : rose ? 'falseDown' : 'trueDown']++;
  }
  const n = values.length;
  const rises = confusion.trueUp + confusion.falseDown;
  const loss = mean(lossesOf(kind, outcomes, values));
  const baselineLoss = mean(baseline.losses);
  return {
    from: formatTime(times[0]),
    to: formatTime(times[n - 1]),
    n,
    accuracy: (confusion.trueUp + confusion.trueDown) / n,
    baseRate: Math.max(rises, n - rises) / n,
    loss,
    baseline: baseline.name,
    baselineLoss,
    skill: 1 - loss / baselineLoss,
    confusion,
  };
}
