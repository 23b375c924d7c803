import { whole } from '../core/space.ts';
import { conv1d, dense, meanOverTime } from '../nn/layers.ts';
import type { Network } from '../nn/network.ts';
import { relu } from '../nn/ops.ts';
import type { Model } from './model.ts';
import { NETWORK_SPACE, type NetworkParams, type NetworkState, networkModel } from './network.ts';

type Architecture = { lookback: number; filters1: number; filters2: number; kernel: number; units: number };
type CnnParams = NetworkParams & Architecture;

/** Aldo Flores Mendoza's network: two convolutions, the mean over time, a dense layer and dropout. */
export function cnnNetwork({ lookback, filters1, filters2, kernel, units }: Architecture, features: number): Network {
  return {
    key: ['cnn', lookback, features, filters1, filters2, kernel, units].join(' '),
    steps: lookback,
    features,
    forward(scope, sequence) {
      const first = relu(conv1d(scope, sequence, filters1, kernel));
      const second = relu(conv1d(scope, first, filters2, kernel));
      const hidden = relu(dense(scope, meanOverTime(scope, second), units));
      return dense(scope, scope.dropout(hidden), 1);
    },
  };
}

export const cnn: Model<CnnParams, NetworkState<CnnParams>> = networkModel<CnnParams>(
  {
    ...NETWORK_SPACE,
    filters1: whole([16, 32, 64], 1, 1024),
    filters2: whole([16, 32], 1, 1024),
    kernel: whole([3, 5], 1, 31),
    units: whole([32, 64, 128], 1, 4096),
  },
  cnnNetwork,
);
