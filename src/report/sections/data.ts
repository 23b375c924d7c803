import { some } from '../../core/format.ts';
import { describeGaps } from '../../data/gaps.ts';
import { describeRows } from '../../data/summary.ts';
import type { InputSummary } from '../../study/coverage.ts';
import { type Html, html } from '../html.ts';

export function dataSection(inputs: readonly InputSummary[]): Html {
  return html`
<section>
  <h2>The data</h2>
  <p>Each decision is made at a bar's close, in UTC, and sees only what had been published by then.
  A value holds until the next one is known; none is filled backwards.</p>
  ${inputs.map(inputBlock)}
</section>`;
}

function inputBlock(input: InputSummary): Html {
  const { name, role, source, credit, used, lag, gaps, findings } = input;
  const kind = role !== 'with' ? role : source === 'unknown' ? 'source not recognised' : source;
  return html`
  <div class="input">
    <h3>${name}<small>${kind}</small></h3>
    <dl class="facts">
      <dt>Rows</dt><dd>${describeRows(input)}</dd>
      <dt>Columns</dt><dd>${some(used, 30)}</dd>
      <dt>Lag</dt><dd>${lag}</dd>
      <dt>Gaps</dt><dd>${describeGaps(gaps)}</dd>
      ${credit !== undefined && html`<dt>Credit</dt><dd>${credit}</dd>`}
      ${findings.map(({ message }) => html`<dt class="noted">Note</dt><dd>${message}</dd>`)}
    </dl>
  </div>`;
}
