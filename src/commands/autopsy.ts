import { InputError } from '../core/errors.ts';
import { some } from '../core/format.ts';
import { idOf } from '../core/hash.ts';
import { formatDuration, formatTime } from '../core/time.ts';
import { type AutopsyResult, dissect } from '../leaks/autopsy.ts';
import { BUGS, type BugName } from '../leaks/bugs.ts';
import { renderAutopsy } from '../report/pages/autopsy.ts';
import { oneCoin, readCoin } from '../study/coins.ts';
import { thinFindings, thinInputs } from '../study/coverage.ts';
import { History } from '../study/history.ts';
import { sharedDatesFindings } from '../study/shared-dates.ts';
import { stageOf } from '../study/stage.ts';
import { planLook } from '../study/study.ts';
import { settingsFrom } from '../study/study-file.ts';
import { Workspace } from '../workspace/workspace.ts';
import { fetchingOf, type StudyOptions, settingsOf } from './options.ts';
import { publishNoted } from './publish.ts';

export interface AutopsyOptions extends Omit<StudyOptions, 'again'> {
  /** The bugs to show. By default, all. */
  readonly bugs?: readonly BugName[];
}

const SEEDS = 3;

/** Runs a study's models honestly, and then with one known bug at a time. It never touches the holdout, and spends nothing. */
export async function autopsy(options: AutopsyOptions = {}): Promise<AutopsyResult> {
  const { dir, study: name, bugs, offline, network, signal, onProgress, ...keys } = options;
  const unknown = bugs?.find((bug) => !Object.hasOwn(BUGS, bug));
  if (unknown !== undefined)
    throw new InputError(
      `There is no bug named ${JSON.stringify(unknown)}. Choose from ${Object.keys(BUGS).slice(1).join(', ')}.`,
    );
  const workspace = await Workspace.open(dir);
  const history = await History.read(workspace);
  const fetching = fetchingOf(options);
  const all = await settingsOf(name, { ...keys, seeds: keys.seeds ?? SEEDS }, history);
  const { settings: own, inputs: read } = await readCoin(await oneCoin(all, 'autopsy', fetching), history, fetching);
  const { study, inputs } = await planLook(own, read, history, settingsFrom(own, { target: 'direction' }));
  const {
    settings,
    development: { coin, bar, times },
    folds,
  } = study;

  const card = (await stageOf(settings, study.development, folds)).card(settings.horizon[0]);
  const id = idOf([study.id, bugs]);
  const [from, to] = [times[folds[0].start], times[times.length - 1]].map(formatTime);
  const result: AutopsyResult = {
    autopsy: id,
    report: workspace.report(`autopsy-${id}`),
    coin,
    bar: formatDuration(bar),
    simulated: settings.simulated,
    dates: { from, to, holdout: study.dates.holdout },
    seeds: settings.seeds,
    ...(await dissect(study, inputs, { threads: settings.threads, signal, onProgress }, bugs)),
    findings: [
      ...sharedDatesFindings(settings, inputs),
      ...thinFindings(thinInputs(settings, inputs, card, study.development, 'validation')),
      ...(inputs.failures ?? []),
    ],
  };
  const subject = some(inputs.prices.map((prices) => prices.name));
  await publishNoted(
    workspace,
    { command: 'autopsy', id, coin, subject, scored: { from, to } },
    result.report,
    await renderAutopsy(result),
  );
  return result;
}
