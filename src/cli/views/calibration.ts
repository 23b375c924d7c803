import type { CalibrationResult } from '../../study/calibration/calibration.ts';
import { calibrationHeadline, calibrationLead, tallyTable } from '../../study/calibration/sentences.ts';
import { paragraph, printable, styled, table } from '../text.ts';

export function calibrationText(result: CalibrationResult): string {
  return [
    `${styled('bold', paragraph(calibrationHeadline(result)))}\n${paragraph(calibrationLead(result))}`,
    table(tallyTable([...result.falseAlarms, ...result.power], result.markets), 'lrl'),
    `Report  ${printable(result.report)}`,
  ].join('\n\n');
}
