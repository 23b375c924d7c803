import { listOf, type Several } from '../core/arrays.ts';
import type { Controls } from '../core/controls.ts';
import { renderComparison } from '../report/pages/comparison.ts';
import { renderReport } from '../report/pages/study.ts';
import { type Assessment, assess, type StudyResult } from '../study/assessment.ts';
import { comparisonOf } from '../study/comparison.ts';
import type { Begun } from '../study/conduct.ts';
import type { NoteEntry } from '../study/entries.ts';
import { History } from '../study/history.ts';
import { writeWhole } from '../workspace/atomic.ts';
import type { Workspace } from '../workspace/workspace.ts';

export interface Published {
  readonly result: StudyResult;
  readonly studies: readonly (Begun & { readonly assessment: Assessment })[];
}

/** Judges each study and writes its report. Those of several coins get one more, under the id of their `group`. */
export async function publish(
  begun: readonly Begun[],
  group: string | undefined,
  controls: Controls,
): Promise<Published> {
  const studies: Published['studies'][number][] = [];
  for (const { context, inputs } of begun) {
    const assessment = await assess(context, inputs, controls);
    const { page, csv } = await renderReport(assessment);
    await writeWhole(assessment.result.predictions, csv);
    await writeWhole(assessment.result.report, page);
    studies.push({ context, inputs, assessment });
  }
  const results = studies.map(({ assessment }) => assessment.result);
  if (group === undefined) return { result: results[0], studies };
  const result = comparisonOf(group, begun[0].context.history.workspace.report(group), results);
  await writeWhole(result.report, await renderComparison(result));
  return { result, studies };
}

/** Writes the report of work that spends nothing, and notes that work in the ledger. */
export async function publishNoted(
  workspace: Workspace,
  notes: Several<Omit<NoteEntry, 'type'>>,
  path: string,
  page: string,
): Promise<void> {
  await writeNotes(workspace, notes);
  await workspace.write(() => writeWhole(path, page));
}

export function writeNotes(workspace: Workspace, notes: Several<Omit<NoteEntry, 'type'>>): Promise<void> {
  return workspace.write(async () => {
    const history = await History.read(workspace);
    for (const note of listOf(notes)) await history.note({ type: 'note', ...note });
  });
}
