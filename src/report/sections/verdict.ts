import { count, fixed, percent, pValue, signedPercent } from '../../core/format.ts';
import { LEVELS } from '../../evidence/verdict.ts';
import type { Assessment } from '../../study/assessment.ts';
import { type Html, html } from '../html.ts';

/** Findings that bear on the verdict stand beside it. Those about one file stand with that file. */
export function verdictSection({ result }: Assessment): Html {
  const { verdict, basis, summary, strategies, study, coin, bar, dates, trials, simulated } = result;
  const scores = result.holdout ?? result.validation;
  const [label, ...rest] = summary.headline.split(':');
  const warnings = result.findings.filter(({ file }) => file === undefined);
  const tile = (name: string, value: string, against: string): Html =>
    html`<div><dt>${name}</dt><dd>${value}<small>${against}</small></dd></div>`;
  return html`
<header class="${verdict}">
  <p class="masthead"><b>nopeek</b><span>${coin} · ${bar} bars · ${dates.first} to ${dates.last} · ${count(trials, 'trial')} · study ${study}</span></p>
  ${simulated && html`<p class="banner">Simulated market. These results say nothing about any real one.</p>`}
  <h1><em>${label}:</em>${rest.join(':')}</h1>
  <p class="lead">${summary.evidence}</p>
  <p class="lead">${summary.costs}</p>
  <dl class="tiles">
    ${scores.price ? tile(`Mean error, ${basis}`, percent(scores.price.model.mape, 2), `last price ${percent(scores.price.martingale.mape, 2)}`) : tile(`Accuracy, ${basis}`, percent(scores.accuracy), `base rate ${percent(scores.baseRate)}`)}
    ${tile('Skill', signedPercent(scores.skill, 2), 'loss saved against the best baseline')}
    ${tile('Corrected p-value', pValue(scores.pValue), `an edge needs under ${LEVELS[basis]}`)}
    ${tile('Sharpe after costs', fixed(strategies.model.sharpe), `buy and hold ${fixed(strategies.buyAndHold.sharpe)}`)}
  </dl>
  ${warnings.map(({ message }) => html`<p class="warning">${message}</p>`)}
</header>`;
}
