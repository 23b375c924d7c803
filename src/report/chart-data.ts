// What the page's script draws. Charts travel as JSON in the page.

export interface Curve {
  readonly name: string;
  /** A CSS colour. */
  readonly colour: string;
  /** Drawn heavier and on top. */
  readonly main: boolean;
  /** Pairs of a time and a value. */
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

export type Chart =
  | { readonly type: 'equity'; readonly curves: readonly Curve[]; readonly start: number }
  | { readonly type: 'drawdown'; readonly curves: readonly Curve[] }
  | { readonly type: 'accuracy'; readonly estimates: readonly Estimate[] }
  | {
      readonly type: 'trials';
      readonly points: readonly TrialPoint[];
      readonly axis: string;
      readonly format: string;
      /** The value to beat. */
      readonly mark: { readonly name: string; readonly value: number };
    };
