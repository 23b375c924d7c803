// What draw/explore.ts draws. A correlation travels in hundredths, or as null.

export type Hundredths = number | null;

/** What one choice in a figure's menu shows: the first `shown` series, and the cells that reach `cut`. */
export interface HeatView {
  readonly shown: number;
  readonly cut: number;
}

export type ExploreChart =
  | {
      readonly type: 'heat';
      readonly names: readonly string[];
      /** Levels below the diagonal, and changes above it. */
      readonly cells: readonly (readonly Hundredths[])[];
      readonly views: readonly HeatView[];
    }
  | {
      readonly type: 'lags';
      /** Each row's cells run from this many bars before its own to as many after it was known. */
      readonly lags: number;
      readonly rows: readonly { name: string; cells: readonly Hundredths[]; significant: readonly number[] }[];
      /** How many rows each choice shows. */
      readonly views: readonly number[];
    }
  | {
      readonly type: 'levelsAndChanges';
      readonly points: readonly { name: string; levels: number; changes: number; colour: string }[];
    }
  | {
      readonly type: 'overlay';
      readonly times: readonly number[];
      /** The price, and then a series for each choice. */
      readonly series: readonly { name: string; logged: boolean; values: readonly (number | null)[] }[];
      readonly periods: readonly { kind: string; from: number; to: number }[];
    };
