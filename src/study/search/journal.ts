// Results wait here until their whole generation is in the ledger, so that a kill loses no finished trial.
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { type Failure, isFailure } from '../evaluate.ts';

export type Result = Failure | { readonly values: Float64Array; readonly features: readonly string[] };

export class Journal {
  readonly #path: string;
  /** By trial id. */
  readonly results = new Map<string, Result>();

  constructor(path: string) {
    this.#path = path;
    mkdirSync(dirname(path), { recursive: true });
    for (const line of existsSync(path) ? readFileSync(path, 'utf8').split('\n') : []) {
      // A line that a kill cut short lacks its end, and its trial runs again.
      if (!line.endsWith(',"whole":true}')) continue;
      const { id, error, features, values } = JSON.parse(line);
      this.results.set(
        id,
        error === undefined
          ? { features, values: new Float64Array(Uint8Array.from(Buffer.from(values, 'base64')).buffer) }
          : { error },
      );
    }
  }

  add(id: string, result: Result): void {
    const body = isFailure(result)
      ? result
      : {
          features: result.features,
          values: Buffer.from(result.values.buffer, result.values.byteOffset, result.values.byteLength).toString(
            'base64',
          ),
        };
    appendFileSync(this.#path, `\n${JSON.stringify({ id, ...body, whole: true })}`);
    this.results.set(id, result);
  }
}
