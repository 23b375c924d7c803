import { callsUp } from '../../backtest/positions.ts';
import { groupBy, indexFrom } from '../../core/arrays.ts';
import type { Bars } from '../../core/types.ts';
import { COVERAGES } from '../../evidence/ranges.ts';
import { TARGETS } from '../../features/labels.ts';
import { LOSSES } from '../../stats/loss.ts';
import { sum } from '../../stats/moments.ts';
import type { ForecastEntry } from '../entries.ts';
import type { Chance, LiveRecord } from './outlook.ts';

/** Scores each logged forecast whose outcome is among the bars, from the close that it was made at. */
export function liveRecordOf(log: readonly ForecastEntry[], { times, close }: Bars): LiveRecord[] {
  const all = log.flatMap((entry) => entry.outlooks.map((outlook) => ({ ...outlook, start: entry.close })));
  const records = groupBy(all, ({ horizon }) => String(horizon)).map((logged): LiveRecord => {
    const scored = logged.flatMap((outlook) => {
      const row = indexFrom(times, Date.parse(outlook.date));
      if (times[row] !== Date.parse(outlook.date)) return [];
      const ends = Float64Array.of(outlook.start, close[row]);
      const [rose, jumped] = [
        TARGETS.direction.outcome(ends, 0, 1),
        TARGETS['big-move'].outcome(ends, 0, 1, outlook.bigMove.size),
      ];
      return [{ ...outlook, end: close[row], rose, jumped }];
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
