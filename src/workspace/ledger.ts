import { existsSync } from 'node:fs';
import { appendFile, readFile, truncate } from 'node:fs/promises';
import { InputError } from '../core/errors.ts';
import { sha256 } from '../core/hash.ts';
import { checkFormat, FORMAT } from './format.ts';

/** An entry, with the time at which it was written. */
export type Recorded<Entry> = Entry & { readonly at: string };

// A line is its entry's JSON with one more key, last: the hash of the line before it and of this entry.
const LINE = /^(\{.*),"hash":"([0-9a-f]{64})"\}\r?\n?$/s;

// It starts with its format, since a ledger may be kept without its workspace. Those of formats 1 and 2 do not.
const MARK = /^\{"format":(\d+),/;

/** Append-only JSON Lines, each chained to the one before, so that an edited or dropped line shows. */
export class Ledger<Entry extends object> {
  readonly #path: string;
  readonly #entries: Recorded<Entry>[] = [];
  #head = '';
  #bytes = 0;
  /** What the last entry lacks of its line. */
  #ending = '';

  private constructor(path: string) {
    this.#path = path;
  }

  static async read<Entry extends object>(path: string): Promise<Ledger<Entry>> {
    const ledger = new Ledger<Entry>(path);
    const bytes = existsSync(path) ? await readFile(path) : Buffer.alloc(0);
    while (ledger.#bytes < bytes.length) {
      const end = bytes.indexOf('\n', ledger.#bytes) + 1 || bytes.length;
      const line = bytes.toString('utf8', ledger.#bytes, end);
      checkFormat(`The ledger ${path}`, Number(MARK.exec(line)?.[1]));
      const [, body, hash] = LINE.exec(line) ?? [];
      // A write that was cut short never counted. A whole line that an editor has left without its end does.
      if (body === undefined && !line.endsWith('\n')) break;
      if (body === undefined || hash !== sha256(`${ledger.#head}${body}}`)) {
        throw new InputError(
          `${path} was changed at line ${ledger.#entries.length + 1}, so its count of tries cannot be trusted. ` +
            'Restore it from git or a backup, or start a new workspace with --dir.',
        );
      }
      ledger.#accept(`${body}}`, hash, line);
    }
    return ledger;
  }

  get entries(): readonly Recorded<Entry>[] {
    return this.#entries;
  }

  /** Resolves, with the entry as it will be read, once it is on disk. */
  async append<Own extends Entry>(entry: Own): Promise<Recorded<Own>> {
    const json = JSON.stringify({ format: FORMAT, at: new Date().toISOString(), ...entry });
    const hash = sha256(this.#head + json);
    const line = `${this.#ending}${json.slice(0, -1)},"hash":"${hash}"}\n`;
    if (existsSync(this.#path)) await truncate(this.#path, this.#bytes);
    await appendFile(this.#path, line, { flush: true });
    this.#accept(json, hash, line);
    return this.#entries[this.#entries.length - 1] as Recorded<Own>;
  }

  #accept(json: string, hash: string, line: string): void {
    this.#entries.push(JSON.parse(json.replace(MARK, '{')));
    this.#ending = line.endsWith('\n') ? '' : '\n';
    this.#head = hash;
    this.#bytes += Buffer.byteLength(line);
  }
}
