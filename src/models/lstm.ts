import { real, whole } from '../core/space.ts';
import { dense } from '../nn/layers.ts';
import type { Network } from '../nn/network.ts';
import { concat } from '../nn/ops.ts';
import { lstm as lstmLayer } from '../nn/recurrent.ts';
import type { Model } from './model.ts';
import { NETWORK_SPACE, type NetworkParams, type NetworkState, networkModel } from './network.ts';

type Architecture = { lookback: number; units: number; layers: number };
type LstmParams = NetworkParams & Architecture;

/** The network of Baroiu, Diaconita and Oprea: stacked LSTM layers, each followed by dropout. */
export function lstmNetwork({ lookback, units, layers }: Architecture, features: number): Network {
  return {
    key: ['lstm', lookback, features, units, layers].join(' '),
    steps: lookback,
    features,
    forward(scope, sequence) {
      let states = lstmLayer(scope, sequence, units);
      for (let layer = 1; layer < layers; layer++) states = lstmLayer(scope, scope.dropout(concat(states, 2)), units);
      return dense(scope, scope.dropout(states[lookback - 1]), 1);
    },
  };
}

export const lstm: Model<LstmParams, NetworkState<LstmParams>> = networkModel<LstmParams>(
  {
    ...NETWORK_SPACE,
    lookback: whole([1, 7, 14], 1, 500),
    rate: real([0.001, 0.003], 1e-7, 1),
    units: whole([8, 16, 32], 1, 1024),
    layers: whole([2], 1, 8),
  },
  lstmNetwork,
);
