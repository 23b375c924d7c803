// A study from its settings to its verdict, for every command that runs one.

import type { Controls } from '../core/controls.ts';
import { type Basis, confirmed, type Shortfall, type Suspicion, type Verdict, verdictOf } from '../evidence/verdict.ts';
import type { Device } from '../nn/engine.ts';
import { thinInputs } from './coverage.ts';
import type { History } from './history.ts';
import { type RecordedHoldout, recordedHoldout } from './holdout.ts';
import { type Inputs, loadInputs } from './inputs.ts';
import { checkFeatures } from './probes/leak-check.ts';
import { probe } from './probes/probe.ts';
import type { StudyRecord } from './record.ts';
import { recordedSettings, register } from './register.ts';
import type { Context } from './search/recording.ts';
import { checkDevice, type SearchControls, search, withSearchWorkers } from './search/search.ts';
import type { Settings } from './settings.ts';
import { stageOf } from './stage.ts';
import { planStudy, restoreStudy } from './study.ts';
import { settingsFrom } from './study-file.ts';
import { suspicionsOf } from './suspects.ts';
import { horizonOf } from './trial.ts';
import { type Judged, judgeValidation, type Validated, winnerOf } from './validation.ts';

export interface Begun {
  readonly context: Context;
  /** As the study takes them. */
  readonly inputs: Inputs;
}

/** Plans the study and enters it in the ledger. */
export async function begin(settings: Settings, read: Inputs, history: History, controls: Controls): Promise<Begun> {
  const { study, inputs } = await planStudy(settings, read, history);
  const stage = await stageOf(settings, study.development, study.folds);
  await checkDevice(study, stage, controls);
  if (!history.get(study.id)) await checkFeatures(study);
  return { context: { study, stage, history, record: await register(study, inputs, stage, history) }, inputs };
}

/** Does whatever fitting on the validation dates the workspace does not hold yet. */
export function complete(context: Context, inputs: Inputs, controls: SearchControls): Promise<void> {
  return withSearchWorkers(context, controls, async (workers) => {
    await search(context, workers, controls);
    await probe(context, inputs, workers, controls);
  });
}

/** A finished study from the ledger and the store, with whatever had gone missing made again. */
export async function resume(
  record: StudyRecord,
  history: History,
  controls: Controls,
  device?: Device,
): Promise<Begun> {
  const inputs = await loadInputs(history.workspace, record.entry.data);
  const settings = settingsFrom(recordedSettings(record, history), { device, threads: controls.threads });
  const study = await restoreStudy(record.entry, settings, inputs);
  const context = { study, stage: await stageOf(settings, study.development, study.folds), record, history };
  await checkDevice(study, context.stage, controls);
  await complete(context, inputs, controls);
  return { context, inputs };
}

export interface Decision {
  readonly verdict: Verdict;
  readonly basis: Basis;
  /** The winner's. */
  readonly horizon: number;
  readonly validation: Validated;
  readonly holdout?: RecordedHoldout;
  /** On the deciding dates. */
  readonly thin: readonly Shortfall[];
  readonly suspicions: readonly Suspicion[];
}

/** Judges a finished study by the ledger as it stands. Once the holdout is opened, it decides. */
export async function decide(context: Context, inputs: Inputs, controls: Controls): Promise<Decision> {
  const {
    study: { settings, development },
    stage,
    record,
  } = context;
  const horizon = horizonOf(settings, winnerOf(record));
  const validation = await judgeValidation(context, controls);
  const holdout = await recordedHoldout(context);
  const [basis, deciding]: [Basis, Judged] = holdout ? ['holdout', holdout] : ['validation', validation];
  const thin = holdout?.thin ?? thinInputs(settings, inputs, stage.card(horizon), development, basis);
  // Prices that mislead a model mislead the checks too.
  const suspicions = thin.some(({ misleads }) => misleads)
    ? []
    : suspicionsOf(context, deciding.stage, deciding.scores);
  const verdict = confirmed(verdictOf(basis, deciding.scores, horizon, thin, suspicions), validation.scores);
  return { verdict, basis, horizon, validation, holdout, thin, suspicions };
}
