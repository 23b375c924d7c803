// The only module that scores a study's holdout.

import { existsSync } from 'node:fs';
import type { Controls } from '../core/controls.ts';
import { InputError, stopIfAsked } from '../core/errors.ts';
import { amongCoins, holdoutScores } from '../evidence/significance.ts';
import { confirmed, type Shortfall, verdictOf } from '../evidence/verdict.ts';
import { readTable, writeTable } from '../workspace/parquet.ts';
import { asSeenWhole } from './caution.ts';
import { thinInputs } from './coverage.ts';
import { timeOf } from './dates.ts';
import { type Evaluation, isFailure } from './evaluate.ts';
import { walkForward } from './folds.ts';
import type { History } from './history.ts';
import { loadInputs, panelOf, studyBars } from './inputs.ts';
import { describeLook, holdoutSpan, looksAt } from './looks.ts';
import type { Opening, StudyRecord } from './record.ts';
import { averageOf } from './search/average.ts';
import type { Context } from './search/recording.ts';
import type { Settings } from './settings.ts';
import { type Stage, stageOf } from './stage.ts';
import { suspicionsOf } from './suspects.ts';
import { horizonOf, type Trial, trialOf } from './trial.ts';
import { type Judged, judgeValidation, winnerOf } from './validation.ts';
import { withWorkers } from './workers.ts';

/** Scores the winner on the holdout, unless that is on record already. */
export async function openHoldout(context: Context, again: boolean, controls: Controls): Promise<void> {
  const { study, record, history } = context;
  stopIfAsked(controls.signal);
  const latest = record.openings.at(-1);
  if (!latest || (again && latest.result && hasGrown(record))) await recordOpening(record, history, again);
  const opening = record.openings[record.openings.length - 1];
  const path = history.workspace.predictions(study.id, opening.file);
  if (opening.result && existsSync(path)) return;

  const { stage, horizon, thin } = await holdoutStage(context, opening);
  const values = await predictWinner(context, stage, controls);
  await writeTable(
    path,
    new Map([
      ['time', stage.times],
      ['prediction', values],
    ]),
  );
  if (opening.result) return;
  const scores = holdoutScores(stage.card(horizon), values, opening.looks);
  const corrected = amongCoins(scores, history.coinsBeside(record));
  const alone = verdictOf('holdout', corrected, horizon, thin, suspicionsOf(context, stage, corrected));
  const verdict = scores.risk ? confirmed(alone, (await judgeValidation(context, controls)).scores) : alone;
  await history.append({ type: 'holdout', study: study.id, file: opening.file, verdict, scores });
}

/** Whether the study has been run with dates past those that were opened. */
export function hasGrown(record: StudyRecord): boolean {
  return (
    record.openings.length > 0 &&
    record.openings.every(({ scored }) => timeOf(scored.to) < timeOf(holdoutSpan(record).to))
  );
}

export interface RecordedHoldout extends Judged {
  readonly opening: Opening;
  readonly thin: Shortfall[];
}

/** The holdout as it was recorded, if it has been opened and scored. */
export async function recordedHoldout(context: Context): Promise<RecordedHoldout | undefined> {
  const opening = context.record.openings.findLast(({ result }) => result);
  if (!opening?.result) return undefined;
  const { stage, thin } = await holdoutStage(context, opening);
  const table = await readTable(context.history.workspace.predictions(context.study.id, opening.file));
  return {
    stage,
    thin,
    opening,
    values: table.get('prediction') as Float64Array,
    scores: amongCoins(opening.result.scores, context.history.coinsBeside(context.record)),
  };
}

/** Refuses all of the studies if the holdout of any is spent, so that none is opened in vain. */
export function checkUnspent(records: readonly StudyRecord[], history: History): void {
  for (const record of records.filter(({ openings }) => openings.length === 0)) {
    const [look] = looksAt(record, history);
    if (!look) continue;
    throw new InputError(
      `The holdout of study ${record.id} is spent: ${describeLook(look)}. Wait for new dates and hold them out ` +
        'with --holdout-from, or go on with `nopeek reveal --again`, which is counted and printed on every later report.',
    );
  }
}

/** The winner, or the members of a winning average. */
export function winningTrials(record: StudyRecord, settings: Settings): Trial[] {
  const { id, members = [id] } = winnerOf(record);
  return record.scored.filter((trial) => members.includes(trial.id)).map((point) => trialOf(settings, point));
}

async function recordOpening(record: StudyRecord, history: History, again: boolean): Promise<void> {
  const scored = holdoutSpan(record);
  const earlier = looksAt(record, history);
  if (!again) checkUnspent([record], history);
  const openings = history.rivals(record.entry).flatMap((rival) => rival.openings).length;
  const searched = earlier.filter(({ by }) => by === 'validation').reduce((total, { tries }) => total + tries, 0);
  await history.append({
    type: 'opening',
    study: record.id,
    file: `holdout-${record.openings.length + 1}`,
    winner: winnerOf(record).id,
    settings: record.entry.settings,
    data: record.entry.data,
    scored,
    looks: 1 + openings + searched,
    again: earlier.length > 0,
  });
}

/** From the settings and data of the opening, so that no later change of dates shows more than was opened. */
async function holdoutStage(
  { study, record, history }: Context,
  { settings, data }: Opening,
): Promise<{ stage: Stage; horizon: number; thin: Shortfall[] }> {
  const inputs = asSeenWhole(await loadInputs(history.workspace, data));
  const panel = panelOf(settings, inputs, studyBars(settings, inputs));
  const folds = walkForward(study.development.times.length, panel.times.length, study.refit, settings.window);
  const horizon = horizonOf(settings, winnerOf(record));
  const stage = await stageOf({ ...settings, horizon: [horizon] }, panel, folds);
  return { stage, horizon, thin: thinInputs(settings, inputs, stage.card(horizon), panel, 'holdout') };
}

async function predictWinner(
  { study: { settings }, record }: Context,
  { panel, folds }: Stage,
  controls: Controls,
): Promise<Float64Array> {
  const trials = winningTrials(record, settings);
  let done = 0;
  const report = (): void => controls.onProgress?.({ task: 'Scoring the holdout', done, total: trials.length });
  report();
  const results = await withWorkers({ ...settings, panel, folds }, trials.length, controls, (workers) =>
    Promise.all(
      trials.map(async (trial) => {
        const [result] = (await workers.evaluate([trial], settings.seed)) as Evaluation[];
        if (isFailure(result))
          throw new InputError(
            `The winner failed on the holdout (${result.error}). The opening is counted: correct the model, and run it with --reveal --again.`,
          );
        done++;
        report();
        return result.values;
      }),
    ),
  );
  return averageOf(results);
}
