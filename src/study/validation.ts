import type { Controls } from '../core/controls.ts';
import { InputError, stopIfAsked } from '../core/errors.ts';
import { blockGains } from '../evidence/luck/overfitting.ts';
import { gainsOver } from '../evidence/scorecard.ts';
import type { Scores } from '../evidence/scores.ts';
import { validationScores } from '../evidence/significance.ts';
import { meanBlock, SuperiorAbility } from '../evidence/spa.ts';
import { Random } from '../stats/random.ts';
import type { ScoredTrial } from './entries.ts';
import type { History } from './history.ts';
import type { StudyRecord } from './record.ts';
import type { Context } from './search/recording.ts';
import type { Stage } from './stage.ts';
import { missingFiles, storedPredictions } from './stored.ts';
import { horizonOf } from './trial.ts';

/** The winner's predictions on a stage, and how they did. */
export interface Judged {
  readonly stage: Stage;
  readonly values: Float64Array;
  readonly scores: Scores;
}

export interface Validated extends Judged {
  /** What the test for overfitting needs of the study's trials, or of a sample of them. */
  readonly blocks: readonly Float64Array[];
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
  /** How many it was studied among. */
  readonly coins: number;
}

/** Past this many trials the test takes seconds, so it draws fewer resamples and shows its progress. */
const SLOW_TEST = 2000;
const MOST_CROSS_VALIDATED = 2000;

export function winnerOf(record: StudyRecord): ScoredTrial {
  const { winner, failures } = record;
  if (winner) return winner;
  throw new InputError(`Every trial of study ${record.id} failed. The first said: ${failures[0]?.error}`);
}

/** The studies that are tested with this one, and the rest. One whose predictions are gone counts as a family apart. */
function families(
  record: StudyRecord,
  history: History,
): { pool: StudyRecord[]; others: StudyRecord[]; count: number } {
  const rivals = history.rivals(record.entry).filter(({ trials }) => trials.length > 0);
  const familyOf = (rival: StudyRecord): string =>
    rival !== record && rival.entry.family === record.entry.family && missingFiles(rival, history).length > 0
      ? rival.id
      : rival.entry.family;
  const pool = rivals.filter((rival) => familyOf(rival) === record.entry.family);
  return { pool, others: rivals.filter((rival) => !pool.includes(rival)), count: new Set(rivals.map(familyOf)).size };
}

const trialsIn = (records: readonly StudyRecord[]): number =>
  records.reduce((total, { trials }) => total + trials.length, 0);

export function triesOf(record: StudyRecord, history: History): Tries {
  const { pool, others, count } = families(record, history);
  const rivals = [...pool, ...others];
  const openings = rivals.reduce((total, rival) => total + rival.openings.length, 0);
  return {
    studies: rivals.length,
    trials: trialsIn(rivals),
    pooled: trialsIn(pool),
    families: count,
    openings,
    coins: history.coinsBeside(record),
  };
}

/** Tests the study's trials against the luck of every trial on the same dates. */
export async function judgeValidation(
  { study, stage, record, history }: Context,
  { signal, onProgress }: Controls,
): Promise<Validated> {
  const winner = winnerOf(record);
  const card = stage.card(horizonOf(study.settings, winner));
  const block = meanBlock(card.rows.length, Math.max(...study.settings.horizon), stage.panel.bar);
  const { pool, count } = families(record, history);
  const total = trialsIn(pool);
  const test = new SuperiorAbility(
    card.rows.length,
    block,
    new Random('spa', record.entry.family),
    total > SLOW_TEST ? 999 : undefined,
  );
  let [done, best] = [0, -Infinity];
  let winning: Float64Array = new Float64Array(0);
  const blocks: Float64Array[] = [];
  const sampled = new Set(
    new Random('sample').sample(record.trials.length, Math.min(1, MOST_CROSS_VALIDATED / record.trials.length)),
  );
  let own = 0;
  for (const member of pool) {
    for await (const { trial, values } of storedPredictions(member, history)) {
      stopIfAsked(signal);
      if (total > SLOW_TEST) onProgress?.({ task: 'Testing against luck', done: ++done, total });
      const horizon = horizonOf(member.entry.settings, trial);
      const gains = gainsOver(stage.card(horizon), values);
      const statistic = test.add(gains);
      if (member === record && sampled.has(own++)) blocks.push(blockGains(gains));
      // Every trial raises the bar. Only one of this study's, which the winner matches at its horizon, can earn it an edge.
      if (member === record && horizon === card.horizon && trial.skill <= winner.skill)
        best = Math.max(best, statistic);
      if (trial === winner) winning = values;
    }
  }
  return {
    stage,
    values: winning,
    blocks,
    scores: validationScores(card, winning, test, best, count * history.coinsBeside(record)),
  };
}
