// What the ledger holds. Times are ISO 8601 in UTC.

import type { Finding } from '../core/types.ts';
import type { Scores } from '../evidence/scores.ts';
import type { Verdict } from '../evidence/verdict.ts';
import type { Engine } from '../nn/engine.ts';
import type { Failure } from './evaluate.ts';
import type { Outlook } from './forecast/outlook.ts';
import type { ControlRun, Probes } from './probes/results.ts';
import type { Settings } from './settings.ts';
import type { Point } from './trial.ts';

/** The price moves that were scored: from the first decision's close to the last close. */
export interface Span {
  readonly from: string;
  readonly to: string;
}

/** Ids in the store. */
export interface DataIds {
  readonly prices: readonly string[];
  /** Null stands for a feed that failed. */
  readonly with: readonly (string | null)[];
  /** The series that posts gave, and their texts if a model read them. */
  readonly posts?: { readonly series: string; readonly texts?: string };
  readonly failures?: readonly Finding[];
  /** The inputs that set the study's `from` and `to`, if the user did not. */
  readonly short?: readonly string[];
}

/** Written before the first trial, and again if the study is run on files that have grown. */
export interface StudyEntry {
  readonly type: 'study';
  readonly study: string;
  readonly version: string;
  readonly engine: Engine;
  readonly coin: string;
  readonly bar: number;
  /** Its paths count from the workspace. */
  readonly settings: Settings;
  readonly data: DataIds;
  /** A hash of each of the user's modules, by name. */
  readonly modules: Readonly<Record<string, string>>;
  /** A hash of the first bars, by which a copy of the prices is known even if it names no coin. */
  readonly fingerprint: string;
  /** The first bar, the holdout's first, and the last. */
  readonly dates: { readonly first: string; readonly holdout: string; readonly last: string };
  readonly scored: Span;
  /** A hash of the scored dates and outcomes. Studies that share it are tested as one family. */
  readonly family: string;
}

export interface TrialScores {
  readonly loss: number;
  readonly skill: number;
  readonly accuracy: number;
  readonly sharpe: number | null;
}

export interface ScoredTrial extends Point, TrialScores {
  readonly id: string;
  readonly features: readonly string[];
  /** For an average, the trials that it takes into the holdout. */
  readonly members?: readonly string[];
}

export type TrialRecord = ScoredTrial | (Point & Failure & { readonly id: string });

/** One generation. Its predictions are on disk, under `file`, before this is written. */
export interface TrialsEntry {
  readonly type: 'trials';
  readonly study: string;
  readonly file: string;
  readonly trials: readonly TrialRecord[];
}

/** The search is over. */
export interface FinishedEntry {
  readonly type: 'finished';
  readonly study: string;
  /** The winner's scores with other seeds. */
  readonly seeds: readonly TrialScores[];
}

/** Written before the holdout is scored, so that no crash gives a free look. */
export interface OpeningEntry {
  readonly type: 'opening';
  readonly study: string;
  /** Names the opening, and its file of predictions. */
  readonly file: string;
  readonly winner: string;
  /** As they were then: the study may later be run with further dates. */
  readonly settings: Settings;
  readonly data: DataIds;
  readonly scored: Span;
  /** What its p-value is multiplied by. */
  readonly looks: number;
  /** The holdout was spent, and `--again` went on. */
  readonly again: boolean;
}

export interface HoldoutEntry {
  readonly type: 'holdout';
  readonly study: string;
  readonly file: string;
  readonly verdict: Verdict;
  readonly scores: Scores;
}

/** Written once the search is over, and again if the study's files are given other names. */
export interface ProbesEntry extends Probes {
  readonly type: 'probes';
  readonly study: string;
  /** A hash of the names of the files and their columns. */
  readonly names: string;
}

export interface ControlEntry {
  readonly type: 'control';
  readonly study: string;
  readonly run: ControlRun;
}

/** Work that is noted, and spends nothing. */
export interface NoteEntry {
  readonly type: 'note';
  readonly command: 'audit' | 'autopsy' | 'reproduce' | 'explore';
  /** A hash of its data and settings, which names its report. */
  readonly id: string;
  readonly coin: string;
  /** The file that it was about. */
  readonly subject: string;
  readonly scored: Span;
  readonly verdict?: Verdict;
}

/** Several coins that were studied together. Each one's p-value is multiplied by their number. */
export interface GroupEntry {
  readonly type: 'group';
  readonly id: string;
  readonly studies: readonly string[];
  readonly settings: Settings;
}

/** Written before any of its outcomes is known. */
export interface ForecastEntry {
  readonly type: 'forecast';
  readonly coin: string;
  readonly bar: number;
  /** The bar at whose close it was made. */
  readonly date: string;
  readonly close: number;
  readonly outlooks: readonly Outlook[];
}

export type StudyEvent =
  StudyEntry | TrialsEntry | FinishedEntry | ProbesEntry | ControlEntry | OpeningEntry | HoldoutEntry;
export type Entry = StudyEvent | NoteEntry | GroupEntry | ForecastEntry;
