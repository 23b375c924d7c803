import { relative, resolve } from 'node:path';
import { hashOf, idOf } from '../core/hash.ts';
import { VERSION } from '../core/version.ts';
import { currentEngine } from '../nn/engine.ts';
import { writeWhole } from '../workspace/atomic.ts';
import { fingerprintOf } from './boundary.ts';
import type { History, Subject } from './history.ts';
import { type Inputs, storeInputs } from './inputs.ts';
import { mapPaths } from './paths.ts';
import type { StudyRecord } from './record.ts';
import type { Settings } from './settings.ts';
import { type Stage, spanOf } from './stage.ts';
import type { Study } from './study.ts';

/** Stores the study's data and enters it in the ledger. Repeating a study adds nothing. */
export function register(study: Study, inputs: Inputs, stage: Stage, history: History): Promise<StudyRecord> {
  // Under one lock, since a fetch drops old copies that the ledger does not name.
  return history.workspace.write(() => enter(study, inputs, stage, history));
}

async function enter(study: Study, inputs: Inputs, stage: Stage, history: History): Promise<StudyRecord> {
  const { workspace } = history;
  const { development, dates, modules } = study;
  const data = await storeInputs(workspace, inputs);
  const settings = forLedger(study.settings, history);
  let record = history.get(study.id);
  if (
    !record ||
    hashOf([record.entry.data, record.entry.dates, record.entry.settings]) !== hashOf([data, dates, settings])
  ) {
    const cards = settings.horizon.toSorted((a, b) => a - b).map(stage.card);
    record = await history.append({
      type: 'study',
      study: study.id,
      version: VERSION,
      engine: currentEngine(),
      coin: development.coin,
      bar: development.bar,
      settings,
      data,
      modules,
      fingerprint: fingerprintOf(development),
      dates,
      scored: spanOf(stage),
      family: idOf(cards.map(({ horizon, times, outcomes }) => [horizon, times, outcomes])),
    });
  }
  await writeWhole(workspace.last, `${study.id}\n`);
  return record;
}

/** With paths that count from the workspace, and without what changes no result. */
export function forLedger({ threads, ...settings }: Settings, { workspace }: History): Settings {
  return mapPaths(settings, (path) => relative(workspace.dir, resolve(path)));
}

/** A recorded study's settings, with paths that count from the current folder. */
export function recordedSettings({ entry }: Pick<Subject, 'entry'>, { workspace }: History): Settings {
  return mapPaths(entry.settings, (path) => relative('.', resolve(workspace.dir, path)));
}

/** The same, less the dates that short inputs set: other files, or longer ones, must set their own. */
export function givenSettings(subject: Subject, history: History): Settings {
  const settings = recordedSettings(subject, history);
  return subject.studies.some(({ entry }) => entry.data.short)
    ? { ...settings, from: undefined, to: undefined }
    : settings;
}
