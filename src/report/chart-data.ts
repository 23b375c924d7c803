// What the page's script draws. Charts travel as JSON in the page.
import type { ExploreChart } from './pages/explore/charts.ts';

export interface Curve {
  readonly name: string;
  /** A CSS colour. */
  readonly colour: string;
  /** Drawn heavier and on top. */
  readonly main: boolean;
  /** Pairs of a time, or another place along the axis, and a value. */
  readonly points: readonly (readonly [number, number])[];
}

export interface TrialPoint {
  readonly model: string;
  readonly value: number;
  readonly winner: boolean;
  readonly label: string;
}

export interface Estimate {
  readonly name: string;
  readonly accuracy: number;
  readonly low: number;
  readonly high: number;
  readonly baseRate: number;
  readonly baselineAccuracy: number;
}

/** A value, inside its interval. */
export interface Range {
  readonly name: string;
  readonly value: number;
  readonly low: number;
  readonly high: number;
}

/** A value to compare with. */
interface Mark {
  readonly name: string;
  readonly value: number;
}

export type Chart =
  | ExploreChart
  | { readonly type: 'ranges'; readonly rows: readonly Range[]; readonly format: string; readonly mark: Mark }
  | { readonly type: 'slices'; readonly bars: readonly { from: number; to: number; value: number }[] }
  | {
      readonly type: 'reliability';
      readonly groups: readonly { forecast: number; observed: number; low: number; high: number; calls: number }[];
      readonly axis: string;
    }
  | {
      readonly type: 'autopsy';
      /** For each model, an accuracy for each seed. */
      readonly arms: readonly { name: string; baseRate: number; accuracies: readonly (readonly number[])[] }[];
      readonly models: readonly { name: string; colour: string }[];
    }
  | {
      readonly type: 'fan';
      readonly closes: Curve['points'];
      readonly bands: readonly (readonly { time: number; low: number; high: number }[])[];
    }
  | ({
      readonly type: 'lines';
      readonly curves: readonly Omit<Curve, 'main'>[];
      readonly chance: Curve['points'];
    } & Record<'x' | 'y', { readonly name: string; readonly format: string; readonly domain?: readonly number[] }>)
  | { readonly type: 'equity'; readonly curves: readonly Curve[]; readonly start: number }
  | { readonly type: 'rolling'; readonly curves: readonly Curve[] }
  | { readonly type: 'drawdown'; readonly curves: readonly Curve[] }
  | { readonly type: 'accuracy'; readonly estimates: readonly Estimate[] }
  | {
      readonly type: 'trials';
      readonly points: readonly TrialPoint[];
      readonly axis: string;
      readonly format: string;
      readonly mark: Mark;
    };
