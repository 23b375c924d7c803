import { range } from '../../../core/arrays.ts';
import { count, fixed, pValue } from '../../../core/format.ts';
import type { ExploredSeries } from '../../../evidence/explore/exploration.ts';
import { LEVEL, type Link } from '../../../evidence/explore/links.ts';
import { RELATION_TITLES, related, when } from '../../../evidence/explore/sentences.ts';
import { figure } from '../../figure.ts';
import { type Content, type Html, html } from '../../html.ts';
import { byRelation, hundredths, longTable, menu, NAMED, tested } from './parts.ts';
import type { ExploreResult } from './result.ts';

const NEAREST = 5;
const HEADING = ['Series', 'Correlation', 'Corrected p', 'The price moves', 'Bars'];

function linkCells(series: ExploredSeries, link: Link): Content[] {
  return [series.name, tested(link.correlation, link), pValue(link.pValue), when(link, series), fixed(link.n, 0)];
}

export function leadsSection(result: ExploreResult): Html {
  const leaders = related(result, 'leads');
  const nearest = result.series.toSorted((a, b) => (a.lead?.uncorrectedP ?? 1) - (b.lead?.uncorrectedP ?? 1));
  const rows = (leaders.length > 0 ? leaders : nearest.slice(0, NEAREST)).flatMap((each) =>
    each.lead ? [linkCells(each, each.lead)] : [],
  );
  return html`
<section>
  <h2>What leads the price</h2>
  <p>A lead is a link between a series, as it was known at a close, and a move that came later.
  ${leaders.length > 0 ? 'These are stronger than chance would give' : 'These came nearest, and are what chance would give'} in ${count(result.leads.tests, 'test')}.</p>
  ${longTable(HEADING, rows, 'lrrl')}
  ${lagsFigure(result)}
</section>`;
}

function lagsFigure(result: ExploreResult): Html {
  const { lags } = result.method;
  const rows = byRelation(result).map(({ name, delay, lags: links }) => {
    const cells = Array.from(range(-lags, lags + 1), (place) => {
      const here = links.filter(({ lag }) => lag === (place > 0 ? place + delay : place));
      return here.find((link) => link.pValue < LEVEL) ?? here[0];
    });
    return {
      name,
      cells: cells.map((link) => hundredths(link?.correlation)),
      significant: [...cells.keys()].filter((i) => cells[i]?.pValue < LEVEL),
    };
  });
  const views = rows.length > NAMED ? [NAMED, rows.length] : [rows.length];
  return figure(
    { type: 'lags', lags, rows, views },
    html`<b>Each series' change against the price's move</b>, from ${count(lags, 'bar')} before it to ${lags} after it was known.
    Blue is positive and orange negative. A dot marks a link that stands, which may be its level's. Only those right of the line are leads.
    ${menu(
      'Series shown',
      views.map((shown, i) => (i === 0 ? `The ${shown} most closely linked` : `All ${shown}`)),
    )}`,
  );
}

export function companySection(result: ExploreResult): Html {
  const rows = (['published-late', 'moves-with', 'follows'] as const).flatMap((relation) =>
    related(result, relation).flatMap((each) =>
      each.link ? [linkCells(each, each.link).toSpliced(3, 0, RELATION_TITLES[relation])] : [],
    ),
  );
  return html`
<section>
  <h2>What only moves with it</h2>
  <p>${result.summary.company} Here each value stands at the bar that it describes, however late it was published.</p>
  ${longTable(HEADING.toSpliced(3, 0, 'Link'), rows, 'lrrll')}
</section>`;
}
