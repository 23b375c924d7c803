// The only module that builds a panel with the holdout in it.
import { InputError } from '../core/errors.ts';
import { formatTime } from '../core/time.ts';
import type { Predictions } from '../core/types.ts';
import { holdoutScores, verdictOf } from '../evidence/verdict.ts';
import { readTable, writeTable } from '../workspace/parquet.ts';
import { thinInputs } from './coverage.ts';
import type { DataIds, Span } from './entries.ts';
import { isFailure } from './evaluate.ts';
import { walkForward } from './folds.ts';
import { type History, type Opening, overlap, type StudyRecord } from './history.ts';
import { loadInputs, panelOf, studyBars, timeOf } from './inputs.ts';
import { withWorkers } from './pool.ts';
import type { Controls } from './search.ts';
import { type Stage, stageOf } from './stage.ts';
import type { Study } from './study.ts';
import { type Judged, winnerOf } from './validation.ts';

/** An earlier look at dates in a holdout. */
export interface Look {
  readonly study: string;
  readonly by: 'validation' | 'opening';
  readonly scored: Span;
  /** How many forecasts it scored there. */
  readonly tries: number;
}

export function holdoutSpan({ entry: { dates, bar } }: StudyRecord): Span {
  return { from: formatTime(timeOf(dates.holdout) + bar), to: formatTime(timeOf(dates.last) + bar) };
}

/** Whatever has scored dates in this study's holdout, for the same coin and target. */
export function looksAt(record: StudyRecord, history: History): Look[] {
  const looks = history
    .rivals(record.entry)
    .flatMap(({ id: study, entry, trials, openings }): Look[] => [
      { study, by: 'validation', scored: entry.scored, tries: trials.length },
      ...openings.map(({ scored }): Look => ({ study, by: 'opening', scored, tries: 1 })),
    ]);
  return looks.filter(({ scored, tries }) => tries > 0 && overlap(scored, holdoutSpan(record)));
}

export function describeLook({ study, by, scored }: Look): string {
  return `study ${study} scored ${scored.from} to ${scored.to} ${by === 'opening' ? 'as its holdout' : 'in validation'}`;
}

/** Scores the winner on the holdout, unless that is on record already. */
export async function openHoldout(
  study: Study,
  record: StudyRecord,
  history: History,
  again: boolean,
  controls: Controls,
): Promise<void> {
  const latest = record.openings.at(-1);
  const grown = latest?.result && latest.scored.to !== holdoutSpan(record).to;
  if (!latest || (again && grown)) await recordOpening(record, history, again);
  const opening = record.openings[record.openings.length - 1];
  if (opening.result) return;

  const { stage, thin } = await holdoutStage(study, opening.data, history);
  const setup = { panel: stage.panel, folds: stage.folds, seed: study.settings.seed };
  const progress = (done: number): void => controls.onProgress?.({ task: 'Scoring the holdout', done, total: 1 });
  progress(0);
  const [result] = await withWorkers(setup, 1, controls.signal, (evaluate) => evaluate([winnerOf(record).trial]));
  progress(1);
  if (isFailure(result)) throw new Error(`The winner failed on the holdout: ${result.error}`);
  await writeTable(history.workspace.predictions(study.id, opening.file), tableOf(result));
  const scores = holdoutScores(stage.card, result.values, opening.looks);
  const verdict = verdictOf('holdout', scores, study.settings.horizon, thin.length > 0);
  await history.append({ type: 'holdout', study: study.id, file: opening.file, verdict, scores });
}

/** The holdout as it was recorded, if it has been opened and scored. */
export async function recordedHoldout(
  study: Study,
  record: StudyRecord,
  history: History,
): Promise<(Judged & { opening: Opening; thin: string[] }) | undefined> {
  const opening = record.openings.findLast(({ result }) => result);
  if (!opening?.result) return undefined;
  const { stage, thin } = await holdoutStage(study, opening.data, history);
  const table = await readTable(history.workspace.predictions(study.id, opening.file));
  return { stage, thin, opening, values: table.get('prediction') as Float64Array, scores: opening.result.scores };
}

async function recordOpening(record: StudyRecord, history: History, again: boolean): Promise<void> {
  const scored = holdoutSpan(record);
  const earlier = looksAt(record, history);
  if (earlier.length > 0 && !again) {
    throw new InputError(
      `The holdout of study ${record.id} is spent: ${describeLook(earlier[0])}. Wait for new dates and hold them out ` +
        'with --holdout-from, or go on with `nopeek reveal --again`, which is counted and printed on every later report.',
    );
  }
  const openings = history.rivals(record.entry).flatMap((rival) => rival.openings).length;
  const searched = earlier.filter(({ by }) => by === 'validation').reduce((total, { tries }) => total + tries, 0);
  await history.append({
    type: 'opening',
    study: record.id,
    file: `holdout-${record.openings.length + 1}`,
    winner: winnerOf(record).id,
    data: record.entry.data,
    scored,
    looks: 1 + openings + searched,
    again: earlier.length > 0,
  });
}

async function holdoutStage(
  { settings, development, refit }: Study,
  data: DataIds,
  history: History,
): Promise<{ stage: Stage; thin: string[] }> {
  const inputs = await loadInputs(history.workspace, data);
  const panel = panelOf(settings, inputs, studyBars(settings, inputs));
  const stage = await stageOf(
    settings,
    panel,
    walkForward(development.times.length, panel.times.length, refit, settings.window),
  );
  return { stage, thin: thinInputs(settings, inputs, stage, 'holdout') };
}

function tableOf({ times, values }: Predictions): Map<string, Float64Array> {
  return new Map([
    ['time', times],
    ['prediction', values],
  ]);
}
