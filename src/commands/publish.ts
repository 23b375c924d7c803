import type { Controls } from '../core/controls.ts';
import { renderComparison, renderReport } from '../report/report.ts';
import { assess, type StudyResult } from '../study/assessment.ts';
import { comparisonOf } from '../study/comparison.ts';
import type { Begun } from '../study/conduct.ts';
import type { NoteEntry } from '../study/entries.ts';
import { History } from '../study/history.ts';
import { writeWhole } from '../workspace/atomic.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** Judges each study and writes its report. Those of several coins get one more, under the id of their `group`. */
export async function publish(
  studies: readonly Begun[],
  group: string | undefined,
  controls: Controls,
): Promise<StudyResult> {
  const results: StudyResult[] = [];
  for (const { context, inputs } of studies) {
    const assessment = await assess(context, inputs, controls);
    await writeWhole(assessment.result.report, await renderReport(assessment));
    results.push(assessment.result);
  }
  if (group === undefined) return results[0];
  const result = comparisonOf(group, studies[0].context.history.workspace.report(group), results);
  await writeWhole(result.report, await renderComparison(result));
  return result;
}

/** Writes the report of work that spends nothing, and notes that work in the ledger. */
export function publishNoted(
  workspace: Workspace,
  note: Omit<NoteEntry, 'type'>,
  path: string,
  page: string,
): Promise<void> {
  return workspace.write(async () => {
    await writeWhole(path, page);
    await (await History.read(workspace)).note({ type: 'note', ...note });
  });
}
