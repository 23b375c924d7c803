// Needs a WebGPU adapter. On Linux without a GPU, Mesa's lavapipe is one: see .ci/run.
import { afterAll, expect, test } from 'vitest';
import { run } from '../../src/index.ts';
import { useDevice } from '../../src/nn/program.ts';
import { nopeek, simulatedStudy, trialsOf } from '../helpers.ts';
import { cases, expectLikeTorch } from '../torch.ts';

afterAll(() => useDevice('cpu'));

test.each(cases)('$name matches PyTorch on WebGPU', async (each) => {
  await useDevice('webgpu');
  await expectLikeTorch(each, 1e-4);
});

test('a study on WebGPU agrees with the CPU', async () => {
  const network = { epochs: 2, lookback: 20, batch: 64 };
  const space = { select: { by: 'correlation', keep: 3 }, cnn: network, lstm: network, bigru: network };
  const keys = { models: ['cnn', 'lstm', 'bigru'], trials: 3, seeds: 1, refit: 1000, space };
  const [cpu, gpu] = ['cpu', 'webgpu'].map((device) => ({ ...simulatedStudy({ days: 400 }), ...keys, device }));
  await run(cpu);
  expect((await run(gpu)).device).toBe('webgpu');
  const losses = (study) => trialsOf(study).map(({ loss }) => loss);
  expect(losses(gpu)).toBeNear(losses(cpu), 1e-5);
  expect(losses(gpu)).not.toEqual(losses(cpu));
});

test.each([
  [{ NOPEEK_ENGINE: 'wasm' }, 'it needs the native engine'],
  [{ VK_DRIVER_FILES: '/none', VK_ICD_FILENAMES: '/none' }, 'no adapter was found'],
])('with %o, the device is refused', async (env, cause) => {
  const { prices, dir } = simulatedStudy();
  const { status, stderr } = await nopeek(['run', '--prices', prices, '--dir', dir, '--device', 'webgpu'], { env });
  expect([status, stderr]).toEqual([2, expect.stringContaining(`The device webgpu is not available: ${cause}`)]);
});
