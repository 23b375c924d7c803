// Whether one series alone foretells the outcome too well to be true.
import { indexFrom, keep, pick, presentIn } from '../core/arrays.ts';
import { isTooGood } from './verdict.ts';

/** Thresholds are tried at this many quantiles of a sample. */
const BINS = 64;
const SAMPLE = 512;
/** Standard errors to allow for luck, which has hundreds of series and thresholds to choose from. */
const MARGIN = 3;
/** A leak of one bar fakes an edge at any horizon that holds it, so this many bars are also tried singly. */
export const SINGLE_BARS = 7;

/** What came after each row. An unknown outcome is NaN. */
export interface Moves {
  readonly values: Float64Array;
  /** How many of them overlap. */
  readonly horizon: number;
  readonly margin?: number;
}

export interface Foresight<Foretold> {
  readonly moves: Foretold;
  /** Of the best rule "up above a threshold", or "up below it". */
  readonly accuracy: number;
  readonly baseRate: number;
  readonly n: number;
}

/** The moves that the series calls most surely, if it calls any too well. Its missing values are NaN. */
export function foresightOf<Foretold extends Moves>(
  series: Float64Array,
  candidates: readonly Foretold[],
): Foresight<Foretold> | undefined {
  const bins = binsOf(series);
  const found = candidates.map((moves) => ({ moves, ...bestRule(bins, moves.values) }));
  return found
    .filter((each) => isTooGood(each, each.moves.horizon, each.moves.margin ?? MARGIN))
    .sort((a, b) => b.n * (b.accuracy - 0.5) ** 2 - a.n * (a.accuracy - 0.5) ** 2)[0];
}

/** Each value's bin, or -1. A value on an edge has a bin to itself, so that a sign or a flag is always split. */
function binsOf(series: Float64Array): Int32Array {
  const stride = Math.ceil(series.length / SAMPLE);
  const sample = pick(
    series,
    keep(presentIn(series), (_, place) => place % stride === 0),
  ).sort();
  const edges = Float64Array.from({ length: BINS }, (_, i) => sample[Math.floor((i * sample.length) / BINS)]);
  const bins = new Int32Array(series.length).fill(-1);
  for (let row = 0; row < series.length; row++) {
    const edge = indexFrom(edges, series[row]);
    if (!Number.isNaN(series[row])) bins[row] = 2 * edge + Number(edges[edge] === series[row]);
  }
  return bins;
}

function bestRule(bins: Int32Array, outcomes: Float64Array): Omit<Foresight<never>, 'moves'> {
  const lead = new Int32Array(2 * BINS + 1);
  let [n, rises] = [0, 0];
  for (let row = 0; row < bins.length; row++) {
    if (bins[row] < 0 || Number.isNaN(outcomes[row])) continue;
    n++;
    rises += Number(outcomes[row] > 0);
    lead[bins[row]] += outcomes[row] > 0 ? 1 : -1;
  }
  // Starts with every call "up", and turns one bin after another to "down".
  let [right, best] = [rises, 0];
  for (const net of lead) {
    right -= net;
    best = Math.max(best, right, n - right);
  }
  return { accuracy: best / n, baseRate: Math.max(rises, n - rises) / n, n };
}
