// Loading a graph costs as much as dozens of steps, so each thread keeps the ones that it used last.
import { LRUCache } from 'lru-cache';
import type { Kind } from '../core/types.ts';
import { adamStep } from './adam.ts';
import { gradients } from './gradients.ts';
import { type Network, needsOf, scoresOf, type WeightSpec } from './network.ts';
import { add, concat, exp, mul, reshape, scale, scan, softplus, split, sub } from './ops.ts';
import { compile, currentBackend, type Program } from './program.ts';
import { type Graph, inOrder, input, sizeOf, type Tensor } from './tensor.ts';

/** Each example's loss, from its score and outcome: the graph form of `stats/loss.ts`. */
const OBJECTIVES: Record<Kind, (scores: Tensor, outcomes: Tensor) => Tensor> = {
  probability: (scores, outcomes) => sub(softplus(scores), mul(outcomes, scores)),
  return: (scores, outcomes) => {
    const errors = sub(scores, outcomes);
    return scale(mul(errors, errors), 0.5);
  },
  variance: (scores, outcomes) => add(scores, mul(outcomes, exp(scale(scores, -1)))),
};

const programs = new LRUCache<string, Program>({ maxSize: 256e6, dispose: (program) => void program.release() });

/**
 * Makes any number of Adam steps for each model. It takes their states (weights, then both of Adam's sums), and for
 * each step: Adam's two factors, a sequence, outcomes, each example's share of the loss, and masks. It gives the states.
 */
export function trainingProgram(network: Network, models: number, batch: number, kind: Kind): Promise<Program> {
  return loaded([network.key, models, batch, kind], () => {
    const needs = needsOf(network);
    const state = input([models, 3 * needs.size]);
    const shapes = [
      [1, 1],
      [1, 1],
      [network.features, network.steps * batch],
      [batch],
      [batch],
      ...needs.masks.map(([rows, steps]) => [rows, steps * batch]),
    ];
    const feeds = shapes.map((shape) => input([-1, models, ...shape]));
    const last = scan(matrices(state, Array(3).fill(needs.weights).flat()), feeds, (states, slices) => {
      const [stepSize, epsilon, sequence, outcomes, shares, ...masks] = slices;
      const weights = states.slice(0, needs.weights.length);
      const loss = mul(OBJECTIVES[kind](scoresOf(network, weights, sequence, masks), outcomes), shares);
      return adamStep(states, gradients(loss, weights), stepSize, epsilon);
    });
    return {
      inputs: [state, ...feeds],
      outputs: [
        concat(
          last.map((matrix) => reshape(matrix, [models, -1])),
          1,
        ),
      ],
    };
  });
}

/** Takes one model's weights and a sequence. Gives the scores. */
export function scoreProgram(network: Network, batch: number): Promise<Program> {
  return loaded([network.key, batch], () => {
    const needs = needsOf(network);
    const [weights, sequence] = [input([1, needs.size]), input([1, network.features, network.steps * batch])];
    return {
      inputs: [weights, sequence],
      outputs: [scoresOf(network, matrices(weights, needs.weights), sequence, [])],
    };
  });
}

function matrices(flat: Tensor, specs: readonly WeightSpec[]): Tensor[] {
  const pieces = split(
    flat,
    1,
    specs.map(({ rows, columns }) => rows * columns),
  );
  return specs.map(({ rows, columns }, i) => reshape(pieces[i], [-1, rows, columns]));
}

async function loaded(name: unknown[], describe: () => Graph): Promise<Program> {
  const key = [currentBackend(), ...name].join(' ');
  const known = programs.get(key);
  if (known) return known;
  const graph = describe();
  const program = await compile(graph.inputs, graph.outputs);
  // Capped, so that the two that one fit uses always stay together.
  programs.set(key, program, { size: Math.min(100e6, bytesFor(graph)) });
  return program;
}

/** An upper estimate of the memory that the runtime holds for a graph. */
function bytesFor({ outputs }: Graph): number {
  return inOrder(outputs).reduce(
    (total, { shape, body }) => total + 4000 + 4 * Math.abs(sizeOf(shape)) + (body ? bytesFor(body) : 0),
    1e6,
  );
}
