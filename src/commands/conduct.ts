import { labelled } from '../core/controls.ts';
import { registerGroup } from '../study/coins.ts';
import { type Begun, begin, complete } from '../study/conduct.ts';
import { History } from '../study/history.ts';
import { checkUnspent, openHoldout } from '../study/holdout.ts';
import type { Prepared } from '../study/inputs.ts';
import { runControls } from '../study/probes/controls.ts';
import type { SearchControls } from '../study/search/search.ts';
import type { Settings } from '../study/settings.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { type Published, publish } from './publish.ts';

interface Extras {
  readonly reveal?: boolean;
  readonly again?: boolean;
  /** Of controls. */
  readonly rounds?: number;
}

/** All of `run` that follows the reading. `settings` are those that name all the coins. */
export function conduct(
  settings: Settings,
  coins: readonly Prepared[],
  workspace: Workspace,
  { reveal, again = false, rounds = 0 }: Extras,
  controls: SearchControls,
): Promise<Published> {
  return workspace.write(async () => {
    const history = await History.read(workspace);
    const studies: Begun[] = [];
    for (const own of coins) studies.push(await begin(own.settings, own.inputs, history, controls));
    const records = studies.map(({ context }) => context.record);
    const group = coins.length > 1 ? await registerGroup(settings, records, history) : undefined;
    for (const { context, inputs } of studies) {
      const own = group ? labelled(context.record.entry.coin, controls) : controls;
      await complete(context, inputs, own);
      await runControls(context, rounds, own);
    }
    if (reveal && !again) checkUnspent(records, history);
    // A result on record is shown again, so its predictions are remade if they are gone.
    for (const { context } of studies)
      if (reveal || context.record.openings.at(-1)?.result)
        await openHoldout(context, Boolean(reveal) && again, controls);
    return publish(studies, group?.id, controls);
  }, 'fitting');
}
