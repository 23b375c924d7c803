// What all networks share: standardised windows of past bars, and a held-back slice of the training rows to stop on.

import { groupBy, indexFrom } from '../core/arrays.ts';
import { fixed } from '../core/format.ts';
import { real, type Space, whole } from '../core/space.ts';
import type { Kind, Params } from '../core/types.ts';
import type { Rows } from '../features/rows.ts';
import { type Examples, type LabelledExamples, predict } from '../nn/examples.ts';
import { type Network, needsOf } from '../nn/network.ts';
import { packSize, type Trained, train } from '../nn/train.ts';
import type { Attempt, Model } from './model.ts';
import { type Scale, scaleOf, scalesOf } from './scaling.ts';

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
  lookback: whole([5, 10, 20, 40], 1, 500),
  rate: real([0.0005, 0.001], 1e-7, 1),
  dropout: real([0.3, 0.5], 0, 0.95),
  batch: whole([32, 64], 1, 4096),
  epochs: whole([50], 1, 10_000),
  patience: whole([5], 0, 10_000),
};

export interface NetworkState<P> extends Trained {
  readonly kind: Kind;
  readonly params: P;
  readonly inputs: readonly Scale[];
  readonly output: Scale;
}

/** The share of the training rows, the latest, that decides when to stop. */
const STOPPING_SHARE = 0.2;
/** Packs are planned before the features are selected, so for this many. */
const TYPICAL_FEATURES = 20;
const LIMITS = { weights: 20e6, operations: 25_000, 'values in a batch': 250e6 };

function excessOf(network: Network, batch: number): string | undefined {
  const { size, operations, values } = needsOf(network);
  const own: Record<string, number> = { weights: size, operations, 'values in a batch': values * batch };
  const [name, most] = Object.entries(LIMITS).find(([each, limit]) => own[each] > limit) ?? [];
  return name && `has ${fixed(own[name], 0)} ${name}, and the limit is ${fixed(Number(most), 0)}`;
}

export function networkModel<P extends NetworkParams & Params>(
  space: Space<P>,
  describe: (params: P, features: number) => Network,
  { split = stoppingSplit, scales = scalesOf } = {},
): Model<P, NetworkState<P>> {
  const packKey = (params: P): string => `${describe(params, 0).key} ${params.batch} ${params.patience > 0}`;
  return {
    space,
    pack: { key: packKey, size: (params) => packSize(describe(params, TYPICAL_FEATURES)) },
    excess: (params) => excessOf(describe(params, 1), params.batch),

    async fit(rows, { kind, horizon, values }, attempts, checkpoint) {
      const inputs = scales(rows);
      const output = kind === 'return' ? scaleOf(values) : { centre: 0, spread: 1 };
      const outcomes = values.map((value) => (value - output.centre) / output.spread);
      const states = new Map<Attempt<P>, NetworkState<P>>();
      for (const group of groupBy(attempts, ({ params }) => packKey(params))) {
        const [{ params }] = group;
        const network = describe(params, inputs.length);
        const excess = excessOf(network, params.batch);
        if (excess) throw new Error(`With ${inputs.length} features the network ${excess}.`);
        const { table, starts } = windows(rows, inputs, params.lookback);
        const part = (from: number, to?: number): LabelledExamples => ({
          table,
          starts: starts.subarray(from, to),
          outcomes: outcomes.subarray(from, to),
        });
        const [end, cut] = params.patience > 0 ? split(rows.at, horizon) : [starts.length, starts.length];
        const task = {
          network,
          kind,
          batch: params.batch,
          training: part(0, end),
          stopping: part(cut),
        };
        const trained = await train(
          task,
          group.map((attempt) => ({ ...attempt.params, random: attempt.random })),
          checkpoint,
        );
        for (const [i, attempt] of group.entries())
          states.set(attempt, { kind, params: attempt.params, inputs, output, ...trained[i] });
      }
      return attempts.map((attempt) => states.get(attempt) as NetworkState<P>);
    },

    async predict({ kind, params, inputs, output, weights }, rows) {
      const predictions = await predict(
        describe(params, inputs.length),
        weights,
        windows(rows, inputs, params.lookback),
        kind,
      );
      return predictions.map((value) => output.centre + output.spread * value);
    },
  };
}

/** Where training ends and stopping starts. No outcome that is trained on may reach into the stopping rows. */
function stoppingSplit(at: Int32Array, horizon: number): [number, number] {
  const cut = Math.floor(at.length * (1 - STOPPING_SHARE));
  const end = indexFrom(at, at[cut] - horizon + 1);
  if (end === 0) throw new Error('Too few training rows to hold some back for early stopping.');
  return [end, cut];
}

/** Each row with the bars before it. Where the history is too short, the mean stands in, so that no row is lost. */
function windows({ values, at }: Rows, scales: readonly Scale[], lookback: number): Examples {
  const offset = (at[0] + 1 - lookback) * scales.length;
  const table = new Float32Array(values.length - offset);
  for (let i = Math.max(0, offset); i < values.length; ) {
    for (const { centre, spread } of scales) table[i - offset] = (values[i++] - centre) / spread;
  }
  return { table, starts: at.map((bar) => bar - at[0]) };
}
