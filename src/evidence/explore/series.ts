// A panel's columns, as the series that are explored.
import { mapped } from '../../core/arrays.ts';
import type { Bars } from '../../core/types.ts';
import type { Panel } from '../../data/panel.ts';
import { sampleDeviation } from '../../stats/moments.ts';
import { present } from '../../stats/pairwise.ts';

export const FEWEST_VALUES = 30;
const VOLATILITY_BARS = 30;

/** Row for row with the bars, and NaN where there is no value. */
export interface Series {
  readonly name: string;
  /** Bars from the one that a value describes to the close at which it is usually known. */
  readonly delay: number;
  /** Each at the bar that it describes. */
  readonly values: Float64Array;
  /** Whether all are positive, so that `scaled` holds their logarithms. Otherwise it holds them as they are. */
  readonly logged: boolean;
  readonly scaled: Float64Array;
  /** Of `scaled`, since the bar before. */
  readonly changes: Float64Array;
}

export interface Skipped {
  readonly name: string;
  readonly reason: 'constant' | 'too-few-values';
}

/** The price comes first, then the other series that the bars hold, then the columns. */
export function seriesIn(panel: Panel, delays: readonly number[]): { series: Series[]; skipped: Skipped[] } {
  const { high, low, close, volume, columns } = panel;
  const price = seriesFrom(panel, 'price', close);
  const ranges = mapped(close, (last, row) => (high[row] - low[row]) / last);
  const volatility = mapped(close, (_, row) =>
    row < VOLATILITY_BARS ? NaN : sampleDeviation(present(price.changes.subarray(row + 1 - VOLATILITY_BARS, row + 1))),
  );
  // Nobody asked for these, so they go without a word where the prices lack them.
  const own = Object.entries({ volume, range: ranges, volatility }).map(([name, all]) => seriesFrom(panel, name, all));
  const series = [price, ...own.filter((each) => !flawOf(each))];
  const skipped: Skipped[] = [];
  columns.forEach(({ name, values }, i) => {
    const each = seriesFrom(panel, name, values, delays[i]);
    const reason = flawOf(each);
    if (reason) skipped.push({ name, reason });
    else series.push(each);
  });
  return { series, skipped };
}

export function flawOf({ values }: Series): Skipped['reason'] | undefined {
  const known = present(values);
  if (known.length < FEWEST_VALUES) return 'too-few-values';
  return sampleDeviation(known) === 0 ? 'constant' : undefined;
}

function seriesFrom({ times, bar }: Bars, name: string, known: Float64Array, delay = 0): Series {
  const values = new Float64Array(known.length).fill(NaN);
  values.set(known.subarray(delay));
  const logged = !values.some((value) => value <= 0);
  const scaled = logged ? mapped(values, Math.log) : values;
  // A change across missing bars is not one bar's.
  const changes = mapped(scaled, (value, row) => (times[row] - times[row - 1] === bar ? value - scaled[row - 1] : NaN));
  return { name, delay, values, logged, scaled, changes };
}
