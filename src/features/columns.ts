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

/** The first of those alone, as Aldo Flores Mendoza takes each series. */
export const zscores: FeatureSet = (shape) => columns(shape).filter(([name]) => name.endsWith('.z'));

/** The close and every column as they are, for studies that difference or smooth them in the fold. A gap holds. */
export const levels: FeatureSet = (shape) => {
  const held = (i: number): Indicator => {
    let last = NaN;
    return (now) => {
      if (!Number.isNaN(now.columns[i])) last = now.columns[i];
      return last;
    };
  };
  return [['close', ({ close }) => close], ...shape.columns.map((name, i) => [name, held(i)] as const)];
};

/** The rest of the bar as it is. With `levels`, that is all of it. */
export const candles: FeatureSet = () =>
  (['open', 'high', 'low', 'volume'] as const).map((field) => [field, (now) => now[field]]);
