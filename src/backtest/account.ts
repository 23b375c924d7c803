// The one accounting, for every strategy.
export const STARTING_EQUITY = 1000;

export interface Costs {
  /** This and the next are shares of the value of every fill. */
  readonly fee: number;
  readonly slippage: number;
  /** For each row, what a short pays for the bar into it, as a share of its value at the close before. */
  readonly borrowing?: Float64Array;
}

/** A stretch in the market on one side. */
export interface Trade {
  /** The rows at whose closes it opened and closed. */
  readonly entry: number;
  readonly exit: number;
  readonly side: 1 | -1;
  /** After costs. */
  readonly profit: number;
}

export interface Account {
  /** At each row's close, after that close's fills. */
  readonly equity: Float64Array;
  readonly trades: readonly Trade[];
}

/**
 * Trades each row's position, a signed share of equity, at that row's close. A fill is sized on the equity before its
 * own cost, and the quantity is held until the position changes. The last row closes. Ruin leaves 0, and is final.
 */
export function runAccount(
  close: Float64Array,
  positions: ArrayLike<number>,
  { fee, slippage, borrowing }: Costs,
): Account {
  const cost = fee + slippage;
  const curve = new Float64Array(close.length);
  const trades: Trade[] = [];
  let equity = STARTING_EQUITY;
  let position = 0;
  let quantity = 0;
  let entry = 0;
  let equityAtEntry = equity;

  for (let row = 0; row < close.length && equity > 0; row++) {
    const price = close[row];
    if (row > 0) equity += quantity * (price - close[row - 1]);
    if (borrowing && quantity < 0) equity += quantity * close[row - 1] * borrowing[row];
    const wanted = row === close.length - 1 || equity <= 0 ? 0 : positions[row];
    if (wanted !== position) {
      if (position !== 0 && wanted * position <= 0) {
        equity = Math.max(0, equity - cost * Math.abs(quantity) * price);
        trades.push({ entry, exit: row, side: position > 0 ? 1 : -1, profit: equity - equityAtEntry });
        quantity = 0;
      }
      if (quantity === 0) {
        entry = row;
        equityAtEntry = equity;
      }
      const target = (wanted * equity) / price;
      equity = Math.max(0, equity - cost * Math.abs(target - quantity) * price);
      quantity = target;
      position = wanted;
    }
    curve[row] = equity;
  }
  return { equity: curve, trades };
}

export function finalEquity(close: Float64Array, positions: ArrayLike<number>, costs: Costs): number {
  return runAccount(close, positions, costs).equity[close.length - 1];
}
