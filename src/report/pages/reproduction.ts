import { dirname, relative } from 'node:path';
import { some } from '../../core/format.ts';
import type { Period } from '../../evidence/period.ts';
import type { FigureChart, Unit } from '../../reproduce/recipe.ts';
import {
  figureRows,
  gapRows,
  gapSentence,
  type Reproduction,
  reproductionHeadline,
  tableRows,
} from '../../reproduce/reproduction.ts';
import { coloured, figure, legend } from '../figure.ts';
import { footer, generalWarnings, header } from '../frame.ts';
import { type Html, html, table } from '../html.ts';
import { page } from '../page.ts';
import { dataSection } from '../sections/data.ts';
import { luckSection } from '../sections/luck.ts';
import { tearSheetSection } from '../sections/tear-sheet.ts';
import { tradingSection } from '../sections/trading.ts';

export function renderReproduction(result: Reproduction, test: Period): Promise<string> {
  const { name, authors, claim, simulated, honest, gap, tables, substitutions, asPublished } = result;
  const theirs = { ...test, name: 'Their test' } as const;
  const link = (path: string): string => relative(dirname(result.report), path).replaceAll('\\', '/');
  const about = [
    'reproduction',
    some(
      (honest.coins ?? [honest]).map(({ coin }) => coin),
      8,
    ),
    `${honest.dates.first} to ${honest.dates.last}`,
  ];
  const lead = html`<p class="lead">From ${authors}. ${claim}</p><p class="lead">${gapSentence(gap)}</p>${generalWarnings(honest.findings)}`;
  return page(`${name}: nopeek reproduction`, [
    header(honest.verdict, about, simulated, reproductionHeadline(result), lead),
    html`
<section>
  <h2>Side by side</h2>
  <p>The first column is from the authors' own data, so a figure that differs here has not been refuted. The honest study is tested on the same dates as their protocol, and has <a href="${link(honest.report)}">its own report</a>.
  ${honest.summary.evidence} ${honest.summary.costs}</p>
  ${table(figureRows(result))}
  ${result.exploration !== undefined && html`<p class="aside">The heat maps of each kind of market, the swings within them and the table of lags are in <a href="${link(result.exploration)}">the exploration of these dates</a>.</p>`}
  <h3>What stands in for the original</h3>
  <ul>${substitutions.map((each) => html`<li>${each}</li>`)}</ul>
</section>
<section>
  <h2>Where the gap comes from</h2>
  <p>Each row keeps the changes above it.</p>
  ${table(gapRows(gap))}
</section>`,
    tables.map((each) => html`<section><h2>${each.title}</h2><p>${each.note}</p>${table(tableRows(each))}</section>`),
    result.charts.map(chartSection),
    tradingSection([theirs]),
    tearSheetSection(theirs),
    luckSection(asPublished.luck, theirs),
    dataSection(honest.inputs),
    footer(),
  ]);
}

const AXIS_FORMATS: Record<Unit, string> = { share: '.1~%', skill: '+.2~%', ratio: '.3~f', whole: ',d' };

function chartSection({ title, note, x, y, curves, chance }: FigureChart): Html {
  const axis = ({ name, unit }: FigureChart['x']) => ({ name, format: AXIS_FORMATS[unit] });
  const lines = coloured(curves);
  const chart = { type: 'lines', x: axis(x), y: axis(y), curves: lines, chance } as const;
  return html`<section><h2>${title}</h2><p>${note}</p>${figure(chart, legend(lines))}</section>`;
}
