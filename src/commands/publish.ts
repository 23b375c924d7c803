import { renderReport } from '../report/report.ts';
import type { Assessment, StudyResult } from '../study/assessment.ts';
import { writeWhole } from '../workspace/atomic.ts';

/** Writes the report, and returns the result. */
export async function publish(assessment: Assessment): Promise<StudyResult> {
  await writeWhole(assessment.result.report, await renderReport(assessment));
  return assessment.result;
}
