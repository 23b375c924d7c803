import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { cnnNetwork } from '../src/models/cnn.ts';
import { currentEngine } from '../src/nn/engine.ts';
import { gradients } from '../src/nn/gradients.ts';
import { needsOf, scoresOf } from '../src/nn/network.ts';
import {
  add,
  concat,
  div,
  matmul,
  mul,
  pad,
  relu,
  reshape,
  scale,
  sigmoid,
  slice,
  softmax,
  softplus,
  split,
  sqrt,
  sub,
  sum,
  tanh,
  transpose,
} from '../src/nn/ops.ts';
import { Learner } from '../src/nn/pack.ts';
import { compile } from '../src/nn/program.ts';
import { constant, input, sizeOf } from '../src/nn/tensor.ts';
import { train } from '../src/nn/train.ts';
import * as moments from '../src/stats/moments.ts';
import { Random } from '../src/stats/random.ts';
import { cases, examples, expectLikeTorch } from './torch.ts';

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
    expect(derived[v].some((slope) => Math.abs(slope) > 0.003)).toBe(true);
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
  'matmul, transposed, for two models': [
    [
      [2, 2, 3],
      [2, 4, 3],
    ],
    (a, b) => matmul(a, b, true),
  ],
  'a matrix used twice': [
    [
      [3, 3],
      [3, 2],
    ],
    (a, b) => matmul(a, matmul(a, b)),
  ],
  transpose: [[[2, 3]], transpose],
  tanh: [[[5]], tanh],
  softmax: [[[2, 3, 2]], (x) => softmax(x, 1)],
  'div and sqrt': [[[4], [4]], (a, b) => div(a, sqrt(add(b, constant(3))))],
  'split, with a part unused': [[[2, 5]], (x) => mul(...split(x, 1, [2, 2, 1]).slice(0, 2))],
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

  test.each([...cases, { name: 'an even kernel', network: cnnNetwork({ ...cases[0].shape, kernel: 2 }, 3) }])(
    'the gradient of $name, with dropout, matches too',
    async ({ network }) => {
      // A ReLU needs steps too small to cross its kink. The recurrent networks have none, but small slopes.
      const smooth = !network.key.startsWith('cnn');
      const needs = needsOf(network);
      const weights = needs.weights.map(({ rows, columns }) => input([1, rows, columns]));
      const masks = needs.masks.map(([rows, steps]) => input([1, rows, 4 * steps]));
      const sequence = input([1, 3, 4 * network.steps]);
      await checkGradients(
        [...weights, sequence, ...masks],
        scale(scoresOf(network, weights, sequence, masks), smooth ? 100 : 1),
        weights,
        smooth ? 0.01 : 5e-4,
      );
    },
  );

  test.each(cases)('$name matches PyTorch for a $kind', (each) => expectLikeTorch(each, 1e-5));
});

const [ups, downs] = [1, 0].map((outcome) => ({ ...examples, outcomes: new Float64Array(21).fill(outcome) }));
const schedule = (seed, more) => ({
  rate: 0.01,
  dropout: 0.2,
  epochs: 60,
  patience: 3,
  random: new Random(seed),
  ...more,
});

test('training stops once the stopping rows get worse, and keeps the best epoch', async () => {
  const task = { network: cases[0].network, kind: 'probability', batch: 8, training: ups, stopping: downs };
  let epochs = 0;
  const stopped = await train(task, [schedule(1)], () => epochs++);
  expect(epochs).toBe(1 + 3);
  expect(stopped).toEqual(await train(task, [schedule(1, { epochs: 1 })], () => {}));
  const epochOf = async (stopping, more) =>
    (await train({ ...task, stopping }, [schedule(1, more)], () => {}))[0].epoch;
  expect([await epochOf(ups, { epochs: 9 }), await epochOf(downs, { epochs: 7, patience: 0 })]).toEqual([9, 7]);
});

test.each(cases)('$name learns in a pack as it does alone, while others drop out', async ({ network, kind }) => {
  const task = { network, kind, batch: 8, training: examples, stopping: examples };
  const schedules = () =>
    [2, 5, 3, 8, 4].map((epochs, seed) => schedule(seed, { epochs, dropout: seed / 10, rate: 0.01 / (1 + seed) }));
  const together = await train(task, schedules(), () => {});
  for (const [i, each] of schedules().entries()) {
    const [alone] = await train(task, [each], () => {});
    expect(together[i].weights).toBeNear(alone.weights, 1e-6);
  }
});

test('a dropout mask drops its share and keeps the mean', () => {
  const mask = new Float32Array(20_001);
  new Learner(new Float32Array(1), 1, { rate: 1, dropout: 0.3 }, new Random(1)).drawMask(mask);
  expect([mask.filter((value) => value === 0).length / mask.length, moments.mean(mask)]).toBeNear([0.3, 1], 0.015);
});

test('shapes that do not fit are refused, by name', () => {
  expect(() => matmul(input([2, 3]), input([2, 3]))).toThrow('matmul: shapes [2, 3] and [2, 3]');
  expect(() => add(input([2, 3]), input([2]))).toThrow('Add: shapes [2, 3] and [2]');
});

test("the runtime's usage reports are off", () => {
  expect(process.env.ORT_DISABLE_TELEMETRY).toBe('1');
});
