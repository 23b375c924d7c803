import { mul } from '../ops.ts';
import { input, literal, resolved, type Shape, sizeOf, type Tensor } from '../tensor.ts';
import { type Batch, TOKENS } from './batch.ts';
import { int8Linear } from './int8.ts';
import { linear, type Rearrangement } from './ops.ts';

export type Precision = 'int8' | 'float32';

/** The values of a named weight. It throws if there is none of that shape. */
export type Weights = (name: string, shape: Shape) => Float32Array;

/** `size` factors that are 0 with the chance `rate`, and 1 on average. */
export type Masks = (rate: number, size: number) => Float32Array;

/** A trainable weight, and its input to the graph. */
interface Variable {
  readonly name: string;
  readonly tensor: Tensor;
  readonly values: Float32Array;
}

/** Collects a graph's inputs while a network is being described, each with the way to its values for a batch. */
export class Builder {
  readonly inputs: Tensor[] = [];
  readonly variables: Variable[] = [];
  readonly #feeds: ((batch: Batch) => Float32Array)[] = [];
  readonly #weights: Weights;
  readonly #mode: Precision | Masks;

  /** With masks the graph is for training. With a precision its weights are constants, which the runtime packs once. */
  constructor(weights: Weights, mode: Precision | Masks) {
    this.#weights = weights;
    this.#mode = mode;
  }

  feed(shape: Shape, values: (batch: Batch) => Float32Array): Tensor {
    const tensor = input(shape);
    this.inputs.push(tensor);
    this.#feeds.push(values);
    return tensor;
  }

  valuesFor(batch: Batch): Float32Array[] {
    return this.#feeds.map((values) => values(batch));
  }

  weight(name: string, shape: Shape): Tensor {
    const values = this.#weights(name, shape);
    if (typeof this.#mode === 'string') return literal(values, shape);
    const tensor = this.feed(shape, () => values);
    this.variables.push({ name, tensor, values });
    return tensor;
  }

  linear(name: string, x: Tensor, units: number): Tensor {
    const [shape, bias] = [[units, x.shape[1]], this.weight(`${name}.bias`, [units])];
    // A layer that runs once for a whole sequence costs too little to be worth rounding.
    return this.#mode === 'int8' && x.shape[0] === TOKENS
      ? int8Linear(x, this.#weights(`${name}.weight`, shape), bias)
      : linear(x, this.weight(`${name}.weight`, shape), bias);
  }

  dropout(x: Tensor, rate: number): Tensor {
    const masks = this.#mode;
    if (typeof masks === 'string' || rate === 0) return x;
    return mul(
      x,
      this.feed(x.shape, ({ lengths }) => masks(rate, sizeOf(resolved(x.shape, lengths)))),
    );
  }

  /** Puts each of the `items` at the place that `places` gives it in an array of this shape, or nowhere for -1. */
  arrangement(shape: Shape, items: number, places: (batch: Batch) => Float32Array): Rearrangement {
    const holders = (batch: Batch): Float32Array => {
      const held = new Float32Array(sizeOf(resolved(shape, batch.lengths))).fill(-1);
      for (const [item, place] of places(batch).entries()) if (place >= 0) held[place] = item;
      return held;
    };
    return [this.feed(shape, holders), this.feed([items], places)];
  }
}
