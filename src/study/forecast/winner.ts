// A study's winner, carried on past the study's dates on the same grid of refits, by the same code.
import { indexFrom } from '../../core/arrays.ts';
import type { Controls } from '../../core/controls.ts';
import { InputError, stopIfAsked } from '../../core/errors.ts';
import { formatTime } from '../../core/time.ts';
import type { Bars } from '../../core/types.ts';
import { useDevice } from '../../nn/program.ts';
import { asSeenBefore, asSeenWhole } from '../caution.ts';
import { decide, resume } from '../conduct.ts';
import { timeOf } from '../dates.ts';
import { Evaluator, isFailure } from '../evaluate.ts';
import { walkForward } from '../folds.ts';
import { History } from '../history.ts';
import { openHoldout, winningTrials } from '../holdout.ts';
import { type Inputs, panelOf } from '../inputs.ts';
import { loadParts } from '../parts.ts';
import type { StudyRecord } from '../record.ts';
import { averageOf } from '../search/average.ts';
import type { Settings } from '../settings.ts';
import { checkModules } from '../study.ts';
import { trialId } from '../trial.ts';
import { triesOf, winnerOf } from '../validation.ts';
import { checkNeeds, type Needs, needsOf } from './needs.ts';
import type { Origin } from './outlook.ts';
import { Saved } from './saved.ts';

/** The last rows' forecasts of one target at one horizon. */
export interface Series {
  readonly bars: Bars;
  readonly values: Float64Array;
  readonly origin: Origin;
  readonly saved?: Saved;
}

/** What a study has earned, and when it refits. Finding that takes seconds, so it is saved until the ledger moves. */
function standingOf(
  record: StudyRecord,
  history: History,
  saved: Saved,
  controls: Controls,
): Promise<{ origin: Origin; refit: number; starts: number[]; needs: Needs }> {
  const ledger = [triesOf(record, history), record.openings.map(({ result }) => result?.verdict), record.entry.data];
  const find = async (): ReturnType<typeof standingOf> => {
    const current = await History.read(history.workspace);
    const { context, inputs } = await resume(current.get(record.id) as StudyRecord, current, controls);
    if (context.record.openings.at(-1)?.result) await openHoldout(context, false, controls);
    const { verdict, basis } = await decide(context, inputs, controls);
    const { refit, folds, development } = context.study;
    return {
      origin: { model: winnerOf(record).model, study: record.id, verdict, basis },
      refit,
      starts: folds.map(({ start }) => development.times[start]),
      needs: needsOf({ context, inputs }),
    };
  };
  // Once its probes are in, a study can only have files made again, to the same bytes, so no search is in the way.
  return saved.get(ledger, () => (record.probes ? find() : history.workspace.write(find, 'fitting')));
}

/** `bars` end at the decision. A variance comes with all its walk-forward forecasts, which its ranges learn from. */
export async function winnerSeries(
  record: StudyRecord,
  settings: Settings,
  read: Inputs,
  bars: Bars,
  history: History,
  controls: Controls,
): Promise<Series> {
  const { dates } = record.entry;
  await checkModules(record.entry, settings);
  const saved = await Saved.read(history.workspace.savedFits(record.id));
  const { origin, refit, starts, needs } = await standingOf(record, history, saved, controls);
  const [end, holdout] = [bars.times.length, timeOf(dates.holdout)];
  if (bars.times[end - 1] < starts[0])
    throw new InputError(
      `Study ${record.id} makes its first forecast on ${formatTime(starts[0])}. Choose a later date for --as-of.`,
    );

  const rows = [...starts, holdout].map((time) => indexFrom(bars.times, time));
  const validation = starts.map((_, i) => ({ start: rows[i], end: rows[i + 1], window: settings.window }));
  const all = [...validation, ...walkForward(rows[starts.length], end, refit, settings.window)].filter(
    (fold) => fold.start < fold.end,
  );
  const early = asSeenBefore(read, holdout);
  const inputs = bars.times[end - 1] < holdout ? early : asSeenWhole(early);
  checkNeeds(record.id, needs, settings, inputs, bars, bars.times[end - 1] >= timeOf(dates.last));
  const panel = panelOf(settings, inputs, bars);

  await useDevice(settings.device);
  const parts = await loadParts(settings);
  const members: Float64Array[] = [];
  for (const trial of winningTrials(record, settings)) {
    const evaluator = new Evaluator(panel, saved.remembering(parts, trialId(trial)));
    const folds = settings.target === 'volatility' ? all : all.slice(-1);
    const [result] = await evaluator.evaluate([trial], folds, settings.seed, () => stopIfAsked(controls.signal));
    if (isFailure(result))
      throw new InputError(`The winner of study ${record.id} failed (${result.error}). Run the study again.`);
    members.push(result.values);
  }
  return { bars, values: averageOf(members), origin, saved };
}
