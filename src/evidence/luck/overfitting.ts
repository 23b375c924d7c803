// The probability of backtest overfitting, by the combinatorially symmetric cross-validation of Bailey, Borwein,
// López de Prado and Zhu (2017).
import { range } from '../../core/arrays.ts';
import { sum } from '../../stats/moments.ts';

const BLOCKS = 16;

export interface Overfitting {
  /** Of all ways to halve the dates: how often the best trial on one half is in the worse half of trials on the other. */
  readonly probability: number;
  /** How often it loses to the baseline there. */
  readonly loss: number;
  readonly trials: number;
}

/** All that the test needs of a trial: its total gain over the baseline in each block of dates. */
export function blockGains(gains: Float64Array): Float64Array {
  const edge = (block: number): number => Math.floor((block * gains.length) / BLOCKS);
  return Float64Array.from(range(0, BLOCKS), (block) => sum(gains.subarray(edge(block), edge(block + 1))));
}

/** Null without two trials to choose between. */
export function overfittingOf(trials: readonly Float64Array[]): Overfitting | null {
  if (trials.length < 2) return null;
  const blocks = trials[0].length;
  const byBlock = Array.from({ length: blocks }, (_, block) => Float64Array.from(trials, (gains) => gains[block]));
  // Row k holds each trial's total over the first k blocks chosen, so a split costs one addition per trial.
  const chosen = Array.from({ length: blocks / 2 + 1 }, () => new Float64Array(trials.length));
  const totals = Float64Array.from(trials, sum);
  const tally = { splits: 0, overfit: 0, lost: 0 };

  const judge = (inSample: Float64Array): void => {
    let best = 0;
    for (let i = 1; i < totals.length; i++) if (inSample[i] > inSample[best]) best = i;
    const later = totals[best] - inSample[best];
    let lead = 0;
    for (let i = 0; i < totals.length; i++) lead += Math.sign(later - (totals[i] - inSample[i]));
    tally.splits++;
    // Exactly the median counts half, so that noise gives one half for any number of trials.
    tally.overfit += (1 - Math.sign(lead)) / 2;
    tally.lost += Number(later < 0);
  };
  const choose = (from: number, depth: number): void => {
    for (let block = from; block <= blocks / 2 + depth; block++) {
      const [before, after, gains] = [chosen[depth], chosen[depth + 1], byBlock[block]];
      for (let i = 0; i < after.length; i++) after[i] = before[i] + gains[i];
      if (depth + 1 < blocks / 2) choose(block + 1, depth + 1);
      else judge(after);
    }
  };
  choose(0, 0);
  return { probability: tally.overfit / tally.splits, loss: tally.lost / tally.splits, trials: trials.length };
}
