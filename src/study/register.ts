import { relative, resolve } from 'node:path';
import { hashOf, idOf } from '../core/hash.ts';
import { VERSION } from '../core/version.ts';
import { currentEngine } from '../nn/engine.ts';
import type { History, StudyRecord } from './history.ts';
import { type Inputs, storeInputs } from './inputs.ts';
import { plannedTrials } from './propose.ts';
import { mapPaths } from './settings.ts';
import { type Stage, spanOf } from './stage.ts';
import type { Study } from './study.ts';

/** Stores the study's data and enters it in the ledger. Repeating a study adds nothing. */
export async function register(study: Study, inputs: Inputs, { card }: Stage, history: History): Promise<StudyRecord> {
  const { workspace } = history;
  const data = await storeInputs(workspace, inputs);
  const known = history.get(study.id);
  if (known && hashOf([known.entry.data, known.entry.dates]) === hashOf([data, study.dates])) return known;
  const { threads, ...settings } = mapPaths(study.settings, (path) => relative(workspace.dir, resolve(path)));
  return history.append({
    type: 'study',
    study: study.id,
    version: VERSION,
    engine: currentEngine(),
    coin: study.development.coin,
    bar: study.development.bar,
    settings,
    data,
    planned: plannedTrials(settings),
    dates: study.dates,
    scored: spanOf(study.development, study.folds),
    family: idOf([card.horizon, card.times, card.outcomes]),
  });
}
