// Scores that have been worked out before. A folder holds one scorer's, in tables that are only ever added.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { mapValues } from '../../core/arrays.ts';
import { Growing } from '../../core/growing.ts';
import { readTable, writeTable } from '../../workspace/parquet.ts';
import type { Digest } from '../posts/post.ts';

/** A score, and -1, 0 or 1 for the polarity. */
export type Reading = readonly [score: number, side: number];

const COLUMNS = { key: 0, check: 0, score: 0, side: 0 };
/** A `Map` holds no more than 16 million entries, so the keys are spread over several. */
const SHARDS = 16;

export class ScoreCache {
  readonly #folder: string;
  readonly #columns = mapValues(COLUMNS, () => new Growing(Float64Array));
  readonly #rows = Array.from({ length: SHARDS }, () => new Map<number, number>());
  #saved = 0;

  private constructor(folder: string) {
    this.#folder = folder;
  }

  static async open(folder: string): Promise<ScoreCache> {
    const cache = new ScoreCache(folder);
    for (const name of (existsSync(folder) ? await readdir(folder) : []).filter((each) => each.endsWith('.parquet'))) {
      // What is lost is only scored again.
      const table = await readTable(join(folder, name)).catch(() => rm(join(folder, name)));
      const [keys, checks, scores, sides] = Object.keys(COLUMNS).map((column) => table?.get(column) ?? []);
      for (const [row, key] of keys.entries()) cache.set([key, checks[row]], [scores[row], sides[row]]);
    }
    cache.#saved = cache.#columns.key.length;
    return cache;
  }

  get([key, check]: Digest): Reading | undefined {
    const row = this.#rows[key % SHARDS].get(key);
    const { check: checks, score, side } = this.#columns;
    return row !== undefined && checks.at(row) === check ? [score.at(row), side.at(row)] : undefined;
  }

  set([key, check]: Digest, [score, side]: Reading): void {
    const columns = this.#columns;
    this.#rows[key % SHARDS].set(key, columns.key.length);
    columns.key.push(key);
    columns.check.push(check);
    columns.score.push(score);
    columns.side.push(side);
  }

  /** Writes what is new. Its name is its own, so it needs no lock. */
  async save(): Promise<void> {
    const start = this.#saved;
    this.#saved = this.#columns.key.length;
    if (start === this.#saved) return;
    const table = Object.entries(this.#columns).map(([name, column]) => [name, column.values.slice(start)] as const);
    await writeTable(join(this.#folder, `${randomUUID()}.parquet`), new Map(table));
  }
}
