import { real, whole } from '../core/space.ts';
import { attention, dense } from '../nn/layers.ts';
import type { Network } from '../nn/network.ts';
import { concat } from '../nn/ops.ts';
import { gru } from '../nn/recurrent.ts';
import type { Model } from './model.ts';
import { NETWORK_SPACE, type NetworkParams, type NetworkState, networkModel } from './network.ts';

type Architecture = { lookback: number; units: number };
type BigruParams = NetworkParams & Architecture;

/**
 * Jahanbin and Zare Chahooki's HBA: a GRU each way over the window, and attention over their states. The backward one
 * starts at the decision's bar, so it too reads only the past.
 */
export function bigruNetwork({ lookback, units }: Architecture, features: number): Network {
  return {
    key: ['bigru', lookback, features, units].join(' '),
    steps: lookback,
    features,
    forward(scope, sequence) {
      const [forward, backward] = [gru(scope, sequence, units, 'forward'), gru(scope, sequence, units, 'backward')];
      const context = attention(scope, concat([concat(forward, 2), concat(backward, 2)], 1), units);
      return dense(scope, scope.dropout(concat([forward[lookback - 1], backward[0], context], 1)), 1);
    },
  };
}

export const bigru: Model<BigruParams, NetworkState<BigruParams>> = networkModel<BigruParams>(
  {
    ...NETWORK_SPACE,
    lookback: whole([3, 7, 14], 1, 500),
    rate: real([0.001, 0.003], 1e-7, 1),
    units: whole([8, 16, 32], 1, 1024),
  },
  bigruNetwork,
);
