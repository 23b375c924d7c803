import { hashOf } from '../core/hash.ts';

/**
 * Seeded random numbers: xoshiro128** (Blackman and Vigna, 2018). The seed is any plain data, so a stream is named
 * by what it is for, and never depends on which thread draws it or when.
 */
export class Random {
  readonly #state = new Int32Array(4);

  constructor(...seed: unknown[]) {
    const hex = hashOf(seed);
    for (let i = 0; i < 4; i++) this.#state[i] = Number.parseInt(hex.slice(8 * i, 8 * i + 8), 16);
  }

  /** 32 random bits, as a signed integer. */
  bits(): number {
    const s = this.#state;
    const result = Math.imul(rotate(Math.imul(s[1], 5), 7), 9);
    const shifted = s[1] << 9;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = rotate(s[3], 11);
    return result;
  }

  /** Uniform on the open interval from 0 to 1. */
  uniform(): number {
    return ((this.bits() >>> 0) + 0.5) / 2 ** 32;
  }

  /** An integer from 0 to `n - 1`. */
  below(n: number): number {
    return Math.floor(this.uniform() * n);
  }

  choice<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  /** Standard normal, by the Box-Muller transform. */
  normal(): number {
    return Math.sqrt(-2 * Math.log(this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
  }

  /** Student's t with a whole number of degrees of freedom above 2, scaled to variance 1. */
  studentT(degrees: number): number {
    let chiSquared = 0;
    for (let i = 0; i < degrees; i++) chiSquared += this.normal() ** 2;
    return this.normal() * Math.sqrt((degrees - 2) / chiSquared);
  }

  /** A share of the indices below `count`, at least one, in order (Knuth's selection sampling). */
  sample(count: number, share: number): Int32Array {
    const chosen = new Int32Array(Math.max(1, Math.round(share * count)));
    for (let i = 0, taken = 0; taken < chosen.length; i++) {
      if (share === 1 || this.uniform() * (count - i) < chosen.length - taken) chosen[taken++] = i;
    }
    return chosen;
  }

  /** Fisher-Yates, in place. */
  shuffle(items: Int32Array): Int32Array {
    for (let i = items.length - 1; i > 0; i--) {
      const j = this.below(i + 1);
      const item = items[i];
      items[i] = items[j];
      items[j] = item;
    }
    return items;
  }
}

function rotate(bits: number, by: number): number {
  return (bits << by) | (bits >>> (32 - by));
}
