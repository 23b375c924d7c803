// The same forecast on parts of its dates: every 90 days, and in rising and falling markets.
import { STARTING_EQUITY } from '../../backtest/account.ts';
import { rowsOf } from '../../backtest/strategies.ts';
import { indexFrom, keep, pick, range } from '../../core/arrays.ts';
import { DAY, formatTime } from '../../core/time.ts';
import { mean } from '../../stats/moments.ts';
import type { Period } from '../period.ts';
import { eventsIn, gainsOver } from '../scorecard.ts';
import { hitsOf } from '../scores.ts';

export const SLICE_DAYS = 90;
export const TREND_DAYS = 200;

export interface Stretch {
  readonly calls: number;
  /** Null without a scored call. */
  readonly accuracy: number | null;
  readonly baseRate: number | null;
  readonly skill: number | null;
  /** The returns after costs, which over all stretches compound to the whole. */
  readonly model: number;
  readonly buyAndHold: number;
}

export interface Slice extends Stretch {
  readonly from: string;
  readonly to: string;
}

/** Sums up the bars that follow the given rows' decisions. */
function summariser({ card, predictions, backtests }: Period): (rows: Int32Array) => Stretch {
  const [hits, gains] = [hitsOf(card, predictions.values), gainsOver(card, predictions.values)];
  const events = eventsIn(card.kind, card.outcomes);
  const placeOf = new Int32Array(predictions.times.length).fill(-1);
  for (const [place, row] of card.rows.entries()) placeOf[row] = place;
  return (rows) => {
    const scored = keep(
      rows.map((row) => placeOf[row]),
      (place) => place >= 0,
    );
    const growth = (equity: Float64Array): number =>
      rows.reduce(
        (total, row) => total * (equity[row] > 0 ? equity[row + 1] / (row > 0 ? equity[row] : STARTING_EQUITY) : 1),
        1,
      );
    const rises = mean(pick(events, scored));
    const known = (value: number): number | null => (scored.length > 0 ? value : null);
    return {
      calls: scored.length,
      accuracy: known(mean(pick(hits, scored))),
      baseRate: known(Math.max(rises, 1 - rises)),
      skill: known(mean(pick(gains, scored))),
      model: growth(backtests.model.equity) - 1,
      buyAndHold: growth(backtests.buyAndHold.equity) - 1,
    };
  };
}

export function slicesOf(period: Period): Slice[] {
  const times = period.predictions.times.subarray(0, -1);
  const summarise = summariser(period);
  const slices: Slice[] = [];
  for (let start = 0, end = 0; start < times.length; start = end) {
    end = indexFrom(times, times[start] + SLICE_DAYS * DAY);
    slices.push({ from: formatTime(times[start]), to: formatTime(times[end - 1]), ...summarise(range(start, end)) });
  }
  return slices;
}

/** Bull is a close above its mean of the last 200 days, or of all so far, which was known at the time. */
export function regimesOf(period: Period): Record<'bull' | 'bear', Stretch> {
  const { times, close } = period.prices;
  const [start, end] = rowsOf(period.prices, period.predictions);
  const isBull = new Uint8Array(end);
  for (let row = 0, first = 0, total = 0; row < end; row++) {
    total += close[row];
    while (times[first] <= times[row] - TREND_DAYS * DAY) total -= close[first++];
    isBull[row] = Number(close[row] > total / (row + 1 - first));
  }
  const summarise = summariser(period);
  const [bear, bull] = [0, 1].map((side) =>
    summarise(keep(range(0, end - start - 1), (row) => isBull[start + row] === side)),
  );
  return { bull, bear };
}
