import { count } from '../../core/format.ts';
import type { Period } from '../../evidence/period.ts';
import type { Audit, AuditResult } from '../../study/audit/audit.ts';
import { footer, header } from '../frame.ts';
import { type Html, html } from '../html.ts';
import { page } from '../page.ts';
import { confusionSection } from '../sections/confusion.ts';
import { dataSection } from '../sections/data.ts';
import { luckSection } from '../sections/luck.ts';
import { reliabilitySection } from '../sections/reliability.ts';
import { auditScoresSection } from '../sections/scores.ts';
import { tearSheetSection } from '../sections/tear-sheet.ts';
import { tradingSection } from '../sections/trading.ts';
import { verdictBody } from '../sections/verdict.ts';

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
    methodSection(result, period),
    footer([`audit ${result.audit}`]),
  ]);
}

function auditHeader(result: AuditResult): Html {
  const { verdict, summary, assumes, prediction, coin, bar, scores } = result;
  const about = [`audit of ${prediction.file}`, coin, `${bar} bars`, `${scores.from} to ${scores.to}`];
  return header(verdict, about, false, summary.headline, [
    verdictBody(result, scores, 'audit'),
    html`<h3>What this verdict assumes</h3>
  <p>A file does not show how it was made. nopeek takes on trust that:</p>
  <ul>${assumes.map((each) => html`<li>${each}</li>`)}</ul>`,
  ]);
}

function methodSection({ prediction, trials }: AuditResult, { card }: Period): Html {
  return html`
<section>
  <h2>How the verdict was reached</h2>
  <dl class="facts">
    <dt>Reading</dt>
    <dd>The column <code>${prediction.column}</code> holds ${prediction.as}. If it does not, say what it holds with <code>--kind</code>.
    ${card.bare && 'They state no confidence, so their loss is the share of wrong calls.'}</dd>
    <dt>Baseline</dt>
    <dd>It is fitted on the audited dates themselves, so a forecast earns nothing for knowing how the market did overall.</dd>
    <dt>Test</dt>
    <dd>As on a study's holdout, an edge needs positive skill and must pass Clark and West's test.${trials > 1 && ` Its p-value is multiplied by the ${count(trials, 'trial')} admitted.`}</dd>
    <dt>Ledger</dt>
    <dd>An audit is noted, but counts as no try and spends no holdout.</dd>
  </dl>
</section>`;
}
