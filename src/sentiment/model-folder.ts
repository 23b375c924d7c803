// A trained model is a folder: a manifest, the fingerprints of the texts that it learnt from, and its trainer's files.
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf, InputError, messageOf } from '../core/errors.ts';
import { sha256 } from '../core/hash.ts';
import type { Params } from '../core/types.ts';
import { writeWhole } from '../workspace/atomic.ts';
import { withLock } from '../workspace/lock.ts';
import { textKey } from './text/keys.ts';

/** Raise it when an older release would misread a folder, or score its texts differently. */
export const MODEL_FORMAT = 2;
const MANIFEST = 'nopeek-model.json';
const SEEN = 'seen.txt';

export interface Manifest {
  /** The hash of the job that made it. */
  readonly id: string;
  readonly trainer: string;
  readonly params: Params;
  readonly sets: readonly string[];
}

const fingerprint = (text: string): string => sha256(textKey(text)).slice(0, 16);

export const isModelFolder = (folder: string): boolean => existsSync(join(folder, MANIFEST));

/**
 * Lets `train` fill a draft beside `folder`, and moves it there when it is whole. An interrupted draft stays, for the
 * same job to resume from. The model has seen `texts`, and all that the models in the folders `parents` have.
 */
export async function writeModel<Trained extends { readonly winner: Params }>(
  folder: string,
  job: Omit<Manifest, 'params'>,
  { texts, parents }: Record<'texts' | 'parents', readonly string[]>,
  train: (draft: string) => Promise<Trained>,
): Promise<Trained> {
  if (existsSync(folder) && !isModelFolder(folder) && (await readdir(folder).catch(() => [folder])).length > 0) {
    throw new InputError(`${folder} exists and is not a model, so it is not replaced. Name a new folder with --out.`);
  }
  const drafts = `${folder}.training`;
  const draft = join(drafts, job.id);
  await mkdir(draft, { recursive: true }).catch((error) => {
    throw new InputError(`Cannot create ${drafts} (${codeOf(error)}). Name another folder with --out.`);
  });
  return withLock(drafts, 'fitting', async () => {
    const inherited = await fingerprintsIn(parents);
    const trained = await train(draft);
    await writeWhole(join(draft, SEEN), [...new Set([...inherited, ...texts.map(fingerprint)])].sort().join('\n'));
    await writeWhole(
      join(draft, MANIFEST),
      `${JSON.stringify({ format: MODEL_FORMAT, ...job, params: trained.winner })}\n`,
    );
    if (existsSync(folder)) await rename(folder, join(drafts, `replaced-${Date.now()}`));
    await rename(draft, folder);
    await rm(drafts, { recursive: true });
    return trained;
  });
}

export async function readManifest(folder: string): Promise<Manifest> {
  const { format, ...manifest } = await readModelFile(folder, MANIFEST, (text) => {
    const parsed = JSON.parse(text);
    if (typeof parsed.format !== 'number') throw new Error('it names no format');
    return parsed;
  });
  if (format > MODEL_FORMAT) {
    throw new InputError(
      `The model ${folder} has format ${format}, from a newer nopeek; this one reads format ${MODEL_FORMAT}. Upgrade nopeek.`,
    );
  }
  return manifest;
}

/** Tells whether any of the models was trained or tuned on a text, or on one with the same `textKey`. */
export async function readSeen(...folders: string[]): Promise<(text: string) => boolean> {
  const seen = new Set(await fingerprintsIn(folders));
  return (text) => seen.has(fingerprint(text));
}

async function fingerprintsIn(folders: readonly string[]): Promise<string[]> {
  return (await Promise.all(folders.map((folder) => readModelFile(folder, SEEN, (text) => text.split(/\s+/))))).flat();
}

export async function readModelFile<Content>(
  folder: string,
  name: string,
  parse: (text: string) => Content,
): Promise<Content> {
  try {
    return parse(await readFile(join(folder, name), 'utf8'));
  } catch (error) {
    throw new InputError(`${join(folder, name)} is missing or damaged (${messageOf(error)}). Train the model again.`);
  }
}
