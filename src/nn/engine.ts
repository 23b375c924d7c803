import { createRequire } from 'node:module';
import type * as Onnx from 'onnxruntime-web';
import { InputError } from '../core/errors.ts';

/** Which build of ONNX Runtime does the arithmetic. */
export type Engine = 'native' | 'wasm';

export const DEVICES = ['cpu', 'webgpu'] as const;
export type Device = (typeof DEVICES)[number];

const PACKAGES: Record<Engine, string> = { native: 'onnxruntime-node', wasm: 'onnxruntime-web' };
const require = createRequire(import.meta.url);

// The native build reports usage to its maker unless the process's environment says no. A worker thread holds only
// a copy of that environment, so this is set on import, which the main thread does first.
process.env.ORT_DISABLE_TELEMETRY ??= '1';

/** The native build is optional: npm drops it where its install fails, and some platforms have none. */
export function currentEngine(): Engine {
  const asked = process.env.NOPEEK_ENGINE;
  if (asked === 'native' || asked === 'wasm') return asked;
  if (asked) throw new InputError(`NOPEEK_ENGINE is "${asked}". Set it to native or wasm, or unset it.`);
  try {
    require.resolve(`${PACKAGES.native}/bin/napi-v6/${process.platform}/${process.arch}/onnxruntime_binding.node`);
    return 'native';
  } catch {
    return 'wasm';
  }
}

export function loadRuntime(engine: Engine): typeof Onnx {
  const runtime: typeof Onnx = require(PACKAGES[engine]);
  runtime.env.wasm.numThreads = 1;
  return runtime;
}
