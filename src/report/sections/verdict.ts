import { count, fixed, percent, pValue, signedPercent } from '../../core/format.ts';
import type { Scores } from '../../evidence/scores.ts';
import { baselineName } from '../../evidence/sentences.ts';
import { LEVELS, type Occasion } from '../../evidence/verdict.ts';
import type { StudyResult } from '../../study/assessment.ts';
import { type Content, type Html, html } from '../html.ts';

/** The top of any report. The headline's words before its first colon take the colour of `tone`. */
export function header(
  tone: string,
  about: readonly string[],
  simulated: boolean,
  headline: string,
  body: Content,
): Html {
  const [label, ...rest] = headline.split(':');
  return html`
<header class="${tone}">
  <p class="masthead"><b>nopeek</b><span>${about.join(' · ')}</span></p>
  ${simulated && html`<p class="banner">Simulated market. These results say nothing about any real one.</p>`}
  <h1><em>${label}:</em>${rest.join(':')}</h1>
  ${body}
</header>`;
}

/** Findings that bear on the verdict stand beside it. Those about one file stand with that file. */
export function verdictBody(
  { summary, strategies, findings }: Pick<StudyResult, 'summary' | 'strategies' | 'findings'>,
  scores: Scores,
  occasion: Occasion,
): Html {
  const tile = (name: string, value: string, against: string): Html =>
    html`<div><dt>${name}</dt><dd>${value}<small>${against}</small></dd></div>`;
  const on = occasion === 'audit' ? '' : `, ${occasion}`;
  return html`
  <p class="lead">${summary.evidence}</p>
  <p class="lead">${summary.costs}</p>
  <dl class="tiles">
    ${scores.risk ? tile(`${scores.risk.measure === 'QLIKE' ? 'QLIKE' : 'Log loss'}${on}`, fixed(scores.loss, 3), `${baselineName(scores)} ${fixed(scores.baselineLoss, 3)}`) : scores.price ? tile(`Mean error${on}`, percent(scores.price.model.mape, 2), `last price ${percent(scores.price.martingale.mape, 2)}`) : tile(`Accuracy${on}`, percent(scores.accuracy), `base rate ${percent(scores.baseRate)}`)}
    ${tile('Skill', signedPercent(scores.skill, 2), 'loss saved against the best baseline')}
    ${tile('Corrected p-value', pValue(scores.pValue), `an edge needs under ${LEVELS[occasion]}`)}
    ${tile('Sharpe after costs', fixed(strategies.model.sharpe), `buy and hold ${fixed(strategies.buyAndHold.sharpe)}`)}
  </dl>
  ${findings.filter(({ file }) => file === undefined).map(({ message }) => html`<p class="warning">${message}</p>`)}`;
}

export function studyHeader(result: StudyResult): Html {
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
