import { BroadcastChannel, type MessagePort, receiveMessageOnPort } from 'node:worker_threads';
import { LRUCache } from 'lru-cache';
import { hashOf } from './hash.ts';

const MOST_NUMBERS = 2e6;

/** Remembers small results of a slow, pure function, and tells them to the other threads of this process. */
export class ThreadMemo<Value extends readonly number[]> {
  readonly #channel: BroadcastChannel;
  readonly #known = new LRUCache<string, Value>({ maxSize: MOST_NUMBERS, sizeCalculation: ({ length }) => 1 + length });

  constructor(name: string) {
    this.#channel = new BroadcastChannel(name).unref();
    this.#channel.onmessage = ({ data: [key, value] }) => this.#known.set(key, value);
  }

  /** `inputs` must hold all that the result depends on. */
  get(inputs: unknown, make: () => Value): Value {
    // A busy thread has had no turn to take its messages.
    const next = () => receiveMessageOnPort(this.#channel as unknown as MessagePort)?.message as [string, Value];
    for (let entry = next(); entry; entry = next()) this.#known.set(...entry);
    const key = hashOf(inputs);
    const known = this.#known.get(key);
    if (known) return known;
    const value = make();
    this.#known.set(key, value);
    this.#channel.postMessage([key, value]);
    return value;
  }
}
