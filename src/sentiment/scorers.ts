// Every scorer and trainer by name. Each loads only when it is asked for.

import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { InputError } from '../core/errors.ts';
import { quote } from '../core/format.ts';
import { didYouMean } from '../core/spelling.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Coin } from './coins/table.ts';
import { isModelFolder, readManifest, readSeen } from './model-folder.ts';
import type { Scorer } from './scorer.ts';
import type { Trainer } from './trainer.ts';
import type { ClassifierOptions } from './transformer/classifier.ts';

export const DEFAULT_SCORER = 'crypto';

export interface ScorerContext extends ClassifierOptions {
  readonly workspace: Workspace;
  readonly coins: readonly Coin[];
}

export const BUILT_IN = new Map<string, (context: ScorerContext) => Promise<Scorer>>([
  ['crypto', async ({ coins }) => (await import('./lexicon/crypto.ts')).cryptoScorer(coins)],
  ['vader', async () => (await import('./lexicon/vader.ts')).vader],
]);

const TRAINERS = new Map<string, () => Promise<Trainer>>([
  ['ngram', async () => (await import('./ngram/trainer.ts')).ngram],
  ['hdba', async () => (await import('./transformer/trainer.ts')).hdbaTrainer],
]);

/** Finds a scorer by its built-in name, the name of a model in the workspace, a folder, or its name on the Hub. */
export async function openScorer(name: string, context: ScorerContext): Promise<Scorer> {
  const builtIn = BUILT_IN.get(name);
  if (builtIn) return builtIn(context);
  const folder = modelNamed(name, context.workspace);
  if (folder) return openModel(folder, context);
  const { isCheckpoint, openClassifier } = await import('./transformer/classifier.ts');
  if (isCheckpoint(name)) return openClassifier(name, context);
  throw new InputError(
    `${quote(name)} is not a scorer${existsSync(name) ? ', though the path exists' : ''}. Name ` +
      `${[...BUILT_IN.keys()].join(', ')}, a model that \`nopeek sentiment train\` made, or a checkpoint: ` +
      `a folder with a config.json, or OWNER/NAME on the Hugging Face Hub.${didYouMean(name, [...BUILT_IN.keys()])}`,
  );
}

/** The folder of a model that nopeek trained, by its name in the workspace or its path. */
export function modelNamed(name: string, workspace: Workspace): string | undefined {
  return [workspace.model(name), resolve(name)].find(isModelFolder);
}

export async function openModel(folder: string, { precision }: ClassifierOptions = {}): Promise<Scorer> {
  const { id, trainer } = await readManifest(folder);
  const model = await (await trainerOf(trainer)).load(folder, precision);
  return { id, ...model, name: basename(folder), seen: () => readSeen(folder) };
}

export function trainerOf(name: string): Promise<Trainer> {
  const load = TRAINERS.get(name);
  if (load) return load();
  throw new InputError(`${quote(name)} is not a kind of model. Choose from ${[...TRAINERS.keys()].join(', ')}.`);
}
