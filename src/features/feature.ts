import { zScore } from './running.ts';

/** All that a feature is shown: the bar that has just closed, and the latest known value of each other column. */
export interface Now {
  readonly time: number;
  readonly open: number;
  readonly high: number;
  readonly low: number;
  readonly close: number;
  readonly volume: number;
  readonly columns: ArrayLike<number>;
}

/** Called once per bar, oldest first. It remembers what it needs, and returns NaN where it has no value. */
export type Indicator = (now: Now) => number;

/** What a set of features may know about the panel before its first bar. */
export interface Shape {
  readonly bar: number;
  readonly columns: readonly string[];
}

/** Fresh indicators, by name. */
export type FeatureSet = (shape: Shape) => (readonly [string, Indicator])[];

const Z_WINDOW = 90;

/** An indicator's trailing z-score, which makes levels comparable across years and coins. */
export function standardised(indicator: Indicator, window: number = Z_WINDOW): Indicator {
  const score = zScore(window);
  return (now) => score(indicator(now));
}

export function allStandardised(indicators: Record<string, Indicator>): [string, Indicator][] {
  return Object.entries(indicators).map(([name, indicator]) => [name, standardised(indicator)]);
}

/** A running statistic of the close. */
export function ofClose(step: (close: number) => number): Indicator {
  return ({ close }) => step(close);
}
