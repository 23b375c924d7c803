import { percent, pValue, signedPercent } from '../../core/format.ts';
import type { StudyResult } from '../../study/assessment.ts';
import { describeControls, describeLeakCheck } from '../../study/probes/answers.ts';
import { type Html, html, table } from '../html.ts';

export function checksSection({ leakCheck, controls, study, findings }: StudyResult): Html {
  const rows = controls.map(({ round, planted, edge, accuracy, skill, pValue: p }) => [
    `${round}. ${planted === null ? 'Link broken' : `${percent(planted, 0)} rule planted`}`,
    percent(accuracy),
    signedPercent(skill, 2),
    pValue(p),
    edge ? 'edge' : 'none',
  ]);
  return html`
<section>
  <h2>Checks on the study itself</h2>
  <dl class="facts">
    <dt>Leaks</dt>
    <dd>${describeLeakCheck(leakCheck)}</dd>
    <dt>Foresight</dt>
    <dd>Every column and feature was tried alone against the outcome. ${findings.some(({ code }) => code === 'too-good') ? 'What was too good to be true is named at the top.' : 'None calls it too well to be true.'}</dd>
    <dt>Controls</dt>
    <dd>${controls.length > 0 ? describeControls(controls) : html`<code>nopeek run ${study} --controls</code> repeats the search on this data with nothing to find, and with an edge planted.`}</dd>
  </dl>
  ${rows.length > 0 && table([['Control', 'Accuracy', 'Skill', 'p', 'Found'], ...rows])}
</section>`;
}
