// What a forecast says. The ledger keeps the same, so that it can be scored later.
import type { Basis, Verdict } from '../../evidence/verdict.ts';

/** Who made a figure. */
export interface Origin {
  /** A model, or the baseline's rule. */
  readonly model: string;
  /** Null for a baseline. */
  readonly study: string | null;
  /** What that study has earned, and on which dates. */
  readonly verdict: Verdict | 'baseline';
  readonly basis?: Basis;
}

export interface Chance {
  readonly probability: number;
  /** What the baseline gave. */
  readonly baseline: number;
  readonly origin: Origin;
}

export interface PriceRange {
  readonly coverage: number;
  readonly low: number;
  readonly high: number;
}

export interface Outlook {
  /** In bars. */
  readonly horizon: number;
  /** The bar whose close it is about. */
  readonly date: string;
  readonly rise: Chance;
  readonly range: {
    /** The deviation of the logarithmic return over the whole horizon. */
    readonly volatility: number;
    readonly intervals: readonly PriceRange[];
    readonly origin: Origin;
  };
  readonly bigMove: Chance & { readonly size: number };
  /** Only where a study of the price has a winner at this horizon. */
  readonly price?: { readonly value: number; readonly origin: Origin };
}

/** How the logged forecasts at one horizon have done. Figures are null until one is scored. */
export interface LiveRecord {
  readonly horizon: number;
  readonly logged: number;
  readonly scored: number;
  /** Skill is the share of the baseline's log loss that was saved. */
  readonly rise: { readonly accuracy: number | null; readonly skill: number | null };
  readonly ranges: readonly { readonly coverage: number; readonly covered: number | null }[];
  readonly bigMove: { readonly expected: number; readonly happened: number; readonly skill: number | null };
}
