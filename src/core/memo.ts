/** Remembers results by name for as long as the object that they were made from lives. */
export class Memo<Owner extends object, Value> {
  readonly #known = new WeakMap<Owner, Map<string, Value>>();

  get(owner: Owner, name: unknown, make: () => Value): Value {
    const values = this.#known.get(owner) ?? new Map<string, Value>();
    this.#known.set(owner, values);
    const key = JSON.stringify(name);
    if (!values.has(key)) values.set(key, make());
    return values.get(key) as Value;
  }
}
