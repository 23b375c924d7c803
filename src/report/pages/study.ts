import { count } from '../../core/format.ts';
import type { Assessment, StudyResult } from '../../study/assessment.ts';
import { footer, header } from '../frame.ts';
import type { Html } from '../html.ts';
import { page } from '../page.ts';
import { predictionsCsv } from '../predictions.ts';
import { checksSection } from '../sections/checks.ts';
import { confusionSection } from '../sections/confusion.ts';
import { contributionsSection } from '../sections/contributions.ts';
import { dataSection } from '../sections/data.ts';
import { luckSection } from '../sections/luck.ts';
import { methodSection } from '../sections/method.ts';
import { periodsOf } from '../sections/periods.ts';
import { predictionsSection } from '../sections/predictions.ts';
import { rangesSection } from '../sections/ranges.ts';
import { reliabilitySection } from '../sections/reliability.ts';
import { scoresSection } from '../sections/scores.ts';
import { tearSheetSection } from '../sections/tear-sheet.ts';
import { tradingSection } from '../sections/trading.ts';
import { trialsSection } from '../sections/trials.ts';
import { verdictBody } from '../sections/verdict.ts';
import { wordsSection } from '../sections/words.ts';

/** A study's page, and its predictions as CSV. */
export async function renderReport(assessment: Assessment): Promise<{ page: string; csv: string }> {
  const { result, study, record } = assessment;
  const { device, seed } = study.settings;
  const periods = periodsOf(assessment);
  const csv = predictionsCsv(periods, assessment.result.target);
  const text = await page(`${result.coin} ${result.target}: nopeek study ${result.study}`, [
    studyHeader(result),
    scoresSection(assessment),
    rangesSection(result),
    contributionsSection(assessment),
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
    footer([`${result.engine} engine on ${device}`, `seed ${seed}`, `study ${study.id}`], {
      version: record.entry.version,
    }),
  ]);
  return { page: text, csv };
}

function studyHeader(result: StudyResult): Html {
  const { verdict, basis, summary, study, coin, bar, dates, trials, simulated } = result;
  const about = [coin, `${bar} bars`, `${dates.first} to ${dates.last}`, count(trials, 'trial'), `study ${study}`];
  return header(
    verdict,
    about,
    simulated,
    summary.headline,
    verdictBody(result, result.holdout ?? result.validation, basis),
  );
}
