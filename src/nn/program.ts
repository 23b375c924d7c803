import { InputError, messageOf } from '../core/errors.ts';
import { currentEngine, type Device, loadRuntime } from './engine.ts';
import { encodeModel } from './onnx.ts';
import { add } from './ops.ts';
import { filled, input, type Lengths, resolved, type Tensor } from './tensor.ts';

/** A graph loaded into the runtime. */
export interface Program {
  /** Values go in and come out in the order given to `compile`. */
  run(inputs: readonly Float32Array[], lengths?: Lengths): Promise<Float32Array[]>;
  release(): Promise<void>;
}

/** WebGPU promises a shader eight buffers, and a split needs one for its input. */
const MOST_PARTS: Record<Device, number> = { cpu: Infinity, webgpu: 7 };

let device: Device = 'cpu';

/** What this thread's graphs run on. */
export const currentBackend = (): string => `${currentEngine()} ${device}`;

/** Runs this thread's later graphs on a device, once a small one has worked there. */
export async function useDevice(wanted: Device): Promise<void> {
  device = wanted;
  if (wanted === 'cpu') return;
  try {
    if (currentEngine() === 'wasm') throw new Error('it needs the native engine, onnxruntime-node');
    const x = input([1]);
    const probe = await compile([x], [add(x, x)]);
    await probe.run([new Float32Array(1)]);
    await probe.release();
  } catch (error) {
    device = 'cpu';
    const cause = /Failed to get a WebGPU adapter/.test(messageOf(error))
      ? 'no adapter was found'
      : messageOf(error).split('\n')[0];
    throw new InputError(
      `The device ${wanted} is not available: ${cause}. Check the GPU's driver, or use --device cpu.`,
    );
  }
}

/** One thread suits small networks: the search spreads whole trials over the cores. */
export async function compile(
  inputs: readonly Tensor[],
  outputs: readonly Tensor[],
  { threads = 1, on = device }: { readonly threads?: number; readonly on?: Device } = {},
): Promise<Program> {
  const runtime = loadRuntime(currentEngine());
  const { bytes, inputNames, outputNames } = encodeModel({ inputs, outputs }, MOST_PARTS[on]);
  const session = await runtime.InferenceSession.create(bytes, {
    executionProviders: [on],
    intraOpNumThreads: threads,
    interOpNumThreads: 1,
    // The runtime finds nothing to improve in our graphs, and looking takes longer than loading.
    graphOptimizationLevel: 'disabled',
    logSeverityLevel: 3,
  });
  return {
    async run(values, lengths = {}) {
      const feeds = values.map((data, i) => [
        inputNames[i],
        new runtime.Tensor('float32', data, filled(resolved(inputs[i].shape, lengths), data.length)),
      ]);
      const results = await session.run(Object.fromEntries(feeds));
      return outputNames.map((name) => results[name].data as Float32Array);
    },
    release: () => session.release(),
  };
}
