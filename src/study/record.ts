import { minBy } from '../core/arrays.ts';
import type { Recorded } from '../workspace/ledger.ts';
import type {
  HoldoutEntry,
  OpeningEntry,
  ProbesEntry,
  ScoredTrial,
  StudyEntry,
  TrialRecord,
  TrialScores,
} from './entries.ts';
import { type Failure, isFailure } from './evaluate.ts';
import type { ControlRun } from './probes/results.ts';
import type { Settings } from './settings.ts';

export interface Opening extends Recorded<OpeningEntry> {
  /** Absent if the reveal was cut short. */
  result?: HoldoutEntry;
}

/** All that the ledger says of one study. */
export class StudyRecord {
  /** The latest, which names the fullest data. */
  entry: Recorded<StudyEntry>;
  /** By the name of their file. */
  readonly generations = new Map<string, readonly TrialRecord[]>();
  readonly trials: TrialRecord[] = [];
  readonly openings: Opening[] = [];
  /** The winner's scores with other seeds. Absent until the search is over. */
  seeds?: readonly TrialScores[];
  probes?: ProbesEntry;
  readonly controls: ControlRun[] = [];

  constructor(entry: Recorded<StudyEntry>) {
    this.entry = entry;
  }

  get id(): string {
    return this.entry.study;
  }

  get finished(): boolean {
    return this.seeds !== undefined;
  }

  get scored(): ScoredTrial[] {
    return this.trials.filter((trial): trial is ScoredTrial => !isFailure(trial));
  }

  get failures(): Failure[] {
    return this.trials.flatMap((trial) => (isFailure(trial) ? [trial] : []));
  }

  /** The scored trials, from the winner down. */
  get ranked(): ScoredTrial[] {
    return this.scored.sort((a, b) => costOf(this.entry.settings, a) - costOf(this.entry.settings, b));
  }

  /** The best trial by the study's objective; the earlier of equals. */
  get winner(): ScoredTrial | undefined {
    const { scored } = this;
    return scored.length > 0 ? minBy(scored, (trial) => costOf(this.entry.settings, trial)) : undefined;
  }
}

/** What a study minimises. Skill ranks as the loss does, and compares across horizons. Undefined is worst. */
export function costOf({ objective }: Settings, trial: TrialRecord): number {
  if (isFailure(trial)) return Infinity;
  return objective === 'sharpe' ? -(trial.sharpe ?? -Number.MAX_VALUE) : -trial.skill;
}
