/** What a label or prediction is. It sets the loss. */
export type Kind = 'probability' | 'return' | 'variance';

/** Something that the reader of a result should know. Codes are stable; messages are for people. */
export interface Finding {
  readonly code: string;
  readonly message: string;
  /** The input that it is about, if it is a note on one. */
  readonly file?: string;
}

/** Price bars, oldest first. A missing bar has no row, and a field that the source lacks is NaN. */
export interface Bars {
  /** The length of one bar, in milliseconds. */
  readonly bar: number;
  /** When each bar starts, in milliseconds since 1970 UTC. Its decision is made at `times[i] + bar`. */
  readonly times: Float64Array;
  readonly open: Float64Array;
  readonly high: Float64Array;
  readonly low: Float64Array;
  readonly close: Float64Array;
  readonly volume: Float64Array;
}

/** The row dated D is the call made at D's close about the next `horizon` bars. */
export interface Predictions {
  readonly coin: string;
  readonly kind: Kind;
  /** They are about the size of a move, and say nothing of its side. */
  readonly risk?: boolean;
  readonly horizon: number;
  readonly times: Float64Array;
  /** NaN where a row has no call, which only a file from elsewhere can have. */
  readonly values: Float64Array;
  /** The signed share of equity to hold over each bar, where the author gives it. Otherwise it follows from the values. */
  readonly positions?: Float64Array;
}

/** What came true after each row. An unknown outcome is NaN in both arrays. */
export interface Labels {
  readonly kind: Kind;
  readonly risk?: boolean;
  readonly horizon: number;
  readonly values: Float64Array;
  readonly knownAt: Float64Array;
}

/** Hyper-parameters by name. */
export type Params = Readonly<Record<string, number | string>>;
