// Each figure of a forecast, from the winner that speaks for it or else from a baseline.
import { formatTime } from '../../core/time.ts';
import type { Bars } from '../../core/types.ts';
import { COVERAGES, conformalWidths, varianceRecord } from '../../evidence/ranges.ts';
import type { Target } from '../../features/labels.ts';
import { baselineSeries } from './baselines.ts';
import type { Chance, Outlook } from './outlook.ts';
import type { Series } from './winner.ts';

const latest = ({ values }: Series): number => values[values.length - 1];

/** At the last of the bars. `size` is that of a big move. */
export async function outlookOf(
  bars: Bars,
  horizon: number,
  size: number,
  winnerFor: (name: Target['name']) => Series | undefined,
): Promise<Outlook> {
  const [time, close] = [bars.times, bars.close].map((values) => values[values.length - 1]);
  const chance = async (name: Target['name']): Promise<Chance> => {
    const baseline = await baselineSeries(bars, { name, horizon, move: size });
    const series = winnerFor(name) ?? baseline;
    return { probability: latest(series), baseline: latest(baseline), origin: series.origin };
  };
  const variance = winnerFor('volatility') ?? (await baselineSeries(bars, { name: 'volatility', horizon }));
  const price = winnerFor('price');
  return {
    horizon,
    date: formatTime(time + horizon * bars.bar),
    rise: await chance('direction'),
    range: rangeOf(variance, horizon, close),
    bigMove: { size, ...(await chance('big-move')) },
    ...(price && { price: { value: close * (1 + latest(price)), origin: price.origin } }),
  };
}

function rangeOf(series: Series, horizon: number, close: number): Outlook['range'] {
  const record = varianceRecord(series.bars, series.values, horizon);
  // Each level learns for itself, so nothing else keeps them in order.
  const widths = Float64Array.from(COVERAGES, (coverage) => conformalWidths(record, coverage).at(-1) as number).sort();
  const intervals = COVERAGES.map((coverage, i) => ({
    coverage,
    low: close * Math.exp(-widths[i]),
    high: close * Math.exp(widths[i]),
  }));
  return { volatility: Math.sqrt(latest(series)), intervals, origin: series.origin };
}
