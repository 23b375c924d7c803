import { type FeatureSet, type Indicator, standardised } from './feature.ts';
import { change } from './running.ts';

const LONG_WINDOW = 365;

/**
 * Three stationary views of any column: its level against the last quarter and the last year, and its latest change.
 * None takes a logarithm or a ratio, so the column may trend, touch zero or turn negative.
 */
export const columns: FeatureSet = (shape) =>
  shape.columns.flatMap((name, i): [string, Indicator][] => {
    const level: Indicator = (now) => now.columns[i];
    const move = change(1);
    return [
      [`${name}.z`, standardised(level)],
      [`${name}.longZ`, standardised(level, LONG_WINDOW)],
      [`${name}.change`, standardised((now) => move(now.columns[i]))],
    ];
  });
