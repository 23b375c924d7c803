import { fixed, percent } from '../../core/format.ts';
import { type Html, html, term } from '../html.ts';
import type { NamedPeriod } from './periods.ts';

export function confusionSection(periods: readonly NamedPeriod[]): Html {
  return html`
<section>
  <h2>Calls against outcomes</h2>
  <p>The right calls are on the blue diagonal. A model that nearly always calls one way is riding the market's drift.</p>
  <div class="matrices">${periods.map(matrix)}</div>
</section>`;
}

function matrix({ name, scores: { confusion, n } }: NamedPeriod): Html {
  const { trueUp, falseUp, trueDown, falseDown } = confusion;
  const cell = (calls: number, outcome: 'right' | 'wrong'): Html =>
    html`<td class="${outcome}" style="--share: ${fixed(calls / n)}">${term(fixed(calls, 0), percent(calls / n))}</td>`;
  const called = (side: string, calls: number): Html =>
    html`<th scope="row">${term(`Called ${side}`, `${percent(calls / n, 0)} of calls`)}</th>`;
  return html`<table class="matrix">
    <thead><tr><th><b>${name}</b></th><th scope="col">Rose</th><th scope="col">Did not rise</th></tr></thead>
    <tbody>
      <tr>${called('up', trueUp + falseUp)}${cell(trueUp, 'right')}${cell(falseUp, 'wrong')}</tr>
      <tr>${called('down', trueDown + falseDown)}${cell(falseDown, 'wrong')}${cell(trueDown, 'right')}</tr>
    </tbody>
  </table>`;
}
