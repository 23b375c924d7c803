// How little it would take to lose the profit: one trade fewer, or a higher fee.
import { type Account, finalEquity, STARTING_EQUITY } from '../../backtest/account.ts';
import { positionsOf } from '../../backtest/positions.ts';
import type { Traded } from '../../backtest/strategies.ts';
import { minBy } from '../../core/arrays.ts';
import { formatTime } from '../../core/time.ts';

export interface BestTrade {
  readonly from: string;
  readonly to: string;
  readonly side: 'long' | 'short';
  readonly profit: number;
  /** Of the net profit, so above 1 where the other trades lose. Null without a net profit. */
  readonly share: number | null;
}

/** The one stretch, short or out, that gained the most over holding. */
export interface BestDeparture {
  readonly from: string;
  readonly to: string;
  /** The final equity with that stretch held long instead. */
  readonly without: number;
  /** The forecast beats buy and hold, and without that stretch it does not. */
  readonly wholeEdge: boolean;
}

/** The cost of a fill, fee and slippage together, at which each ends: 0 if there is none, null if it outlasts 5%. */
export interface BreakEven {
  readonly profit: number | null;
  /** Over buy and hold, at the same cost. */
  readonly lead: number | null;
}

const HIGHEST_COST = 0.05;

const held = (close: Float64Array): Float64Array => new Float64Array(close.length).fill(1);

export function bestTrade({ trades, equity }: Account, times: Float64Array): BestTrade | null {
  if (trades.length === 0) return null;
  const { entry, exit, side, profit } = minBy(trades, (trade) => -trade.profit);
  const net = equity[equity.length - 1] - STARTING_EQUITY;
  const [from, to] = [times[entry], times[exit]].map(formatTime);
  return { from, to, side: side > 0 ? 'long' : 'short', profit, share: net > 0 ? profit / net : null };
}

/** Null for a forecast that is always long. */
export function bestDeparture(
  { close, calls, costs }: Traded,
  { equity }: Account,
  times: Float64Array,
): BestDeparture | null {
  const positions = positionsOf(calls);
  const last = close.length - 1;
  const stretches: { start: number; end: number }[] = [];
  for (let row = 0; row < last && equity[row] > 0; row++) {
    if (positions[row] >= 1) continue;
    if (stretches.at(-1)?.end === row) stretches[stretches.length - 1].end++;
    else stretches.push({ start: row, end: row + 1 });
  }
  if (stretches.length === 0) return null;
  const { start, end } = minBy(
    stretches,
    ({ start, end }) => -(equity[end] / equity[start]) * (close[start] / close[end]),
  );
  const [without, holding] = [positions.fill(1, start, end), held(close)].map((each) =>
    finalEquity(close, each, costs),
  );
  const [from, to] = [times[start], times[end]].map(formatTime);
  return { from, to, without, wholeEdge: equity[last] > holding && without <= holding };
}

export function breakEven({ close, calls, costs }: Traded): BreakEven {
  const [positions, holding] = [positionsOf(calls), held(close)];
  const final = (each: Float64Array, fee: number): number => finalEquity(close, each, { ...costs, fee, slippage: 0 });
  return {
    profit: highestCost((cost) => final(positions, cost) > STARTING_EQUITY),
    lead: highestCost((cost) => final(positions, cost) > final(holding, cost)),
  };
}

/** By bisection. */
function highestCost(isAhead: (cost: number) => boolean): number | null {
  if (!isAhead(0)) return 0;
  if (isAhead(HIGHEST_COST)) return null;
  let [low, high] = [0, HIGHEST_COST];
  while (high - low > 1e-8) {
    const middle = (low + high) / 2;
    [low, high] = isAhead(middle) ? [middle, high] : [low, middle];
  }
  return high;
}
