import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { range } from '../src/core/arrays.ts';
import { cnnNetwork } from '../src/models/cnn.ts';
import { currentEngine } from '../src/nn/engine.ts';
import { gradients } from '../src/nn/gradients.ts';
import { trace } from '../src/nn/layers.ts';
import { add, concat, matmul, mul, pad, relu, reshape, sigmoid, slice, softplus, sub, sum } from '../src/nn/ops.ts';
import { compile } from '../src/nn/program.ts';
import { input, sizeOf } from '../src/nn/tensor.ts';
import { drawMask, optimiser, predict, train } from '../src/nn/train.ts';
import * as moments from '../src/stats/moments.ts';
import { Random } from '../src/stats/random.ts';
import { expected, floats } from './helpers.ts';

const shape = { lookback: 7, filters1: 4, filters2: 5, kernel: 3, units: 6 };
const network = cnnNetwork(shape, 3);
const schedule = { kind: 'probability', rate: 0.01, dropout: 0, batch: 8, epochs: 60, patience: 3 };

function examplesOf(x, y) {
  const write = (i, batch, offset) => batch.set(x.slice(21 * i, 21 * i + 21), offset);
  return { count: y.length, outcomes: floats(...y), write };
}

/** Compares derived gradients with central differences, on a randomly weighted sum of the output. */
async function checkGradients(inputs, output, variables = inputs, step = 0.002) {
  const random = new Random('gradients');
  const weights = input(output.shape);
  const weighted = mul(output, weights);
  const all = [...inputs, weights];
  const program = await compile(all, [weighted, ...gradients(weighted, variables)]);
  const values = all.map((tensor) => Float32Array.from({ length: sizeOf(tensor.shape) }, () => random.normal() / 2));
  const [, ...derived] = await program.run(values);
  for (const [v, variable] of variables.entries()) {
    const data = values[inputs.indexOf(variable)];
    const numeric = [];
    for (const [i, original] of data.entries()) {
      const at = async (value) => {
        data[i] = value;
        return moments.sum((await program.run(values))[0]);
      };
      numeric.push(((await at(original + step)) - (await at(original - step))) / (2 * step));
      data[i] = original;
    }
    expect(derived[v].some((slope) => Math.abs(slope) > 0.01)).toBe(true);
    expect(derived[v]).toBeNear(numeric, 2e-3);
  }
}

const OPERATIONS = {
  'add, broadcast': [[[2, 3], [3]], add],
  'sub, broadcast both ways': [
    [
      [2, 1],
      [1, 3],
    ],
    sub,
  ],
  'mul, broadcast': [
    [
      [2, 3, 2],
      [3, 1],
    ],
    mul,
  ],
  'a value used twice': [[[4]], (x) => mul(x, add(x, x))],
  relu: [[[8]], relu],
  sigmoid: [[[5]], sigmoid],
  softplus: [[[5]], softplus],
  matmul: [
    [
      [2, 3],
      [3, 4],
    ],
    matmul,
  ],
  'matmul, left transposed': [
    [
      [3, 2],
      [3, 4],
    ],
    (a, b) => matmul(a, b, true, false),
  ],
  'matmul, right transposed': [
    [
      [2, 3],
      [4, 3],
    ],
    (a, b) => matmul(a, b, false, true),
  ],
  'matmul, both transposed': [
    [
      [3, 2],
      [4, 3],
    ],
    (a, b) => matmul(a, b, true, true),
  ],
  'reshape and slice': [[[2, 6]], (x) => slice(reshape(x, [3, -1]), 1, 1, 3)],
  'pad and concat': [
    [
      [2, 2],
      [2, 3],
    ],
    (a, b) => pad(concat([a, b], 1), 0, 1, 2),
  ],
  sum: [[[2, 3, 2]], (x) => sum(x, [0, 2])],
};

describe.each([...new Set([currentEngine(), 'wasm'])])('on the %s engine', (engine) => {
  beforeEach(() => vi.stubEnv('NOPEEK_ENGINE', engine));
  afterEach(() => vi.unstubAllEnvs());

  test.each(Object.keys(OPERATIONS))('the gradient of %s matches finite differences', async (name) => {
    const [shapes, operation] = OPERATIONS[name];
    const inputs = shapes.map((each) => input(each));
    await checkGradients(inputs, operation(...inputs));
  });

  test.each([2, 5])('the gradient of the network with dropout and kernel %i matches too', async (kernel) => {
    const { flatWeights, batch, masks, scores } = trace(cnnNetwork({ ...shape, kernel }, 3), 2, 'train');
    await checkGradients([flatWeights, batch, ...masks], scores, [flatWeights], 5e-4);
  });

  test('predictions and six Adam steps, two on a short batch, match PyTorch', async () => {
    const torch = expected('torch');
    const weights = Float32Array.from(torch.weights);
    const examples = examplesOf(torch.x, torch.y);
    expect(await predict(network, weights, examples, 'probability')).toBeNear(torch.predictions, 1e-6);
    const step = await optimiser(network, weights, examples, schedule, new Random());
    for (const start of [0, 8, 16, 0, 8, 16]) await step(range(start, Math.min(21, start + 8)));
    expect(weights).toBeNear(torch.trained, 1e-5);
  });
});

test('training stops once the stopping rows get worse, and keeps the best epoch', async () => {
  const { x } = expected('torch');
  const [ups, downs] = [1, 0].map((outcome) => examplesOf(x, Array(21).fill(outcome)));
  let steps = 0;
  const stopped = await train(network, ups, downs, schedule, new Random(1), () => steps++);
  const oneEpoch = await train(network, ups, downs, { ...schedule, epochs: 1 }, new Random(1), () => {});
  expect(steps).toBe(3 * (1 + schedule.patience));
  expect(stopped).toEqual(oneEpoch);
  expect((await train(network, ups, ups, { ...schedule, epochs: 9 }, new Random(1), () => {})).epoch).toBe(9);
});

test('a dropout mask drops its share and keeps the mean', () => {
  const mask = new Float32Array(20_000);
  drawMask(mask, 0.3, new Random(1));
  expect(mask.filter((value) => value === 0).length / mask.length).toBeCloseTo(0.3, 1);
  expect(moments.mean(mask)).toBeCloseTo(1, 1);
});

test('shapes that do not fit are refused, by name', () => {
  expect(() => matmul(input([2, 3]), input([2, 3]))).toThrow('matmul: shapes [2, 3] and [2, 3]');
  expect(() => add(input([2, 3]), input([2]))).toThrow('Add: shapes [2, 3] and [2]');
});

test("the runtime's usage reports are off", () => {
  expect(process.env.ORT_DISABLE_TELEMETRY).toBe('1');
});
