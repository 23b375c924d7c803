import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import type { Params } from '../core/types.ts';
import type { Verdict } from '../evidence/verdict.ts';
import type { NoteEntry, Span } from '../study/entries.ts';
import { History } from '../study/history.ts';
import { barsOfSpan, looksAt } from '../study/looks.ts';
import { partName } from '../study/modules.ts';
import type { StudyRecord } from '../study/record.ts';
import { PREPARATIONS } from '../study/trial.ts';
import { Workspace } from '../workspace/workspace.ts';
import type { WorkspaceOptions } from './options.ts';

export interface LedgerStudy {
  readonly study: string;
  readonly at: string;
  readonly coin: string;
  readonly target: string;
  readonly trials: number;
  readonly finished: boolean;
  /** The best trial so far, with its validation scores. */
  readonly winner: {
    readonly model: string;
    readonly params: Params;
    readonly skill: number;
    readonly accuracy: number;
  } | null;
  /** This study's value of each setting on which the studies of its target differ. */
  readonly settings: Readonly<Record<string, string>>;
  readonly holdout: 'sealed' | 'spent' | 'opened';
  readonly report: string | null;
}

export interface LedgerOpening {
  readonly study: string;
  readonly at: string;
  /** From the first close to the last. */
  readonly scored: Span;
  /** The first bar and the last, as a study's `dates` name them. */
  readonly bars: Span;
  readonly again: boolean;
  /** Null if the reveal was cut short. */
  readonly verdict: Verdict | null;
}

/** Work that spends nothing, such as an audit. */
export interface LedgerNote extends Omit<NoteEntry, 'type'> {
  readonly at: string;
  readonly report: string | null;
}

export interface LedgerResult {
  /** By the winner's validation skill, best first. */
  readonly studies: readonly LedgerStudy[];
  readonly trials: number;
  readonly openings: readonly LedgerOpening[];
  /** Studies of several coins, whose ids reveal or rerun them together. */
  readonly groups: readonly { readonly id: string; readonly studies: readonly string[] }[];
  readonly notes: readonly LedgerNote[];
}

/** The studies so far, and every opening of a holdout. */
export async function ledger({ dir }: WorkspaceOptions = {}): Promise<LedgerResult> {
  const history = await History.read(await Workspace.open(dir));
  const settings = history.studies.map(flatSettings);
  const reportOf = (name: string): string | null =>
    existsSync(history.workspace.report(name)) ? history.workspace.report(name) : null;
  const studies = history.studies.map((record, i): LedgerStudy => {
    const { id, entry, winner, openings } = record;
    return {
      study: id,
      at: entry.at,
      coin: entry.coin,
      target: entry.settings.target,
      trials: record.trials.length,
      finished: record.finished,
      winner: winner
        ? {
            model: winner.model,
            params: winner.params,
            skill: winner.skill,
            accuracy: winner.accuracy,
          }
        : null,
      settings: Object.fromEntries(differing(settings[i], settings).map((key) => [key, settings[i][key] || 'none'])),
      holdout: openings.length > 0 ? 'opened' : looksAt(record, history).length > 0 ? 'spent' : 'sealed',
      report: reportOf(id),
    };
  });
  const openings = history.studies.flatMap((record) =>
    record.openings.map(({ study, at, scored, again, result }) => ({
      study,
      at,
      scored,
      bars: barsOfSpan(scored, record.entry.bar),
      again,
      verdict: result?.verdict ?? null,
    })),
  );
  const skill = ({ winner }: LedgerStudy): number => winner?.skill ?? -Number.MAX_VALUE;
  return {
    studies: studies.sort((a, b) => skill(b) - skill(a)),
    trials: studies.reduce((total, { trials }) => total + trials, 0),
    openings: openings.sort((a, b) => Date.parse(a.at) - Date.parse(b.at)),
    groups: history.groups.map(({ id, studies }) => ({ id, studies })),
    notes: [...new Map(history.notes.map((note) => [`${note.id} ${note.coin}`, note])).values()].map(
      ({ type, ...note }) => ({ ...note, report: reportOf(`${note.command}-${note.id}`) }),
    ),
  };
}

function flatSettings({ entry }: StudyRecord): Record<string, string> {
  const { prices, with: files, space, coin, ...rest } = entry.settings;
  const spaces = Object.entries(space)
    .filter(([part]) => Object.hasOwn(PREPARATIONS, part) || rest.models.some((model) => model === part))
    .flatMap(([part, dimensions]) =>
      Object.entries(dimensions).map(([name, choices]) => [`${part}.${name}`, choices] as const),
    );
  const all = {
    prices: prices.map((file) => basename(file)),
    with: files.map(({ file, ...use }) => basename(file) + (Object.keys(use).length > 0 ? JSON.stringify(use) : '')),
    ...rest,
    features: rest.features.map(partName),
    models: rest.models.map(partName),
    ...entry.modules,
    ...Object.fromEntries(spaces),
  };
  return Object.fromEntries(Object.entries(all).map(([key, value]) => [key, String(value)]));
}

/** The keys on which a study differs from another of its target. Each target has defaults of its own. */
function differing(own: Record<string, string>, all: readonly Record<string, string>[]): string[] {
  const peers = all.filter(({ target }) => target === own.target);
  // A model's setting or a module's hash, such as `linear.penalty`, is compared only where that part is used.
  const isOfPart = (key: string): boolean => key.includes('.');
  const keys = new Set([...Object.keys(own), ...peers.flatMap(Object.keys).filter((key) => !isOfPart(key))]);
  return [...keys].filter((key) => peers.some((each) => (key in each || !isOfPart(key)) && each[key] !== own[key]));
}
