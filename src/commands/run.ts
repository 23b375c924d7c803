import { assess, type StudyResult } from '../study/assessment.ts';
import { History } from '../study/history.ts';
import { openHoldout } from '../study/holdout.ts';
import { readInputs } from '../study/inputs.ts';
import { register } from '../study/register.ts';
import { checkDevice, search } from '../study/search/search.ts';
import { stageOf } from '../study/stage.ts';
import { planStudy } from '../study/study.ts';
import { Workspace } from '../workspace/workspace.ts';
import { type StudyOptions, settingsOf } from './options.ts';
import { publish } from './publish.ts';

export interface RunOptions extends StudyOptions {
  /** Opens the holdout after the search. By default it stays sealed. */
  readonly reveal?: boolean;
  /** Takes feeds from the store as they are. By default they are brought up to date first. */
  readonly offline?: boolean;
}

/** Searches, judges the trials on the validation dates, and writes the report. An interrupted search goes on. */
export async function run(options: RunOptions = {}): Promise<StudyResult> {
  const { dir, study: name, reveal, again = false, offline, network, signal, onProgress, ...keys } = options;
  const workspace = await Workspace.open(dir);
  const settings = await settingsOf(name, keys, () => History.read(workspace));
  const inputs = await readInputs(settings, workspace, { ask: offline ? 'never' : 'due', network, signal, onProgress });
  const controls = { threads: settings.threads, signal, onProgress };

  return workspace.write(async () => {
    const history = await History.read(workspace);
    const study = await planStudy(settings, inputs, history);
    const stage = await stageOf(settings, study.development, study.folds);
    await checkDevice(study, stage, controls);
    const context = { study, stage, history, record: await register(study, inputs, stage, history) };
    await search(context, controls);
    // A result on record is shown again, so its predictions are remade if they are gone.
    const scored = context.record.openings.at(-1)?.result;
    if (reveal || scored) await openHoldout(context, Boolean(reveal) && again, controls);
    return publish(await assess(context, inputs, controls));
  });
}
