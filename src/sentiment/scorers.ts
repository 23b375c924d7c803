// Every scorer and trainer by name. Each loads only when it is asked for.
import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { Controls } from '../core/controls.ts';
import { InputError } from '../core/errors.ts';
import { quote } from '../core/format.ts';
import type { Coin } from '../data/coins.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { isModelFolder, readManifest, readSeen } from './model-folder.ts';
import type { Scorer } from './scorer.ts';
import type { Trainer } from './trainer.ts';

export const DEFAULT_SCORER = 'crypto';

export interface ScorerContext extends Controls {
  readonly workspace: Workspace;
  readonly coins: readonly Coin[];
}

export const BUILT_IN = new Map<string, (context: ScorerContext) => Promise<Scorer>>([
  ['crypto', async ({ coins }) => (await import('./lexicon/crypto.ts')).cryptoScorer(coins)],
  ['vader', async () => (await import('./lexicon/vader.ts')).vader],
]);

export const TRAINERS: ReadonlyMap<string, () => Promise<Trainer>> = new Map([]);

/** Finds a scorer by its built-in name, the name of a model in the workspace, or a model's folder. */
export async function openScorer(name: string, context: ScorerContext): Promise<Scorer> {
  const builtIn = BUILT_IN.get(name);
  if (builtIn) return builtIn(context);
  const folder = [context.workspace.model(name), resolve(name)].find(isModelFolder);
  if (folder) return openModel(folder);
  throw new InputError(
    `${quote(name)} is not a scorer${existsSync(name) ? ', though the path exists' : ''}. Name ` +
      `${[...BUILT_IN.keys()].join(', ')}, or a model that \`nopeek sentiment train\` made.`,
  );
}

export async function openModel(folder: string): Promise<Scorer> {
  const { id, trainer } = await readManifest(folder);
  const model = await (await trainerOf(trainer)).load(folder);
  return { ...model, name: basename(folder), id, seen: () => readSeen(folder) };
}

export function trainerOf(name: string): Promise<Trainer> {
  const load = TRAINERS.get(name);
  if (load) return load();
  throw new InputError(`${quote(name)} is not a kind of model. Choose from ${[...TRAINERS.keys()].join(', ')}.`);
}
