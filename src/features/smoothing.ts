import { whole } from '../core/space.ts';
import type { Preparation } from './preparation.ts';

/** Replaces every feature by its mean over the last `window` bars, or over all so far where there are fewer. */
export const smooth: Preparation<{ window: number }, number> = {
  space: { window: whole([1], 1, 10_000) },
  isIdle: ({ window }) => window === 1,
  fit: (_rows, _outcomes, { window }) => window,
  apply(window, rows) {
    const width = rows.names.length;
    const values = new Float32Array(rows.values.length);
    const totals = new Float64Array(width);
    for (let bar = 0, i = 0; bar < rows.close.length; bar++) {
      for (let feature = 0; feature < width; feature++, i++) {
        totals[feature] += rows.values[i] - (bar >= window ? rows.values[i - window * width] : 0);
        values[i] = totals[feature] / Math.min(window, bar + 1);
      }
    }
    return { ...rows, values };
  },
};
