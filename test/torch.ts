import { expect } from 'vitest';
import { range } from '../src/core/arrays.ts';
import { bigruNetwork } from '../src/models/bigru.ts';
import { cnnNetwork } from '../src/models/cnn.ts';
import { lstmNetwork } from '../src/models/lstm.ts';
import { predict } from '../src/nn/examples.ts';
import { Learner, trainEpochs } from '../src/nn/pack.ts';
import { Random } from '../src/stats/random.ts';
import { expected, floats } from './helpers.ts';

const torch = expected('torch');
const NETWORKS = { cnn: cnnNetwork, lstm: lstmNetwork, bigru: bigruNetwork };

export const examples = { table: Float32Array.from(torch.table), starts: range(0, 21), outcomes: floats(...torch.y) };
export const cases = torch.cases.map((each) => ({ ...each, network: NETWORKS[each.name](each.shape, 3) }));

/** Outputs, the gradient, and the weights after six Adam steps, two of them on a short batch. */
export async function expectLikeTorch({ network, kind, weights, scores, gradient, trained }, tolerance) {
  const inOrder = Object.assign(new Random(), { shuffle: (order) => order });
  const start = Float32Array.from(weights);
  expect(await predict(network, start, examples, 'return')).toBeNear(scores, tolerance / 10);
  const [once, learner] = [0, 1].map(() => new Learner(start, 21, { rate: 0.01, dropout: 0 }, inOrder));
  // After one step, Adam's sum of gradients is the gradient.
  await trainEpochs({ network, kind, batch: 21, training: examples }, [once], 1, () => {});
  expect(once.state.subarray(start.length, 2 * start.length)).toBeNear(gradient, tolerance / 10);
  await trainEpochs({ network, kind, batch: 8, training: examples }, [learner], 2, () => {});
  expect(learner.weights).toBeNear(trained, tolerance);
}
