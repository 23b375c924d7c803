import { range } from '../core/arrays.ts';
import type { Bars, Labels } from '../core/types.ts';

/** Rows that one fit predicts: from `start` up to, not including, `end`. */
export interface Fold {
  readonly start: number;
  readonly end: number;
  /** How many bars back training reaches. Without it, to the first. */
  readonly window?: number;
}

/** Folds that cover the rows from `start` to `end`, refitting every `refit` rows. */
export function walkForward(start: number, end: number, refit: number, window?: number): Fold[] {
  return Array.from({ length: Math.ceil((end - start) / refit) }, (_, i) => ({
    start: start + i * refit,
    end: Math.min(end, start + (i + 1) * refit),
    window,
  }));
}

/** The rows whose outcomes are known at the fold's first decision. The gap that a horizon needs follows from that. */
export function trainingRows({ times, bar }: Bars, labels: Labels, { start, window = Infinity }: Fold): Int32Array {
  const firstDecision = times[start] + bar;
  return range(Math.max(0, start - window), start).filter((row) => labels.knownAt[row] <= firstDecision);
}
