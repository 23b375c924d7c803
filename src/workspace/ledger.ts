import { existsSync } from 'node:fs';
import { appendFile, readFile, truncate } from 'node:fs/promises';
import { InputError } from '../core/errors.ts';
import { sha256 } from '../core/hash.ts';

/** An entry, with the time at which it was written. */
export type Recorded<Entry> = Entry & { readonly at: string };

// A line is its entry's JSON with one more key, last: the hash of the line before it and of this entry.
const LINE = /^(\{.*),"hash":"([0-9a-f]{64})"\}\r?$/s;

/** Append-only JSON Lines, each chained to the one before, so that an edited or dropped line shows. */
export class Ledger<Entry extends object> {
  readonly #path: string;
  readonly #entries: Recorded<Entry>[] = [];
  #head = '';
  #bytes = 0;

  private constructor(path: string) {
    this.#path = path;
  }

  static async read<Entry extends object>(path: string): Promise<Ledger<Entry>> {
    const ledger = new Ledger<Entry>(path);
    const bytes = existsSync(path) ? await readFile(path) : Buffer.alloc(0);
    // What follows the last newline is nothing, or a write that was cut short and so never counted.
    for (let end = bytes.indexOf('\n'); end >= 0; end = bytes.indexOf('\n', end + 1)) {
      const line = bytes.toString('utf8', ledger.#bytes, end);
      const [, body, hash] = LINE.exec(line) ?? [];
      if (body === undefined || hash !== sha256(`${ledger.#head}${body}}`)) {
        throw new InputError(
          `${path} was changed at line ${ledger.#entries.length + 1}, so its count of tries cannot be trusted. ` +
            'Restore it from git or a backup, or start a new workspace with --dir.',
        );
      }
      ledger.#accept(`${body}}`, hash, `${line}\n`);
    }
    return ledger;
  }

  get entries(): readonly Recorded<Entry>[] {
    return this.#entries;
  }

  /** Resolves, with the entry as it will be read, once it is on disk. */
  async append<Own extends Entry>(entry: Own): Promise<Recorded<Own>> {
    const json = JSON.stringify({ at: new Date().toISOString(), ...entry });
    const hash = sha256(this.#head + json);
    const line = `${json.slice(0, -1)},"hash":"${hash}"}\n`;
    if (existsSync(this.#path)) await truncate(this.#path, this.#bytes);
    await appendFile(this.#path, line, { flush: true });
    this.#accept(json, hash, line);
    return this.#entries[this.#entries.length - 1] as Recorded<Own>;
  }

  #accept(json: string, hash: string, line: string): void {
    this.#entries.push(JSON.parse(json));
    this.#head = hash;
    this.#bytes += Buffer.byteLength(line);
  }
}
