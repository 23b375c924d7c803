import { InputError } from '../core/errors.ts';
import type { Network } from '../data/services/http.ts';
import { assess, type StudyResult } from '../study/assessment.ts';
import { complete } from '../study/conduct.ts';
import { History, type StudyRecord } from '../study/history.ts';
import { openHoldout } from '../study/holdout.ts';
import { loadInputs, readInputs } from '../study/inputs.ts';
import { recordedSettings } from '../study/register.ts';
import { checkDevice } from '../study/search/search.ts';
import type { StudyKeys } from '../study/settings.ts';
import { stageOf } from '../study/stage.ts';
import { planStudy, restoreStudy } from '../study/study.ts';
import { settingsFrom } from '../study/study-file.ts';
import { describePoint } from '../study/trial.ts';
import { Workspace } from '../workspace/workspace.ts';
import { type StudyOptions, settingsOf } from './options.ts';
import { publish } from './publish.ts';

/** Opens a study's holdout for its winner, on the data that it was last run with. Asked again, it gives the record. */
export async function reveal(options: StudyOptions = {}): Promise<StudyResult> {
  const { dir, study: name, again = false, network, signal, onProgress, threads, device, ...keys } = options;
  const workspace = await Workspace.open(dir);
  const { id } = await chosenStudy(name, keys, await History.read(workspace), network);

  return workspace.write(async () => {
    const history = await History.read(workspace);
    const record = history.get(id) as StudyRecord;
    if (!record.finished)
      throw new InputError(`Study ${id} was interrupted. Finish it first, with \`nopeek run ${id}\`.`);
    const inputs = await loadInputs(workspace, record.entry.data);
    const settings = settingsFrom(recordedSettings(record, history), { device, threads });
    const study = await restoreStudy(record.entry, settings, inputs);
    const context = { study, stage: await stageOf(study.settings, study.development, study.folds), record, history };
    const controls = { threads, signal, onProgress };
    await checkDevice(study, context.stage, controls);
    await complete(context, inputs, controls);
    await openHoldout(context, again, controls);
    return publish(await assess(context, inputs, controls));
  });
}

async function chosenStudy(
  name: string | undefined,
  keys: StudyKeys,
  history: History,
  network?: Network,
): Promise<StudyRecord> {
  if (Object.values(keys).every((value) => value === undefined)) {
    const record = name === undefined ? lastStudy(history) : history.find(name);
    if (record) return record;
  }
  const settings = await settingsOf(name, keys, async () => history);
  const inputs = await readInputs(settings, history.workspace, { ask: 'never', network });
  const record = history.get((await planStudy(settings, inputs, history)).study.id);
  if (record) return record;
  throw new InputError(
    'No study with these settings and this data has been run. Run it first, or name an id from `nopeek ledger`.',
  );
}

function lastStudy(history: History): StudyRecord {
  const { last } = history;
  if (!last)
    throw new InputError(`There is no study in ${history.workspace.dir}. Start one with \`nopeek run --prices FILE\`.`);
  const unopened = history.studies.filter(({ finished, openings }) => finished && openings.length === 0);
  if (!last.finished || last.openings.length > 0 || unopened.length <= 1) return last;
  const lines = unopened.map(({ id, entry, winner }) => {
    const best = winner ? describePoint(winner) : 'no winner';
    return `  ${id}  ${entry.coin} ${entry.settings.target}, horizon ${entry.settings.horizon}: ${best}`;
  });
  throw new InputError(
    `Several studies have an unopened holdout. Name one, as in \`nopeek reveal ${last.id}\`:\n${lines.join('\n')}`,
  );
}
