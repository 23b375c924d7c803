// The only module that looks forward.
import { indexFrom } from '../core/arrays.ts';
import type { Bars, Kind, Labels } from '../core/types.ts';

interface TargetDefinition {
  readonly kind: Kind;
  /** The outcome between two bars. */
  outcome(close: Float64Array, from: number, to: number): number;
}

export const TARGETS = {
  // An unchanged close is not up.
  direction: { kind: 'probability', outcome: (close, from, to) => Number(close[to] > close[from]) },
  // Modelled as a return, which unlike a price looks the same from year to year.
  price: { kind: 'return', outcome: (close, from, to) => close[to] / close[from] - 1 },
} as const satisfies Record<string, TargetDefinition>;

export interface Target {
  readonly name: keyof typeof TARGETS;
  /** In bars. */
  readonly horizon: number;
}

/** A row has a label only if the bar exactly `horizon` bars later exists. It is known at that bar's close. */
export function labelsOf(
  { bar, times, close }: Pick<Bars, 'bar' | 'times' | 'close'>,
  { name, horizon }: Target,
): Labels {
  const { kind, outcome } = TARGETS[name];
  const values = new Float64Array(times.length).fill(NaN);
  const knownAt = values.slice();
  times.forEach((time, row) => {
    const due = time + horizon * bar;
    const later = indexFrom(times, due);
    if (times[later] !== due) return;
    values[row] = outcome(close, row, later);
    knownAt[row] = due + bar;
  });
  return { kind, horizon, values, knownAt };
}
