import { count, signedPercent } from '../../core/format.ts';
import type { StudyResult } from '../../study/assessment.ts';
import { comparisonLegend, comparisonTable } from '../../study/comparison.ts';
import { footer, generalWarnings, header } from '../frame.ts';
import { type Html, heatCell, html, table } from '../html.ts';
import { page } from '../page.ts';

export function renderComparison(result: StudyResult): Promise<string> {
  const { verdict, summary, coins = [], study, target, bar, simulated, trials, findings } = result;
  const [heading, ...rows] = comparisonTable(coins);
  const linked = rows.map(([coin, ...cells], i) => [html`<a href="${coins[i].study}.html">${coin}</a>`, ...cells]);
  const about = [count(coins.length, 'coin'), target, `${bar} bars`, count(trials, 'trial'), `study ${study}`];
  const body = html`${header(verdict, about, simulated, summary.headline, [html`<p class="lead">${summary.evidence}</p>`, generalWarnings(findings)])}
<section>
  <h2>Coin by coin</h2>
  <p>Each coin had a search of its own, and has its own report. With ${coins.length} of them, one is likelier to look good by luck, so each p-value is multiplied by ${coins.length}.</p>
  ${table([heading, ...linked], 'llrl')}
  <p class="aside">${comparisonLegend(coins)}</p>
</section>
<section>
  <h2>By coin and horizon</h2>
  <p>The skill of the best trial on the validation dates. Being the best flatters it, and more so at long horizons, whose outcomes overlap.</p>
  ${heatMap(coins)}
</section>
${footer([`study ${study}`])}`;
  return page(`Several coins: nopeek study ${study}`, body);
}

function heatMap(coins: readonly StudyResult[]): Html {
  const all = coins.flatMap(({ horizons }) => horizons);
  const horizons = [...new Set(all.map(({ horizon }) => horizon))].sort((a, b) => a - b);
  // At least one percent, so that noise stays pale.
  const strongest = Math.max(0.01, ...all.map(({ skill }) => Math.abs(skill)));
  const cell = (skill: number | null = null): Html => heatCell(skill, strongest, (value) => signedPercent(value, 2));
  return html`<div class="scroll"><table class="matrix heat">
    <thead><tr><th></th>${horizons.map((horizon) => html`<th scope="col">${count(horizon, 'bar')}</th>`)}</tr></thead>
    <tbody>${coins.map((own) => html`<tr><th scope="row">${own.coin}</th>${horizons.map((horizon) => cell(own.horizons.find((each) => each.horizon === horizon)?.skill))}</tr>`)}</tbody>
  </table></div>`;
}
