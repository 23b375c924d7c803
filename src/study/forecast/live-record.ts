import { callsUp } from '../../backtest/positions.ts';
import { groupBy, indexFrom } from '../../core/arrays.ts';
import { amount, noted } from '../../core/format.ts';
import type { Bars, Finding } from '../../core/types.ts';
import { COVERAGES } from '../../evidence/ranges.ts';
import { TARGETS } from '../../features/labels.ts';
import { LOSSES } from '../../stats/loss.ts';
import { sum } from '../../stats/moments.ts';
import { timeOf } from '../dates.ts';
import type { ForecastEntry } from '../entries.ts';
import type { Chance, LiveRecord } from './outlook.ts';

/** Two vendors' closes of one market differ by less. */
const SAME_MARKET = 0.03;
/** A last close that is so many times the one before, or as far under it, is likelier a bad tick than a move. */
const BAD_TICK = 3;

function closeOn(date: string, { times, close }: Bars): number | undefined {
  const row = indexFrom(times, timeOf(date));
  return times[row] === timeOf(date) ? close[row] : undefined;
}

/** Why these prices must not enter the log, or score it. */
export function priceDoubts(log: readonly ForecastEntry[], bars: Bars): Finding[] {
  const kept = 'so this forecast is kept out of the live record';
  const latest = log.findLast(({ date }) => closeOn(date, bars) !== undefined);
  const own = latest && (closeOn(latest.date, bars) as number);
  if (latest && own && Math.abs(own / latest.close - 1) > SAME_MARKET) {
    const message = `These prices give ${amount(own)} for ${latest.date}, where the log has ${amount(latest.close)}, ${kept}. For another market, use another --coin or --dir.`;
    return [{ code: 'other-prices', message }];
  }
  const [before, last] = bars.close.subarray(-2);
  return noted(
    'bad-tick',
    Number(Math.max(last / before, before / last) > BAD_TICK),
    `The last close is ${amount(last)}, after ${amount(before)}, ${kept}. Check that row.`,
  );
}

/** Scores each logged forecast whose outcome is known. A close that was itself logged counts, whatever the file now says. */
export function liveRecordOf(log: readonly ForecastEntry[], bars: Bars): LiveRecord[] {
  const closes = new Map(log.map(({ date, close }) => [date, close]));
  const all = log.flatMap((entry) => entry.outlooks.map((outlook) => ({ ...outlook, start: entry.close })));
  const records = groupBy(all, ({ horizon }) => String(horizon)).map((logged): LiveRecord => {
    const scored = logged.flatMap((outlook) => {
      const end = closes.get(outlook.date) ?? closeOn(outlook.date, bars);
      if (end === undefined) return [];
      const ends = Float64Array.of(outlook.start, end);
      const [rose, jumped] = [
        TARGETS.direction.outcome(ends, 0, 1),
        TARGETS['big-move'].outcome(ends, 0, 1, outlook.bigMove.size),
      ];
      return [{ ...outlook, end, rose, jumped }];
    });
    type Scored = (typeof scored)[number];
    const total = (of: (each: Scored) => number | boolean): number => sum(scored.map((each) => Number(of(each))));
    const share = (of: (each: Scored) => boolean): number | null =>
      scored.length > 0 ? total(of) / scored.length : null;
    const skill = (chance: 'rise' | 'bigMove', outcome: 'rose' | 'jumped'): number | null => {
      const loss = (of: keyof Omit<Chance, 'origin'>): number =>
        total((each) => LOSSES.probability.value(each[outcome], each[chance][of]));
      return scored.length > 0 ? 1 - loss('probability') / loss('baseline') : null;
    };
    return {
      horizon: logged[0].horizon,
      logged: logged.length,
      scored: scored.length,
      rise: {
        accuracy: share(({ rise, rose }) => callsUp('probability', rise.probability) === rose > 0),
        skill: skill('rise', 'rose'),
      },
      ranges: COVERAGES.map((coverage, i) => ({
        coverage,
        covered: share(({ end, range: { intervals } }) => end >= intervals[i].low && end <= intervals[i].high),
      })),
      bigMove: {
        expected: total(({ bigMove }) => bigMove.probability),
        happened: total(({ jumped }) => jumped),
        skill: skill('bigMove', 'jumped'),
      },
    };
  });
  return records.sort((a, b) => a.horizon - b.horizon);
}
