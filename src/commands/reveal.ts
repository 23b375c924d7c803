import { InputError } from '../core/errors.ts';
import type { Network } from '../data/services/http.ts';
import type { StudyResult } from '../study/assessment.ts';
import { groupId, readCoins } from '../study/coins.ts';
import { type Begun, resume } from '../study/conduct.ts';
import { History, type Subject } from '../study/history.ts';
import { checkUnspent, openHoldout } from '../study/holdout.ts';
import { looksAt } from '../study/looks.ts';
import type { StudyRecord } from '../study/record.ts';
import type { StudyKeys } from '../study/settings.ts';
import { planStudy } from '../study/study.ts';
import { describePoint } from '../study/trial.ts';
import { Workspace } from '../workspace/workspace.ts';
import { type StudyOptions, settingsOf } from './options.ts';
import { publish } from './publish.ts';

/** Opens a study's holdout for its winner, on the data that it was last run with. Asked again, it gives the record. */
export async function reveal(options: StudyOptions = {}): Promise<StudyResult> {
  const { dir, study: name, again = false, offline, network, signal, onProgress, threads, device, ...keys } = options;
  const workspace = await Workspace.open(dir);
  const { id } = await chosenStudy(name, keys, await History.read(workspace), network);
  const controls = { threads, signal, onProgress };

  return workspace.write(async () => {
    const history = await History.read(workspace);
    const records = (history.find(id) as Subject).studies;
    if (records.some(({ finished }) => !finished))
      throw new InputError(`Study ${id} was interrupted. Finish it first, with \`nopeek run ${id}\`.`);
    if (!again) checkUnspent(records, history);
    const studies: Begun[] = [];
    for (const record of records) studies.push(await resume(record, history, controls, device));
    for (const { context } of studies) await openHoldout(context, again, controls);
    return (await publish(studies, records.length > 1 ? id : undefined, controls)).result;
  }, 'fitting');
}

async function chosenStudy(
  name: string | undefined,
  keys: StudyKeys,
  history: History,
  network?: Network,
): Promise<Subject> {
  if (Object.values(keys).every((value) => value === undefined)) {
    const subject = name === undefined ? lastStudy(history) : history.find(name);
    if (subject) return subject;
  }
  const ids: string[] = [];
  const all = await settingsOf(name, keys, history);
  for (const { settings, inputs } of await readCoins(all, history, { ask: 'never', network }))
    ids.push((await planStudy(settings, inputs, history)).study.id);
  const subject = history.find(ids.length > 1 ? groupId(ids) : ids[0]);
  if (subject) return subject;
  throw new InputError(
    'No study with these settings and this data has been run. Run it first, or name an id from `nopeek ledger`.',
  );
}

function lastStudy(history: History): Subject {
  const { last } = history;
  if (!last)
    throw new InputError(`There is no study in ${history.workspace.dir}. Start one with \`nopeek run --prices FILE\`.`);
  const unopened = history.studies.filter(({ finished, openings }) => finished && openings.length === 0);
  const own = unopened.filter((record) => last.studies.includes(record));
  if (own.length === 0 || own.length === unopened.length) return last;
  const isSpent = (record: StudyRecord): boolean => looksAt(record, history).length > 0;
  const example = own.some(isSpent) ? (unopened.findLast((record) => !isSpent(record)) ?? last) : last;
  const lines = unopened.map((record) => {
    const { id, entry, winner } = record;
    const best = winner ? describePoint(winner) : 'no winner';
    return `  ${id}  ${entry.coin} ${entry.settings.target}, horizon ${entry.settings.horizon}: ${best}${isSpent(record) ? ' (spent)' : ''}`;
  });
  throw new InputError(
    `Several studies have an unopened holdout. Name one, as in \`nopeek reveal ${example.id}\`:\n${lines.join('\n')}`,
  );
}
