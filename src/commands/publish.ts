import { renderReport } from '../report/report.ts';
import type { Assessment, StudyResult } from '../study/assessment.ts';
import type { NoteEntry } from '../study/entries.ts';
import { History } from '../study/history.ts';
import { writeWhole } from '../workspace/atomic.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** Writes the report, and returns the result. */
export async function publish(assessment: Assessment): Promise<StudyResult> {
  await writeWhole(assessment.result.report, await renderReport(assessment));
  return assessment.result;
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
