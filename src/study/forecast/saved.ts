// A winner's fits, kept between forecasts. All of it can be made again, so a file that cannot be read is only slow.
import { readFile } from 'node:fs/promises';
import { deserialize, serialize } from 'node:v8';
import { mapValues } from '../../core/arrays.ts';
import { idOf } from '../../core/hash.ts';
import { VERSION } from '../../core/version.ts';
import type { Outcomes, Rows } from '../../features/rows.ts';
import { writeWhole } from '../../workspace/atomic.ts';
import { FORMAT } from '../../workspace/format.ts';
import { isModule } from '../modules.ts';
import type { Parts } from '../parts.ts';

export class Saved {
  readonly #path: string;
  readonly #before: ReadonlyMap<string, unknown>;
  readonly #used = new Map<string, unknown>();

  private constructor(path: string, before: ReadonlyMap<string, unknown>) {
    this.#path = path;
    this.#before = before;
  }

  static async read(path: string): Promise<Saved> {
    return new Saved(
      path,
      await readFile(path)
        .then(deserialize)
        .catch(() => new Map()),
    );
  }

  get changed(): boolean {
    return [...this.#used.keys()].some((key) => !this.#before.has(key));
  }

  /** `name` is all that the value depends on. */
  get<Value>(name: unknown, make: () => Value): Value {
    const key = idOf([VERSION, FORMAT, name]);
    if (!this.#used.has(key)) this.#used.set(key, this.#before.has(key) ? this.#before.get(key) : make());
    return this.#used.get(key) as Value;
  }

  /** With `prune` it keeps only what was asked for. */
  async write(prune: boolean): Promise<void> {
    const values = await Promise.all([...this.#used].map(async ([key, value]) => [key, await value] as const));
    await writeWhole(this.#path, serialize(new Map([...(prune ? [] : this.#before), ...values])));
  }

  /** The same parts, which fit one trial only to rows that they have not been fitted to before. */
  remembering(parts: Parts, trial: string): Parts {
    const fitted = <State>(part: string, rows: Rows, outcomes: Outcomes, fit: () => State): State =>
      this.get([trial, part, rows.values, rows.at, rows.posts?.tokens, outcomes.values], fit);
    return {
      ...parts,
      preparations: mapValues(parts.preparations, (step, name) => ({
        ...step,
        fit: (rows, outcomes, ...rest) => fitted(name, rows, outcomes, () => step.fit(rows, outcomes, ...rest)),
      })),
      // A user's state may hold functions, or live in the module.
      models: mapValues(parts.models, (model, name) =>
        isModule(name)
          ? model
          : {
              ...model,
              fit: (rows, outcomes, ...rest) => fitted(name, rows, outcomes, () => model.fit(rows, outcomes, ...rest)),
            },
      ),
    };
  }
}
