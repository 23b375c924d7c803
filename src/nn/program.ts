import { currentEngine, type Engine, loadRuntime } from './engine.ts';
import { encodeModel, inputName, outputName } from './onnx.ts';
import type { Tensor } from './tensor.ts';

/** A graph loaded into the runtime. */
export interface Program {
  /** Values go in and come out in the order given to `compile`. */
  run(inputs: readonly Float32Array[]): Promise<Float32Array[]>;
  release(): Promise<void>;
}

export async function compile(
  inputs: readonly Tensor[],
  outputs: readonly Tensor[],
  engine: Engine = currentEngine(),
): Promise<Program> {
  const runtime = loadRuntime(engine);
  // One thread each: the search spreads whole trials over the cores, and sums keep one order.
  const session = await runtime.InferenceSession.create(encodeModel(inputs, outputs), {
    intraOpNumThreads: 1,
    interOpNumThreads: 1,
    graphOptimizationLevel: 'basic',
    logSeverityLevel: 3,
  });
  return {
    async run(values) {
      const feeds = values.map((data, i) => [inputName(i), new runtime.Tensor('float32', data, inputs[i].shape)]);
      const results = await session.run(Object.fromEntries(feeds));
      return outputs.map((_, i) => results[outputName(i)].data as Float32Array);
    },
    release: () => session.release(),
  };
}
