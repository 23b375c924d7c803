import { hash } from 'node:crypto';
import { range } from '../../core/arrays.ts';
import { InputError } from '../../core/errors.ts';
import { Growing } from '../../core/growing.ts';

/** Times are milliseconds since 1970 UTC. A count or time that is unknown is NaN, and such text is empty. */
export interface Post {
  readonly id: string;
  readonly time: number;
  /** When this text could first be read: after `time` if it was edited, indexed late or dated only by its day. */
  readonly knownAt: number;
  readonly author: string;
  /** As its service gave it. */
  readonly language: string;
  readonly repost: boolean;
  /** Reposts, plus twice the likes, plus half the replies (Jahanbin and Zare Chahooki). */
  readonly importance: number;
  /** When those were counted. */
  readonly countedAt: number;
  /** Its author's, whenever they were counted. */
  readonly followers?: number;
  readonly text: string;
}

/** Two numbers that stand for a text. */
export type Digest = readonly [number, number];

const MAX_POSTS = 10_000_000;
const BLOCK_BYTES = 1 << 22;
const SEPARATOR = '\x1f';

export function digestOf(text: string): Digest {
  const hex = hash('sha1', text);
  return [Number.parseInt(hex.slice(0, 12), 16), Number.parseInt(hex.slice(12, 24), 16)];
}

/** Millions of posts. Their texts are held as UTF-8, outside the heap, where they cost the collector nothing. */
export class Posts {
  readonly #numbers = new Growing(Float64Array);
  readonly #blocks: Buffer[] = [];
  #used = 0;

  get length(): number {
    return this.#numbers.length / WIDTH;
  }

  add({ id, time, knownAt, author, language, repost, importance, countedAt, followers = NaN, text }: Post): void {
    if (this.length === MAX_POSTS)
      throw new InputError(`There are over ${MAX_POSTS / 1e6} million posts, the limit. Keep a sample.`);
    const strings = [...[id, author, language].map((each) => each.replaceAll(SEPARATOR, ' ')), text].join(SEPARATOR);
    // A character takes three bytes at most.
    if (this.#used + 3 * strings.length > (this.#blocks.at(-1)?.length ?? 0)) {
      this.#blocks.push(Buffer.allocUnsafe(Math.max(BLOCK_BYTES, 3 * strings.length)));
      this.#used = 0;
    }
    const block = this.#blocks.length - 1;
    const start = this.#used;
    this.#used += this.#blocks[block].write(strings, start);
    // In the order of `FIELDS`.
    for (const value of [
      time,
      knownAt,
      Number(repost),
      importance,
      countedAt,
      ...digestOf(text),
      block,
      start,
      this.#used,
      followers,
    ]) {
      this.#numbers.push(value);
    }
  }

  at(index: number): Post {
    const of = (field: Field): number => this.number(index, field);
    const [id, author, language, ...text] = this.#blocks[of('block')]
      .toString('utf8', of('start'), of('end'))
      .split(SEPARATOR);
    return {
      id,
      time: of('time'),
      knownAt: of('knownAt'),
      author,
      language,
      repost: of('repost') > 0,
      importance: of('importance'),
      countedAt: of('countedAt'),
      text: text.join(SEPARATOR),
    };
  }

  number(index: number, field: Field): number {
    return this.#numbers.at(index * WIDTH + FIELDS[field]);
  }

  digest(index: number): Digest {
    return [this.number(index, 'high'), this.number(index, 'low')];
  }

  /** Forgets all but the first so many. */
  truncate(length: number): void {
    this.#numbers.length = length * WIDTH;
  }

  /** The posts as they became known. Ties go by their text, so that the order in a file changes nothing. */
  order(): Int32Array {
    const apart = (a: number, b: number, field: Field): number => this.number(a, field) - this.number(b, field);
    return range(0, this.length).sort(
      (a, b) => apart(a, b, 'knownAt') || apart(a, b, 'high') || apart(a, b, 'importance') || a - b,
    );
  }
}

const FIELDS = {
  time: 0,
  knownAt: 1,
  repost: 2,
  importance: 3,
  countedAt: 4,
  high: 5,
  low: 6,
  block: 7,
  start: 8,
  end: 9,
  followers: 10,
};
const WIDTH = Object.keys(FIELDS).length;
type Field = keyof typeof FIELDS;
