// The only module that looks forward.

import { indexFrom } from '../core/arrays.ts';
import type { Bars, Kind, Labels } from '../core/types.ts';
import { LEAST_VARIANCE } from '../stats/loss.ts';

interface TargetDefinition {
  readonly kind: Kind;
  /** It is about the size of a move, whichever its side. */
  readonly risk: boolean;
  /** As in "BTC's big moves". */
  readonly noun: string;
  /** The outcome between two bars. */
  outcome(close: Float64Array, from: number, to: number, move: number): number;
}

export const BIG_MOVE = 0.05;

export const TARGETS = {
  // An unchanged close is not up.
  direction: {
    kind: 'probability',
    risk: false,
    noun: 'direction',
    outcome: (close, from, to) => Number(close[to] > close[from]),
  },
  // Modelled as a return, which unlike a price looks the same from year to year.
  price: { kind: 'return', risk: false, noun: 'price', outcome: (close, from, to) => close[to] / close[from] - 1 },
  // Over several bars, the sum of their squares has the mean of the whole move's square, and far less noise.
  volatility: {
    kind: 'variance',
    risk: true,
    noun: 'volatility',
    outcome(close, from, to) {
      let total = 0;
      for (let bar = from; bar < to; bar++) total += Math.log(close[bar + 1] / close[bar]) ** 2;
      return Math.max(LEAST_VARIANCE, total);
    },
  },
  'big-move': {
    kind: 'probability',
    risk: true,
    noun: 'big moves',
    outcome: (close, from, to, move) => Number(Math.abs(close[to] - close[from]) > move * close[from]),
  },
} as const satisfies Record<string, TargetDefinition>;

export interface Target {
  readonly name: keyof typeof TARGETS;
  /** In bars. */
  readonly horizon: number;
  /** The return, up or down, above which a move is big. */
  readonly move?: number;
}

/** A row has a label only if the bar exactly `horizon` bars later exists. It is known at that bar's close. */
export function labelsOf(
  { bar, times, close }: Pick<Bars, 'bar' | 'times' | 'close'>,
  { name, horizon, move = BIG_MOVE }: Target,
): Labels {
  const { kind, risk, outcome }: TargetDefinition = TARGETS[name];
  const values = new Float64Array(times.length).fill(NaN);
  const knownAt = values.slice();
  times.forEach((time, row) => {
    const due = time + horizon * bar;
    const later = indexFrom(times, due);
    if (times[later] !== due) return;
    values[row] = outcome(close, row, later, move);
    knownAt[row] = due + bar;
  });
  return { kind, risk, horizon, values, knownAt };
}
