import { createReadStream, existsSync } from 'node:fs';
import { appendFile, truncate } from 'node:fs/promises';
import { dirname } from 'node:path';
import { InputError } from '../core/errors.ts';
import { sha256 } from '../core/hash.ts';
import { checkFormat, FORMAT } from './format.ts';
import { withLock } from './lock.ts';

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
    await ledger.#readOn();
    return ledger;
  }

  get entries(): readonly Recorded<Entry>[] {
    return this.#entries;
  }

  /** Resolves once the entry is on disk after all that others have added. */
  append(entry: Entry): Promise<void> {
    return withLock(dirname(this.#path), 'ledger', async () => {
      await this.#readOn();
      const json = JSON.stringify({ format: FORMAT, at: new Date().toISOString(), ...entry });
      const hash = sha256(this.#head + json);
      const line = `${this.#ending}${json.slice(0, -1)},"hash":"${hash}"}\n`;
      if (existsSync(this.#path)) await truncate(this.#path, this.#bytes);
      await appendFile(this.#path, line, { flush: true });
      this.#accept(json, hash, line);
    });
  }

  /** Takes in the lines after those that it has. */
  async #readOn(): Promise<void> {
    const path = this.#path;
    // `buffer` of `stream/consumers` detaches one, after which V8 runs loops over typed arrays a fifth slower.
    const bytes = Buffer.concat(existsSync(path) ? await createReadStream(path, { start: this.#bytes }).toArray() : []);
    for (let start = 0, end = 0; start < bytes.length; start = end) {
      end = bytes.indexOf('\n', start) + 1 || bytes.length;
      const line = bytes.toString('utf8', start, end);
      if (line === this.#ending) {
        [this.#ending, this.#bytes] = ['', this.#bytes + line.length];
        continue;
      }
      checkFormat(`The ledger ${path}`, Number(MARK.exec(line)?.[1]));
      const [, body, hash] = LINE.exec(line) ?? [];
      // A write that was cut short never counted. A whole line that an editor has left without its end does.
      if (body === undefined && !line.endsWith('\n')) break;
      if (body === undefined || hash !== sha256(`${this.#head}${body}}`)) {
        throw new InputError(
          `${path} was changed at line ${this.#entries.length + 1}, so its count of tries cannot be trusted. ` +
            'Restore it from git or a backup, or start a new workspace with --dir.',
        );
      }
      this.#accept(`${body}}`, hash, line);
    }
  }

  #accept(json: string, hash: string, line: string): void {
    this.#entries.push(JSON.parse(json.replace(MARK, '{')));
    this.#ending = line.endsWith('\n') ? '' : '\n';
    this.#head = hash;
    this.#bytes += Buffer.byteLength(line);
  }
}
