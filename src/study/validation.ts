import { InputError } from '../core/errors.ts';
import { gainsOver } from '../evidence/scorecard.ts';
import type { Scores } from '../evidence/scores.ts';
import { meanBlock, SuperiorAbility } from '../evidence/spa.ts';
import { validationScores } from '../evidence/verdict.ts';
import { Random } from '../stats/random.ts';
import { readTable } from '../workspace/parquet.ts';
import type { ScoredTrial } from './entries.ts';
import type { History, StudyRecord } from './history.ts';
import type { Stage } from './stage.ts';

/** The winner's predictions on a stage, and how they did. */
export interface Judged {
  readonly stage: Stage;
  readonly values: Float64Array;
  readonly scores: Scores;
}

/** All that a verdict is corrected for: the ledger's studies of this coin and target. */
export interface Tries {
  readonly studies: number;
  readonly trials: number;
  /** The trials on these same dates and outcomes, which are tested together. */
  readonly pooled: number;
  /** How many different sets of dates and outcomes have been searched. */
  readonly families: number;
  readonly openings: number;
}

export function winnerOf(record: StudyRecord): ScoredTrial {
  const { winner, failures } = record;
  if (winner) return winner;
  throw new InputError(`Every trial of study ${record.id} failed. The first said: ${failures[0]?.error}`);
}

const searched = (record: StudyRecord, history: History): StudyRecord[] =>
  history.rivals(record.entry).filter(({ trials }) => trials.length > 0);

export function triesOf(record: StudyRecord, history: History): Tries {
  const rivals = searched(record, history);
  const trialsIn = (records: StudyRecord[]): number => records.reduce((total, { trials }) => total + trials.length, 0);
  return {
    studies: rivals.length,
    trials: trialsIn(rivals),
    pooled: trialsIn(rivals.filter(({ entry }) => entry.family === record.entry.family)),
    families: new Set(rivals.map(({ entry }) => entry.family)).size,
    openings: rivals.reduce((total, { openings }) => total + openings.length, 0),
  };
}

/** Tests the study's trials against the luck of every trial on the same dates, reading one generation at a time. */
export async function judgeValidation(stage: Stage, record: StudyRecord, history: History): Promise<Judged> {
  const { card, panel } = stage;
  const n = card.rows.length;
  const test = new SuperiorAbility(n, meanBlock(n, card.horizon, panel.bar), new Random('spa', record.entry.family));
  const winner = winnerOf(record);
  let best = -Infinity;
  let values: Float64Array = new Float64Array(0);
  for (const member of searched(record, history).filter(({ entry }) => entry.family === record.entry.family)) {
    for (const { file } of member.generations) {
      for (const [id, column] of await readTable(history.workspace.predictions(member.id, file))) {
        if (id === 'time') continue;
        const statistic = test.add(gainsOver(card, column));
        // Another study's trials raise the bar, but cannot earn this one its edge.
        if (member !== record) continue;
        best = Math.max(best, statistic);
        if (id === winner.id) values = column;
      }
    }
  }
  return { stage, values, scores: validationScores(card, values, test, best, triesOf(record, history).families) };
}
