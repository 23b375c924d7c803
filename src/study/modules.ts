// Users' own features and models, from JavaScript modules.

import { readFile, realpath } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';
import { z } from 'zod';
import { mapValues } from '../core/arrays.ts';
import { InputError, messageOf, unreadable } from '../core/errors.ts';
import { idOf } from '../core/hash.ts';
import { oneOf } from '../core/space.ts';
import type { Params } from '../core/types.ts';
import type { FeatureSet, Indicator, Shape } from '../features/feature.ts';
import { type Outcomes, type Rows, rowsAt } from '../features/rows.ts';
import type { Model } from '../models/model.ts';
import type { Random } from '../stats/random.ts';

/** The default export of a module of features: fresh indicators, by name. */
export type UserFeatures = (shape: Shape) => Record<string, Indicator>;

/** The default export of a module with a model. */
export interface UserModel<State = unknown, Chosen extends Params = Params> {
  /** The values to try for each setting. */
  readonly space?: Readonly<Record<string, readonly (number | string)[]>>;
  fit(rows: Rows, outcomes: Outcomes, params: Chosen, random: Random): State | Promise<State>;
  /** For the last bar of `rows`, the only one in `rows.at`: the chance of a rise or of a big move, the simple return, or the variance. */
  predict(state: State, rows: Rows): number | Promise<number>;
}

const EXTENSION = /\.[cm]?js$/;
const LOCAL_IMPORT = /\b(?:from|import|require)\s*\(?\s*['"](\.\.?\/[^'"]+)['"]/g;

export const isModule = (part: string): boolean => EXTENSION.test(part);

/** What trials call a part: its own name, or its file's. */
export const partName = (part: string): string => (isModule(part) ? basename(part) : part);

/** The source of a module and of the local files that it imports, by path. */
async function filesOfModule(file: string): Promise<Map<string, string>> {
  const root = await readFile(file, 'utf8').catch((error) => Promise.reject(unreadable(file, error)));
  const sources = new Map([[await realpath(file), root]]);
  for (const [path, source] of sources) {
    for (const [, specifier] of source.matchAll(LOCAL_IMPORT)) {
      try {
        const other = createRequire(path).resolve(specifier);
        if (!sources.has(other)) sources.set(other, await readFile(other, 'utf8'));
      } catch {
        // What only looks like an import, in a comment say, has no file.
      }
    }
  }
  return sources;
}

/** Part of a study's hash, so that changed code makes a new study. */
export async function moduleHash(file: string): Promise<string> {
  return idOf([...(await filesOfModule(file)).values()]);
}

let imports = 0;

/** From a fresh instance of the module, with none of the state of an earlier one. */
async function defaultExport(file: string): Promise<unknown> {
  for (const path of (await filesOfModule(file)).keys()) delete createRequire(path).cache[path];
  try {
    return (await import(`${pathToFileURL(file).href}?${imports++}`)).default;
  } catch (error) {
    // Node takes a .js file for CommonJS in a project that does not say otherwise.
    const next = /'export'|import statement/.test(messageOf(error)) ? 'Rename it to end in .mjs' : 'Correct it';
    throw new InputError(`${file} failed to load: ${messageOf(error)}. ${next}, and run again.`);
  }
}

/** The error's message, with the line of the module that it came through. */
function located(error: unknown, file: string): string {
  const frame = (error as Error)?.stack
    ?.split('\n')
    .find((line) => line.includes(partName(file)) && line.includes(' at '));
  const [, line] = /:(\d+):\d+\)?$/.exec(frame ?? '') ?? [];
  return `${messageOf(error)}${line ? ` (line ${line})` : ''}`;
}

export async function loadFeatures(file: string): Promise<FeatureSet> {
  const features = (await defaultExport(file)) as UserFeatures;
  const wrong = new InputError(
    `${file} must export by default a function that returns features, as in () => ({ gap: (now) => now.close - now.open }).`,
  );
  if (typeof features !== 'function') throw wrong;
  const blamed = <Result>(work: () => Result): Result => {
    try {
      return work();
    } catch (error) {
      throw new InputError(`${file} failed: ${located(error, file)}. Correct it, and run again.`);
    }
  };
  return (shape) => {
    const indicators = Object.entries(blamed(() => features(shape)) ?? {});
    if (indicators.length === 0 || indicators.some(([, indicator]) => typeof indicator !== 'function')) throw wrong;
    return indicators.map(([name, indicator]) => [name, (now) => blamed(() => indicator(now))]);
  };
}

const method = z.custom((value) => typeof value === 'function');
const userModel = z.object({
  space: z.record(z.string().regex(/^(?!horizon$)\w+$/), z.array(z.union([z.number(), z.string()])).min(1)).optional(),
  fit: method,
  predict: method,
});

export async function loadModel(file: string): Promise<Model> {
  let model = (await defaultExport(file)) as UserModel;
  let fittedUpTo = 0;
  if (!userModel.safeParse(model).success) {
    throw new InputError(
      `${file} must export by default { fit, predict }, and may add a space such as { depth: [2, 3] }.`,
    );
  }
  const blamed = async <Result>(work: () => Result): Promise<Awaited<Result>> => {
    try {
      return await work();
    } catch (error) {
      throw new Error(located(error, file));
    }
  };
  return {
    absolute: true,
    space: mapValues(model.space ?? {}, (choices) => ({ ...oneOf([]), choices: [...new Set(choices)] })),
    async fit(rows, outcomes, attempts, checkpoint) {
      const states: unknown[] = [];
      for (const { params, random } of attempts) {
        checkpoint();
        // Whatever the module remembers from later dates, such as the last trial's, must not reach these.
        if (rows.close.length <= fittedUpTo) model = (await defaultExport(file)) as UserModel;
        fittedUpTo = rows.close.length;
        // Copies, which it may change without harm to other trials, and whose buffers hold nothing later.
        const own = {
          names: [...rows.names],
          values: rows.values.slice(),
          close: rows.close.slice(),
          at: rows.at.slice(),
        };
        states.push(
          await blamed(() => model.fit(own, { ...outcomes, values: outcomes.values.slice() }, params, random)),
        );
      }
      return states;
    },
    async predict(state, rows) {
      const width = rows.names.length;
      const history = {
        names: [...rows.names],
        values: new Float32Array(rows.values.length),
        close: new Float64Array(rows.close.length),
      };
      const predictions = new Float64Array(rows.at.length);
      // One bar at a time, each with a history that ends there, in buffers that hold nothing later.
      for (const [i, bar] of rows.at.entries()) {
        const from = i === 0 ? 0 : rows.at[i - 1] + 1;
        history.values.set(rows.values.subarray(from * width, (bar + 1) * width), from * width);
        history.close.set(rows.close.subarray(from, bar + 1), from);
        const prediction = await blamed(() => model.predict(state, rowsAt(history, Int32Array.of(bar))));
        if (typeof prediction !== 'number')
          throw new Error(
            `predict in ${partName(file)} returned ${inspect(prediction, { maxArrayLength: 3 })}, not a number.`,
          );
        predictions[i] = prediction;
      }
      return predictions;
    },
  };
}
