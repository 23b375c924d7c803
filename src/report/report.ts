import type { Assessment } from '../study/assessment.ts';
import { page } from './page.ts';
import { confusionSection } from './sections/confusion.ts';
import { dataSection } from './sections/data.ts';
import { methodSection } from './sections/method.ts';
import { scoresSection } from './sections/scores.ts';
import { tradingSection } from './sections/trading.ts';
import { trialsSection } from './sections/trials.ts';
import { verdictSection } from './sections/verdict.ts';
import { wordsSection } from './sections/words.ts';

const SECTIONS = [
  verdictSection,
  scoresSection,
  tradingSection,
  trialsSection,
  confusionSection,
  wordsSection,
  dataSection,
  methodSection,
];

export function renderReport(assessment: Assessment): Promise<string> {
  const { coin, target, study } = assessment.result;
  return page(
    `${coin} ${target}: nopeek study ${study}`,
    SECTIONS.map((section) => section(assessment)),
  );
}
