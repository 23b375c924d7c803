import type { AutopsyResult } from '../leaks/autopsy.ts';
import type { Assessment, StudyResult } from '../study/assessment.ts';
import type { Audit } from '../study/audit/audit.ts';
import type { CalibrationResult } from '../study/calibration/calibration.ts';
import type { Forecast } from '../study/forecast/forecast.ts';
import { page } from './page.ts';
import { predictionsCsv } from './predictions.ts';
import { auditHeader, auditMethodSection } from './sections/audit.ts';
import { autopsySections } from './sections/autopsy.ts';
import { calibrationSections } from './sections/calibration.ts';
import { checksSection } from './sections/checks.ts';
import { comparisonSections } from './sections/comparison.ts';
import { confusionSection } from './sections/confusion.ts';
import { contributionsSection } from './sections/contributions.ts';
import { dataSection } from './sections/data.ts';
import { forecastSections } from './sections/forecast.ts';
import { luckSection } from './sections/luck.ts';
import { methodSection } from './sections/method.ts';
import { periodsOf } from './sections/periods.ts';
import { predictionsSection } from './sections/predictions.ts';
import { rangesSection } from './sections/ranges.ts';
import { reliabilitySection } from './sections/reliability.ts';
import { auditScoresSection, scoresSection } from './sections/scores.ts';
import { tearSheetSection } from './sections/tear-sheet.ts';
import { tradingSection } from './sections/trading.ts';
import { trialsSection } from './sections/trials.ts';
import { studyHeader } from './sections/verdict.ts';
import { wordsSection } from './sections/words.ts';

/** A study's page, and its predictions as CSV. */
export async function renderReport(assessment: Assessment): Promise<{ page: string; csv: string }> {
  const { result } = assessment;
  const periods = periodsOf(assessment);
  const csv = predictionsCsv(periods);
  const text = await page(`${result.coin} ${result.target}: nopeek study ${result.study}`, [
    studyHeader(result),
    scoresSection(assessment),
    rangesSection(result),
    contributionsSection(result),
    tradingSection(periods),
    tearSheetSection(periods[periods.length - 1]),
    luckSection(result.luck, periods[periods.length - 1]),
    trialsSection(assessment),
    !result.validation.risk && confusionSection(periods),
    reliabilitySection(result.reliability, periods[0]),
    wordsSection(assessment),
    checksSection(result),
    dataSection(result.inputs),
    predictionsSection(result.predictions, csv),
    methodSection(assessment),
  ]);
  return { page: text, csv };
}

export function renderComparison(result: StudyResult): Promise<string> {
  return page(`Several coins: nopeek study ${result.study}`, comparisonSections(result));
}

export function renderForecast(forecast: Forecast): Promise<string> {
  return page(`${forecast.result.coin}: nopeek forecast`, forecastSections(forecast));
}

export function renderAudit({ result, period }: Audit): Promise<string> {
  const named = { ...period, name: 'Audited' } as const;
  return page(`${result.prediction.file}: nopeek audit`, [
    auditHeader(result),
    auditScoresSection(named),
    tradingSection([named]),
    tearSheetSection(named),
    luckSection(result.luck, named),
    confusionSection([named]),
    reliabilitySection(result.reliability, named),
    dataSection(result.inputs),
    auditMethodSection(result, period),
  ]);
}

export function renderAutopsy(result: AutopsyResult): Promise<string> {
  return page(`${result.coin}: nopeek autopsy`, autopsySections(result));
}

export function renderCalibration(result: CalibrationResult): Promise<string> {
  return page('nopeek calibration', calibrationSections(result));
}
