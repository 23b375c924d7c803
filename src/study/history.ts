import { existsSync, readFileSync } from 'node:fs';
import { InputError } from '../core/errors.ts';
import { hashOf } from '../core/hash.ts';
import { UNNAMED } from '../data/coin.ts';
import { Ledger, type Recorded } from '../workspace/ledger.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { timeOf } from './dates.ts';
import type { Entry, ForecastEntry, GroupEntry, NoteEntry, Span, StudyEntry, StudyEvent } from './entries.ts';
import { StudyRecord } from './record.ts';
import type { Settings } from './settings.ts';

export function overlap(a: Span, b: Span): boolean {
  return timeOf(a.from) < timeOf(b.to) && timeOf(b.from) < timeOf(a.to);
}

/** The entry's outlooks at horizons that the log lacks for its bar. */
export function unlogged(
  { coin, bar, date, outlooks }: ForecastEntry,
  log: readonly ForecastEntry[],
): ForecastEntry['outlooks'] {
  const logged = log
    .filter((each) => each.coin === coin && each.bar === bar && each.date === date)
    .flatMap((each) => each.outlooks);
  return outlooks.filter(({ horizon }) => !logged.some((each) => each.horizon === horizon));
}

/** What an id names: one study, or those of several coins. */
export interface Subject {
  readonly id: string;
  readonly entry: { readonly settings: Settings };
  readonly studies: readonly StudyRecord[];
}

/** The ledger, read as studies. */
export class History {
  readonly workspace: Workspace;
  readonly notes: Recorded<NoteEntry>[] = [];
  readonly forecasts: Recorded<ForecastEntry>[] = [];
  readonly #groups = new Map<string, GroupEntry>();
  readonly #ledger: Ledger<Entry>;
  readonly #records = new Map<string, StudyRecord>();
  #taken = 0;

  private constructor(workspace: Workspace, ledger: Ledger<Entry>) {
    this.workspace = workspace;
    this.#ledger = ledger;
    this.#catchUp();
  }

  static async read(workspace: Workspace): Promise<History> {
    return new History(workspace, await Ledger.read<Entry>(workspace.ledger));
  }

  /** Oldest first. */
  get studies(): StudyRecord[] {
    return [...this.#records.values()];
  }

  get groups(): GroupEntry[] {
    return [...this.#groups.values()];
  }

  get(id: string): StudyRecord | undefined {
    return this.#records.get(id);
  }

  /** The study whose id starts so, if there is one. */
  find(prefix: string): Subject | undefined {
    const groups = this.groups.map((entry) => ({
      id: entry.id,
      entry,
      studies: entry.studies.flatMap((id) => this.get(id) ?? []),
    }));
    const singles = this.studies.map((record) => ({ id: record.id, entry: record.entry, studies: [record] }));
    const found = prefix.length >= 4 ? [...singles, ...groups].filter(({ id }) => id.startsWith(prefix)) : [];
    if (found.length > 1) throw new InputError(`Several studies start with ${prefix}. Give more of the id.`);
    return found[0];
  }

  ofCoin({ coin, fingerprint }: Pick<StudyEntry, 'coin' | 'fingerprint'>): StudyRecord[] {
    return this.studies.filter(
      ({ entry }) => entry.coin === coin || (entry.fingerprint === fingerprint && [entry.coin, coin].includes(UNNAMED)),
    );
  }

  /** The studies whose tries count against this one, itself included: those of its coin and target. */
  rivals(study: Pick<StudyEntry, 'coin' | 'fingerprint' | 'settings'>): StudyRecord[] {
    return this.ofCoin(study).filter(({ entry }) => entry.settings.target === study.settings.target);
  }

  /** The study that was run last. */
  get last(): Subject | undefined {
    const { last } = this.workspace;
    return (
      (existsSync(last) ? this.find(readFileSync(last, 'utf8').trim()) : undefined) ??
      this.find(this.studies.at(-1)?.id ?? '')
    );
  }

  /** The most coins that this study's coin has been one of, for its target. */
  coinsBeside({ entry }: StudyRecord): number {
    const rivals = this.rivals(entry).map(({ id }) => id);
    return Math.max(
      1,
      ...this.groups.map(({ studies }) => (studies.some((id) => rivals.includes(id)) ? studies.length : 0)),
    );
  }

  /** Resolves, with the entry's study, once the entry is on disk. */
  async append(entry: StudyEvent): Promise<StudyRecord> {
    await this.#add(entry);
    return this.get(entry.study) as StudyRecord;
  }

  /** Repeating the same work adds nothing. Work that has seen more dates, or reached its verdict, is noted again. */
  async note(entry: NoteEntry): Promise<void> {
    const covers = ({ id, coin, scored, verdict }: NoteEntry): boolean =>
      id === entry.id &&
      coin === entry.coin &&
      scored.from <= entry.scored.from &&
      scored.to >= entry.scored.to &&
      (verdict !== undefined || entry.verdict === undefined);
    if (!this.notes.some(covers)) await this.#add(entry);
  }

  async group(entry: GroupEntry): Promise<void> {
    if (hashOf(entry.settings) !== hashOf(this.#groups.get(entry.id)?.settings ?? null)) await this.#add(entry);
  }

  /** The first forecast for a bar and horizon stands. */
  async log(entry: ForecastEntry): Promise<void> {
    const outlooks = unlogged(entry, this.forecasts);
    if (outlooks.length > 0) await this.#add({ ...entry, outlooks });
  }

  async #add(entry: Entry): Promise<void> {
    await this.#ledger.append(entry);
    this.#catchUp();
  }

  /** Takes in the new entries, which other processes may have added too. */
  #catchUp(): void {
    const { entries } = this.#ledger;
    for (const entry of entries.slice(this.#taken)) {
      if (entry.type === 'note') this.notes.push(entry);
      else if (entry.type === 'forecast') this.forecasts.push(entry);
      else if (entry.type === 'group') this.#groups.set(entry.id, entry);
      else this.#apply(entry);
    }
    this.#taken = entries.length;
  }

  #apply(entry: Recorded<StudyEvent>): void {
    const record = this.#records.get(entry.study) ?? new StudyRecord(entry as Recorded<StudyEntry>);
    this.#records.set(entry.study, record);
    if (entry.type === 'study') record.entry = entry;
    else if (entry.type === 'opening') record.openings.push({ ...entry });
    else if (entry.type === 'holdout') record.openings[record.openings.length - 1].result = entry;
    else if (entry.type === 'finished') record.seeds = entry.seeds;
    else if (entry.type === 'probes') record.probes = entry;
    else if (entry.type === 'control') record.controls.push(entry.run);
    else {
      record.generations.set(entry.file, entry.trials);
      record.trials.push(...entry.trials);
    }
  }
}
