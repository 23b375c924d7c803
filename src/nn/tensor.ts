// A network is a graph of float32 tensors. Nothing is computed here: each tensor records the ONNX operator that
// yields it, and how a gradient flows back through it.

/** A length below -1 is a name for one that varies from run to run. */
export type Shape = readonly number[];

/** What each varying length is in one run. */
export type Lengths = Readonly<Record<number, number>>;

export interface Tensor {
  /** An ONNX operator, `Input` or `Constant` for a leaf, or `Part` for one of an operator's several outputs. */
  readonly op: string;
  readonly shape: Shape;
  readonly inputs: readonly Tensor[];
  readonly attributes?: Readonly<Record<string, number | readonly number[]>>;
  /** The values of a constant. */
  readonly data?: Float32Array | BigInt64Array | Uint8Array | Int8Array;
  /** Which output of its one input this is, where that input is an operator with several. */
  readonly part?: number;
  /** The shapes of such an operator's outputs. */
  readonly parts?: readonly Shape[];
  /** The graph that a loop repeats. */
  readonly body?: Graph;
  /** The gradient of each input, given this tensor's own. Absent where none flows. */
  readonly backward?: (gradient: Tensor) => readonly Tensor[];
  /** The tensors that those gradients belong to, where they lie further back than the inputs. */
  readonly sources?: readonly Tensor[];
}

export interface Graph {
  readonly inputs: readonly Tensor[];
  readonly outputs: readonly Tensor[];
}

export function sizeOf(shape: Shape): number {
  return shape.reduce((size, length) => size * length, 1);
}

/** The shape with its -1, if it has one, set so as to hold `size` values. */
export function filled(shape: Shape, size: number): Shape {
  return shape.map((length) => (length === -1 ? size / -sizeOf(shape) : length));
}

export function resolved(shape: Shape, lengths: Lengths): Shape {
  return shape.map((length) => lengths[length] ?? length);
}

export function sameShape(a: Shape, b: Shape): boolean {
  return a.length === b.length && a.every((length, axis) => length === b[axis]);
}

/** A tensor whose values are fed at each run. One length may be -1, and then follows from the values. */
export function input(shape: Shape): Tensor {
  return { op: 'Input', shape, inputs: [] };
}

export function constant(value: number, shape: Shape = []): Tensor {
  return literal(new Float32Array(sizeOf(shape)).fill(value), shape);
}

export function literal(data: NonNullable<Tensor['data']>, shape: Shape): Tensor {
  return { op: 'Constant', shape, inputs: [], data };
}

/** Axes, bounds and shapes, which ONNX operators take as int64 inputs. */
export function integers(values: readonly number[]): Tensor {
  return literal(BigInt64Array.from(values, BigInt), [values.length]);
}

/** All that the outputs depend on, each tensor after its inputs. */
export function inOrder(outputs: readonly Tensor[]): Tensor[] {
  const done = new Set<Tensor>();
  // Its own stack, since an unrolled sequence is deeper than the call stack.
  const pending = outputs.toReversed();
  while (pending.length > 0) {
    const tensor = pending[pending.length - 1];
    const waiting = tensor.inputs.filter((source) => !done.has(source));
    if (waiting.length > 0) pending.push(...waiting.reverse());
    else done.add(pending.pop() as Tensor);
  }
  return [...done];
}
