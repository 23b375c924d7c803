// What refitting a study's best trials has shown. All of it is from the validation dates.
import type { Interval } from '../../stats/bootstrap.ts';

export interface ModelCheck {
  readonly model: string;
  /** `unrepeatable` gave other forecasts on the same data, and `failed` gave none, so neither could be checked. */
  readonly outcome: 'passed' | 'leaks' | 'unrepeatable' | 'failed';
  /** Where it did not pass. */
  readonly cut?: string;
}

export interface LeakCheck {
  /** The decisions after which the data was scrambled. */
  readonly cuts: readonly string[];
  readonly models: readonly ModelCheck[];
}

/** A gain in skill. The interval is widened so that all of a study's hold together 95% of the time. */
export interface Contribution extends Interval {
  /** A file, or a family of feeds. */
  readonly name: string;
  /** Whether any fold gave the model one of its features. If not, the gain is 0. */
  readonly used: boolean;
  readonly with: number;
  readonly without: number;
  readonly gain: number;
}

/** The skill that is lost when one feature's values come from other dates, with its 95% interval. */
export interface Importance extends Interval {
  readonly feature: string;
  readonly gain: number;
}

export interface Probes {
  readonly leakCheck: LeakCheck;
  readonly contributions: readonly Contribution[];
  /** Every feature that some fold gave the best trial. */
  readonly used: readonly string[];
  /** The most important first. */
  readonly importance: readonly Importance[];
}

/** The search again, on the study's own data with its link to the outcome broken. */
export interface ControlRun {
  readonly round: number;
  /** How often the sign of an added column calls the outcome. Null where none was added. */
  readonly planted: number | null;
  readonly edge: boolean;
  readonly accuracy: number;
  readonly skill: number;
  readonly pValue: number;
}
