import { range } from '../core/arrays.ts';
import type { Panel } from '../data/panel.ts';
import { calendar } from './calendar.ts';
import { candles, columns, levels, zscores } from './columns.ts';
import type { FeatureSet } from './feature.ts';
import { indicators } from './indicators.ts';
import { returns } from './returns.ts';
import { risk } from './risk.ts';
import type { Rows } from './rows.ts';
import { volatility } from './volatility.ts';

export const FEATURE_SETS = {
  indicators,
  returns,
  volatility,
  calendar,
  columns,
  zscores,
  levels,
  candles,
  risk,
} satisfies Record<string, FeatureSet>;

/** Each set's fresh features. A name that is taken gets a number, as in `return (2)`. */
export function featuresOf({ bar, columns }: Panel, sets: readonly FeatureSet[]): ReturnType<FeatureSet>[] {
  const shape = { bar, columns: columns.map(({ name }) => name) };
  const uses = new Map<string, number>();
  return sets.map((set) =>
    set(shape).map(([name, indicator]) => {
      const use = (uses.get(name) ?? 0) + 1;
      uses.set(name, use);
      return [use === 1 ? name : `${name} (${use})`, indicator];
    }),
  );
}

/** Plays the panel to the features, one bar at a time. A missing value becomes 0, the trailing mean of a z-score. */
export function featureRows(panel: Panel, sets: readonly FeatureSet[]): Rows {
  const features = featuresOf(panel, sets).flat();
  const steps = features.map(([, indicator]) => indicator);
  const values = new Float32Array(panel.times.length * steps.length);
  const latest = new Float64Array(panel.columns.length);
  const { times, open, high, low, close, volume } = panel;
  for (let i = 0, next = 0; i < times.length; i++) {
    for (let column = 0; column < latest.length; column++) latest[column] = panel.columns[column].values[i];
    const now = {
      time: times[i],
      open: open[i],
      high: high[i],
      low: low[i],
      close: close[i],
      volume: volume[i],
      columns: latest,
    };
    for (const step of steps) {
      const value = Math.fround(step(now));
      values[next++] = Number.isFinite(value) ? value : 0;
    }
  }
  return { names: features.map(([name]) => name), values, close, at: range(0, times.length), posts: panel.posts };
}
