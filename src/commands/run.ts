import { assess, type StudyResult } from '../study/assessment.ts';
import { begin, complete } from '../study/conduct.ts';
import { History } from '../study/history.ts';
import { openHoldout } from '../study/holdout.ts';
import { readInputs } from '../study/inputs.ts';
import { runControls } from '../study/probes/controls.ts';
import { Workspace } from '../workspace/workspace.ts';
import { type StudyOptions, settingsOf, wholeNumber } from './options.ts';
import { publish } from './publish.ts';

export interface RunOptions extends StudyOptions {
  /** Opens the holdout after the search. By default it stays sealed. */
  readonly reveal?: boolean;
  /** Takes feeds from the store as they are. By default they are brought up to date first. */
  readonly offline?: boolean;
  /** Searches again on the same data with its link to the outcome broken, and then with an edge planted. */
  readonly controls?: boolean;
  /** How many times to do each of those. Default 3. */
  readonly rounds?: number;
}

/** Searches, judges the trials on the validation dates, and writes the report. An interrupted search goes on. */
export async function run(options: RunOptions = {}): Promise<StudyResult> {
  const { dir, study: name, reveal, again = false, offline, network, signal, onProgress, ...rest } = options;
  const { controls: controlled, rounds: asked, ...keys } = rest;
  const rounds = controlled || asked !== undefined ? wholeNumber('rounds', asked ?? 3, 1, 1000) : 0;
  const workspace = await Workspace.open(dir);
  const settings = await settingsOf(name, keys, () => History.read(workspace));
  const read = await readInputs(settings, workspace, { ask: offline ? 'never' : 'due', network, signal, onProgress });
  const controls = { threads: settings.threads, signal, onProgress };

  return workspace.write(async () => {
    const { context, inputs } = await begin(settings, read, await History.read(workspace), controls);
    await complete(context, inputs, controls);
    await runControls(context, rounds, controls);
    // A result on record is shown again, so its predictions are remade if they are gone.
    const scored = context.record.openings.at(-1)?.result;
    if (reveal || scored) await openHoldout(context, Boolean(reveal) && again, controls);
    return publish(await assess(context, inputs, controls));
  });
}
