import { count, percent } from '../../../core/format.ts';
import { LEVEL } from '../../../evidence/explore/links.ts';
import { caveatsIn, related, trendsOnly } from '../../../evidence/explore/sentences.ts';
import { footer, header, tiles, warnings } from '../../frame.ts';
import { type Html, html } from '../../html.ts';
import { page } from '../../page.ts';
import { dataSection } from '../../sections/data.ts';
import { companySection, leadsSection } from './leads.ts';
import { levelsSection } from './levels.ts';
import { heatMapsSection, periodsSection } from './periods.ts';
import type { ExploreResult, ExploreView } from './result.ts';
import { statisticsSection } from './statistics.ts';

const TONES = { lead: 'edge', 'no-lead': 'no-edge', suspect: 'suspect' };

export function renderExploration(view: ExploreView): Promise<string> {
  const { result } = view;
  return page(`${result.coin}: nopeek explore`, [
    top(result),
    leadsSection(result),
    companySection(result),
    levelsSection(result),
    periodsSection(view),
    heatMapsSection(view),
    statisticsSection(result),
    dataSection(result.inputs),
    methodSection(result),
    footer([`exploration ${result.exploration}`]),
  ]);
}

function top(result: ExploreResult): Html {
  const { summary, coin, bar, dates, simulated, findings, method } = result;
  const groups = [
    ['Lead the price', related(result, 'leads'), 'once they are known'],
    ['Move with it', related(result, 'moves-with'), 'on the same bar'],
    [
      'Come too late',
      [...related(result, 'follows'), ...related(result, 'published-late')],
      'after the price has moved',
    ],
    ['Only share a trend', trendsOnly(result), `levels at ${method.cut} or more, and no link`],
  ] as const;
  const body = html`<p class="lead">${summary.leads}</p>
  <p class="lead">${summary.company}</p>
  ${tiles(groups.map(([name, { length }, meaning]) => [name, length, meaning]))}
  ${warnings(caveatsIn(findings))}`;
  const about = ['explore', coin, `${bar} bars`, `${dates.from} to ${dates.to}`];
  return header(TONES[summary.outcome], about, simulated, summary.headline, body);
}

function methodSection({ dates, bars }: ExploreResult): Html {
  return html`
<section>
  <h2>How it was worked out</h2>
  <dl class="facts">
    <dt>Dates</dt>
    <dd>${count(bars, 'bar')}, from ${dates.from} to ${dates.to}. ${dates.holdout > dates.to && `The data ends there: the holdout, from ${dates.holdout}, was not touched.`}</dd>
    <dt>Own series</dt>
    <dd>The prices also give their volume, their range (high less low, over the close) and their volatility over 30 bars.</dd>
    <dt>Changes</dt>
    <dd>Pearson's correlation, with a t-test on sums over blocks of bars, after pulling in the outer 2.5% at each end. That allows for autocorrelation and changing volatility.
    A lead must also hold once the series' echo of the same bar's move is taken out. A level is tried as a lead if it returns to its mean quickly.</dd>
    <dt>Levels</dt>
    <dd>The p-value asks whether the swings of the two coincide, over 60 stretches of the dates. A shared trend does not pass.</dd>
    <dt>Many tests</dt>
    <dd>Holm's correction over all series and lags, for each question apart: with no true lead, at most ${percent(LEVEL, 0)} of such reports should show one.</dd>
    <dt>Next</dt>
    <dd>A study's validation dates are among these. If you choose its series from this page, only its holdout is a fair test.</dd>
  </dl>
</section>`;
}
