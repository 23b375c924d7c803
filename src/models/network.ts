// What all networks share: windows of past bars as examples, and a held-back slice of the training rows to stop on.
import { indexFrom } from '../core/arrays.ts';
import { real, type Space, whole } from '../core/space.ts';
import type { Kind, Params } from '../core/types.ts';
import type { Outcomes, Rows } from '../features/rows.ts';
import type { Network } from '../nn/layers.ts';
import { type Examples, type LabelledExamples, predict, type Trained, train } from '../nn/train.ts';
import type { Model } from './model.ts';

export type NetworkParams = {
  /** How many bars an example holds, the latest included. */
  lookback: number;
  rate: number;
  dropout: number;
  batch: number;
  epochs: number;
  patience: number;
};

export const NETWORK_SPACE: Space<NetworkParams> = {
  lookback: whole([5, 10, 20, 40], 1, 1000),
  rate: real([0.0005, 0.001], 1e-7, 1),
  dropout: real([0.3, 0.5], 0, 0.95),
  batch: whole([32, 64], 1, 4096),
  epochs: whole([50], 1, 10_000),
  patience: whole([5], 1, 10_000),
};

export interface NetworkState<P> extends Trained {
  readonly kind: Kind;
  readonly params: P;
}

/** The share of the training rows, the latest, that decides when to stop. */
const STOPPING_SHARE = 0.2;

export function networkModel<P extends NetworkParams & Params>(
  space: Space<P>,
  describe: (params: P, features: number) => Network,
): Model<P, NetworkState<P>> {
  return {
    space,

    async fit(rows, outcomes, attempts, checkpoint) {
      const { kind, horizon } = outcomes;
      const cut = Math.floor(rows.at.length * (1 - STOPPING_SHARE));
      // No outcome that is trained on may reach into the stopping rows.
      const end = indexFrom(rows.at, rows.at[cut] - horizon + 1);
      if (end === 0) throw new Error('Too few training rows to hold some back for early stopping.');
      const states: NetworkState<P>[] = [];
      for (const { params, random } of attempts) {
        const training = labelledWindows(rows, outcomes, params.lookback, 0, end);
        const stopping = labelledWindows(rows, outcomes, params.lookback, cut, rows.at.length);
        const network = describe(params, rows.names.length);
        states.push({
          kind,
          params,
          ...(await train(network, training, stopping, { ...params, kind }, random, checkpoint)),
        });
      }
      return states;
    },

    predict({ kind, params, weights }, rows) {
      return predict(describe(params, rows.names.length), weights, windows(rows, params.lookback), kind);
    },
  };
}

/** Each row with the bars before it. Where the history is too short, zeros stand in, so that no row is lost. */
function windows({ names, values, at }: Rows, lookback: number): Examples {
  const size = lookback * names.length;
  return {
    count: at.length,
    write(example, batch, offset) {
      const end = (at[example] + 1) * names.length;
      const missing = Math.max(0, size - end);
      if (missing > 0) batch.fill(0, offset, offset + missing);
      batch.set(values.subarray(end - size + missing, end), offset + missing);
    },
  };
}

function labelledWindows(
  rows: Rows,
  outcomes: Outcomes,
  lookback: number,
  start: number,
  end: number,
): LabelledExamples {
  const examples = windows({ ...rows, at: rows.at.subarray(start, end) }, lookback);
  return { ...examples, outcomes: outcomes.values.subarray(start, end) };
}
