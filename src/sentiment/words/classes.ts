// What the price did after each training bar, as a class.
import { indexFrom } from '../../core/arrays.ts';
import type { Outcomes, Rows } from '../../features/rows.ts';
import { zScore } from '../../features/running.ts';

const WINDOW = 90;

/**
 * Two classes are down and up, or calm and wild. More are quantiles of the return's trailing z-score, or for risk of
 * its size's. A bar whose return lies beyond the history, or that has too little of it, is in class -1.
 */
export function classesOf({ at, close }: Rows, { kind, risk, horizon, values }: Outcomes, count: number): Int8Array {
  // A variance comes as a multiple of the trailing one.
  if (count === 2) return Int8Array.from(values, (value) => Number(value > (kind === 'variance' ? 1 : 0)));
  const score = zScore(WINDOW);
  const scores = close.map((price, bar) => score((risk ? Math.abs : Number)(price / close[bar - horizon] - 1)));
  const next = Float64Array.from(at, (bar) => scores[bar + horizon] ?? NaN);
  const sorted = next.filter(Number.isFinite).sort();
  return Int8Array.from(next, (value) =>
    Number.isNaN(value) ? -1 : Math.floor((count * indexFrom(sorted, value)) / sorted.length),
  );
}
