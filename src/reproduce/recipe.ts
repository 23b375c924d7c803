// A published study, as a short recipe over the product's own parts.

import type { Controls } from '../core/controls.ts';
import type { Params } from '../core/types.ts';
import type { Period } from '../evidence/period.ts';
import type { Assessment, StudyResult } from '../study/assessment.ts';
import type { Begun } from '../study/conduct.ts';
import type { Inputs } from '../study/inputs.ts';
import type { Settings, StudyKeys } from '../study/settings.ts';

/** How a figure reads. */
export type Unit = 'share' | 'skill' | 'ratio' | 'whole';

/** One figure, three times. It is null where a side has none. */
export interface Figure {
  readonly name: string;
  readonly unit: Unit;
  /** As the authors report it, on their data. */
  readonly claimed: number | null;
  /** By their protocol, on this data. */
  readonly asPublished: number | null;
  readonly honest: number | null;
}

/** One measure, from the authors' protocol towards ours, a change at a time. */
export interface Gap {
  readonly measure: string;
  readonly unit: Unit;
  /** The first is their protocol. */
  readonly steps: readonly { readonly change: string; readonly value: number }[];
}

export interface FigureTable {
  readonly title: string;
  readonly note: string;
  readonly columns: readonly { readonly name: string; readonly unit: Unit }[];
  readonly rows: readonly { readonly name: string; readonly values: readonly (number | null)[] }[];
}

type Points = readonly (readonly [number, number])[];

export interface FigureChart extends Record<'x' | 'y', FigureTable['columns'][number]> {
  readonly title: string;
  readonly note: string;
  readonly curves: readonly { readonly name: string; readonly points: Points }[];
  /** The curve of a guess. */
  readonly chance: Points;
}

export interface Comparison {
  readonly figures: readonly Figure[];
  readonly gap: Gap;
  readonly tables: readonly FigureTable[];
  readonly charts?: readonly FigureChart[];
  /** What the authors' protocol would have traded on the honest study's holdout. */
  readonly test: Period;
  /** How many it was picked from on those very dates. Default 1. */
  readonly tries?: number;
  /** Where this run departs from the authors' data or method. */
  readonly substitutions: readonly string[];
}

/** What a recipe works with for one coin, once its honest study has been run and its holdout opened. */
export interface Bench extends Begun {
  readonly assessment: Assessment;
  /** A folder for the recipe's own searches, which resume from it. */
  readonly dir: string;
  readonly controls: Controls;
  /** How many the authors' protocol is to try. */
  readonly trials: number;
  /** The same files as the authors' protocol reads them, with these keys changed. */
  inputsWith(changes: Partial<Settings>): Promise<Inputs>;
  /** Another honest study of the same files, with these keys changed. */
  honestly(changes: Partial<Settings>): Promise<StudyResult>;
}

/** The scorer that the authors trained for their posts. */
export interface PublishedScorer {
  /** Its kind, as `sentiment train` names it. */
  readonly model: string;
  readonly title: string;
  /** Settings that are theirs, where ours differ. */
  readonly set?: Params;
  /** The most examples from each labelled set, short of the published budget. */
  readonly sample: number;
  /** Where to get labelled texts, if its kind downloads none. */
  readonly sets?: string;
  /** Its own, and VADER's. */
  readonly claimedAuc?: readonly [number, number];
}

export interface Recipe {
  readonly authors: string;
  /** What they report, as a sentence. */
  readonly claim: string;
  /** The honest study. `full` is the published budget. */
  study(full: boolean): StudyKeys;
  /** The dates that the authors studied and tested on, if they name any. */
  readonly dates?: Pick<StudyKeys, 'from' | 'to' | 'holdoutFrom'>;
  /** The authors explored their data too, in these periods of their dates. */
  readonly periods?: Readonly<Record<'bull' | 'bear' | 'inversion', string>>;
  /** The honest study tries no more, however many the authors' protocol does. */
  readonly honestTrials?: number;
  /** Default 1,000. */
  readonly simulatedDays?: number;
  /** What is fetched if no prices are given. */
  readonly feeds: Pick<StudyKeys, 'prices' | 'with'>;
  /** It reads posts, and this says where to get some. */
  readonly posts?: string;
  /** In place of posts it takes this column, from a file of daily scores for each coin. */
  readonly dailyScore?: string;
  /** It reads only so many authors. */
  readonly influencers?: number;
  readonly scorer?: PublishedScorer;
  readonly severalCoins?: boolean;
  compare(...coins: Bench[]): Promise<Comparison>;
}

/** From `from` to `to`, both included. */
export const steps = (from: number, to: number, by: number): number[] =>
  Array.from({ length: (to - from) / by + 1 }, (_, i) => from + i * by);

export const columnsOf = (units: Readonly<Record<string, Unit>>): FigureTable['columns'] =>
  Object.entries(units).map(([name, unit]) => ({ name, unit }));
