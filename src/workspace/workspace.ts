import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { codeOf, damaged, InputError } from '../core/errors.ts';
import { writeWhole } from './atomic.ts';
import { checkFormat, FORMAT } from './format.ts';
import { Ledger } from './ledger.ts';
import { type Guarded, withLock } from './lock.ts';

export const DEFAULT_DIR = '.nopeek';

/** Where things are in a workspace. */
export class Workspace {
  readonly dir: string;

  private constructor(dir: string) {
    this.dir = resolve(dir);
  }

  /** For reading: needs no lock, and creates nothing. A folder that does not exist reads as empty. */
  static async open(dir: string = DEFAULT_DIR): Promise<Workspace> {
    const workspace = new Workspace(dir);
    if (existsSync(workspace.#manifest)) checkFormat(`The workspace ${dir}`, await readFormat(workspace.#manifest));
    // Nothing may be written beside a newer ledger either.
    else await Ledger.read(workspace.ledger);
    return workspace;
  }

  /**
   * Does `work` as the only one with its lock, creating the workspace if need be. A search holds `fitting` throughout,
   * and `files` only while it stores its data, so that other commands go on beside it.
   */
  async write<Result>(work: () => Promise<Result>, guarded: Guarded = 'files'): Promise<Result> {
    await mkdir(this.dir, { recursive: true }).catch((error) => {
      throw new InputError(`Cannot create the workspace ${this.dir} (${codeOf(error)}). Name a folder with --dir.`);
    });
    return withLock(this.dir, guarded, async () => {
      // Each format only adds to the one before, so marking it is the whole migration.
      const format = existsSync(this.#manifest) ? await readFormat(this.#manifest) : 0;
      checkFormat(`The workspace ${this.dir}`, format);
      if (format < FORMAT) await writeWhole(this.#manifest, `${JSON.stringify({ format: FORMAT })}\n`);
      return work();
    });
  }

  /** Creates it and marks its format, for work whose files need no lock. */
  create(): Promise<void> {
    return this.write(async () => {});
  }

  get ledger(): string {
    return join(this.dir, 'ledger.jsonl');
  }

  get store(): string {
    return join(this.dir, 'data');
  }

  predictions(study: string, name: string): string {
    return join(this.dir, 'studies', study, `${name}.parquet`);
  }

  journal(study: string, name: string): string {
    return join(this.dir, 'studies', study, `${name}.pending`);
  }

  /** The fits of a study's winner that `forecast` used last. */
  savedFits(study: string): string {
    return join(this.dir, 'studies', study, 'fits.bin');
  }

  /** A workspace of its own, for one reproduction. */
  reproduction(id: string): string {
    return join(this.dir, 'reproductions', id);
  }

  /** Holds the id of the study that was run last. */
  get last(): string {
    return join(this.dir, 'last');
  }

  report(id: string, kind: 'html' | 'csv' = 'html'): string {
    return join(this.dir, 'reports', `${id}.${kind}`);
  }

  /** The JSON Schema of study files. */
  get schema(): string {
    return join(this.dir, 'study.schema.json');
  }

  get posts(): string {
    return join(this.dir, 'posts');
  }

  /** The folder of one scorer's cached scores. */
  scores(scorer: string): string {
    return join(this.dir, 'scores', scorer);
  }

  /** The folder of a trained sentiment model. */
  model(name: string): string {
    return join(this.dir, 'models', name);
  }

  /** The folder of downloaded labelled texts. */
  get labelled(): string {
    return join(this.dir, 'labelled');
  }

  get #manifest(): string {
    return join(this.dir, 'workspace.json');
  }
}

async function readFormat(manifest: string): Promise<number> {
  const format: unknown = await readFile(manifest, 'utf8')
    .then((text) => JSON.parse(text).format)
    .catch(() => undefined);
  if (typeof format !== 'number') throw damaged(manifest, 'it names no format');
  return format;
}
