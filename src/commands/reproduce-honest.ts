// The honest side of a reproduction: ordinary studies with their holdouts opened, in workspaces of their own. They
// resume there, and spend nothing of the user's.
import { type Controls, labelled } from '../core/controls.ts';
import { idOf } from '../core/hash.ts';
import { formatTime } from '../core/time.ts';
import { wholePanel } from '../reproduce/protocol.ts';
import type { StudyResult } from '../study/assessment.ts';
import type { NoteEntry, Span } from '../study/entries.ts';
import type { Prepared } from '../study/inputs.ts';
import { withScratchHistory } from '../study/scratch.ts';
import type { Settings } from '../study/settings.ts';
import { planStudy, type Study } from '../study/study.ts';
import { Workspace } from '../workspace/workspace.ts';
import { conduct } from './conduct.ts';
import { type Published, writeNotes } from './publish.ts';

export interface Plan {
  readonly id: string;
  readonly coins: readonly Prepared[];
  readonly studies: readonly Study[];
  readonly workspace: Workspace;
}

export async function planOf(name: string, coins: readonly Prepared[], parent: Workspace): Promise<Plan> {
  const planned = [];
  for (const { settings, inputs } of coins)
    planned.push(await withScratchHistory((history) => planStudy(settings, inputs, history)));
  // A study's id leaves out its holdout, which a corrected file may have changed.
  const id = idOf([name, ...planned.map(({ study, inputs }) => [study.id, wholePanel(study, inputs)])]);
  const workspace = await Workspace.open(parent.reproduction(id));
  return { id, coins, studies: planned.map(({ study }) => study), workspace };
}

/** Runs one reproduction's plans, and notes in the user's ledger which dates of each coin they score. */
export class HonestSide {
  readonly #about: Pick<NoteEntry, 'id' | 'subject'>;
  readonly #workspace: Workspace;
  readonly #seen = new Map<string, Span>();

  constructor(about: Pick<NoteEntry, 'id' | 'subject'>, workspace: Workspace) {
    this.#about = about;
    this.#workspace = workspace;
  }

  /** As with an opening, the look is on record before any date is scored. `settings` name all the coins. */
  async run({ coins, studies, workspace }: Plan, settings: Settings, controls: Controls): Promise<Published> {
    for (const { development, folds, dates } of studies) {
      const earlier = Object.values(this.#seen.get(development.coin) ?? {});
      const ends = [...earlier, formatTime(development.times[folds[0].start]), dates.last].sort();
      this.#seen.set(development.coin, { from: ends[0], to: ends[ends.length - 1] });
    }
    await writeNotes(this.#workspace, this.notes());
    const task = `Done honestly from ${studies[0].dates.first}`;
    return conduct(settings, coins, workspace, { reveal: true }, labelled(task, controls));
  }

  notes(results: readonly StudyResult[] = []): Omit<NoteEntry, 'type'>[] {
    return [...this.#seen].map(([coin, scored]) => {
      const verdict = results.find((each) => each.coin === coin)?.verdict;
      return { command: 'reproduce', ...this.#about, coin, scored, verdict };
    });
  }
}
