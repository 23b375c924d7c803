// Loading a graph costs as much as dozens of steps, so each thread keeps the ones that it used last.
import type { Kind } from '../core/types.ts';
import { currentEngine } from './engine.ts';
import { gradients } from './gradients.ts';
import { type Network, trace } from './layers.ts';
import { concat, mul, reshape, softplus, sub } from './ops.ts';
import { compile, type Program } from './program.ts';
import { input, sizeOf, type Tensor } from './tensor.ts';

const KEPT_PROGRAMS = 16;

/** Each example's loss, from its score and outcome: the graph form of `stats/loss.ts`. */
const OBJECTIVES: Record<Kind, (scores: Tensor, outcomes: Tensor) => Tensor> = {
  probability: (scores, outcomes) => sub(softplus(scores), mul(outcomes, scores)),
};

export interface LoadedNetwork extends Program {
  readonly maskSizes: readonly number[];
}

/** Takes weights, a batch, outcomes, each example's share of the loss, and masks. Gives the flat gradient. */
export function gradientProgram(network: Network, batchSize: number, kind: Kind): Promise<LoadedNetwork> {
  return loaded(`${network.key} ${batchSize} ${kind}`, async () => {
    const { flatWeights, batch, masks, weights, scores } = trace(network, batchSize, 'train');
    const outcomes = input([batchSize]);
    const shares = input([batchSize]);
    const loss = mul(OBJECTIVES[kind](scores, outcomes), shares);
    const parts = gradients(loss, weights).map((gradient) => reshape(gradient, [-1]));
    const program = await compile([flatWeights, batch, outcomes, shares, ...masks], [concat(parts, 0)]);
    return { ...program, maskSizes: masks.map(({ shape }) => sizeOf(shape)) };
  });
}

/** Takes weights and a batch. Gives the scores. */
export function scoreProgram(network: Network, batchSize: number): Promise<LoadedNetwork> {
  return loaded(`${network.key} ${batchSize}`, async () => {
    const { flatWeights, batch, scores } = trace(network, batchSize, 'predict');
    return { ...(await compile([flatWeights, batch], [scores])), maskSizes: [] };
  });
}

const programs = new Map<string, LoadedNetwork>();

async function loaded(name: string, load: () => Promise<LoadedNetwork>): Promise<LoadedNetwork> {
  const key = `${currentEngine()} ${name}`;
  const program = programs.get(key) ?? (await load());
  programs.delete(key);
  programs.set(key, program);
  if (programs.size > KEPT_PROGRAMS) {
    const [[oldKey, oldest]] = programs;
    programs.delete(oldKey);
    await oldest.release();
  }
  return program;
}
