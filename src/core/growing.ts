/** A typed array that numbers can be pushed onto. */
export class Growing<Values extends Int32Array | Float32Array | Float64Array> {
  readonly #kind: new (
    length: number,
  ) => Values;
  #values: Values;
  length = 0;

  constructor(kind: new (length: number) => Values) {
    this.#kind = kind;
    this.#values = new kind(1024);
  }

  push(value: number): void {
    if (this.length === this.#values.length) {
      const longer = new this.#kind(2 * this.length);
      longer.set(this.#values);
      this.#values = longer;
    }
    this.#values[this.length++] = value;
  }

  at(index: number): number {
    return this.#values[index];
  }

  /** A view, which holds until the next push. */
  get values(): Values {
    return this.#values.subarray(0, this.length) as Values;
  }
}
