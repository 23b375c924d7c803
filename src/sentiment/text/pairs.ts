const EMPTY = -1;

/** A map from two whole numbers to a third, none negative. An entry lies in one stretch of memory, so a search is one read. */
export class PairMap {
  /** Three numbers a slot. At most half of the slots are used. */
  #slots = new Int32Array(3 * 64).fill(EMPTY);
  #mask = 63;
  #size = 0;

  /** The pair's value, which is `value` if the pair is new. */
  settle(first: number, second: number, value: number): number {
    const slots = this.#slots;
    let slot = Math.imul(Math.imul(first, 0x9e3779b1) ^ second, 0x85ebca6b) >>> Math.clz32(this.#mask);
    for (; slots[3 * slot] !== EMPTY; slot = (slot + 1) & this.#mask) {
      if (slots[3 * slot] === first && slots[3 * slot + 1] === second) return slots[3 * slot + 2];
    }
    slots[3 * slot] = first;
    slots[3 * slot + 1] = second;
    slots[3 * slot + 2] = value;
    if (2 * ++this.#size > this.#mask) this.#grow();
    return value;
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = new Int32Array(2 * old.length).fill(EMPTY);
    this.#mask = 2 * this.#mask + 1;
    this.#size = 0;
    for (let at = 0; at < old.length; at += 3) if (old[at] !== EMPTY) this.settle(old[at], old[at + 1], old[at + 2]);
  }
}
