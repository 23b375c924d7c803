import { count, fixed, percent, signedPercent, some } from '../../../core/format.ts';
import type { HeatMap } from '../../../evidence/explore/heat-maps.ts';
import { MAP_TITLES } from '../../../evidence/explore/sentences.ts';
import { stretchMeans } from '../../../stats/pairwise.ts';
import { figure, legend } from '../../figure.ts';
import { type Html, html } from '../../html.ts';
import { hundredths, longTable, menu, NAMED, othersOf } from './parts.ts';
import type { ExploreView } from './result.ts';

const MOST_POINTS = 500;
const KEYS = [
  { name: 'Price', colour: 'var(--ink)' },
  { name: 'Series', colour: 'var(--model)' },
  { name: 'Bull', colour: 'var(--long)' },
  { name: 'Bear', colour: 'var(--short)' },
  { name: 'Inversion', colour: 'var(--both)' },
];

export function periodsSection(view: ExploreView): Html {
  const { periods, method } = view.result;
  const rows = periods.map(({ kind, from, to, bars, change }) => [
    kind,
    from,
    to,
    fixed(bars, 0),
    signedPercent(change, 0),
  ]);
  return html`
<section>
  <h2>Any series over the price</h2>
  <p>Unless they were given, a bull market ends at a peak from which the price fell by ${percent(method.swing, 0)}, a bear market at
  a trough from which it rose as far, and an inversion is the bars around such a turn. Nobody knew these dates at the time.</p>
  ${overlay(view)}
  ${longTable(['Period', 'From', 'To', 'Bars', 'Price'], rows, 'lll')}
</section>`;
}

function overlay({ result, times, values }: ExploreView): Html {
  const size = Math.ceil(times.length / MOST_POINTS);
  const series = [result.series[0], ...othersOf(result)].map((each) => ({
    name: each.name,
    logged: each.logged,
    values: Array.from(stretchMeans(values[result.series.indexOf(each)], size), (mean) => Number(mean.toPrecision(7))),
  }));
  const periods = result.periods.map(({ kind, from, to }) => ({ kind, from: Date.parse(from), to: Date.parse(to) }));
  return figure(
    { type: 'overlay', times: [...times.filter((_, row) => row % size === 0)], series, periods },
    html`<b>As z-scores</b>, of logarithms where positive${size > 1 && `, in means of ${size} bars`}${legend(KEYS)}
    ${
      menu(
        'Series',
        series.slice(1).map(({ name }) => name),
      ) ||
      (series[1] && html`<small>${series[1].name}</small>`)
    }`,
  );
}

export function heatMapsSection({ result, maps }: ExploreView): Html {
  const { cut, move, before } = result.method;
  const names = result.series.map(({ name }) => name);
  const rows = maps.map(({ name, bars, closest, pairs }) => [
    MAP_TITLES[name],
    ...[bars, closest.length, pairs.levels, pairs.changes].map((n) => fixed(n, 0)),
  ]);
  return html`
<section>
  <h2>Heat maps</h2>
  <p>Pearson's correlation of each pair of series, cut at ${cut}: levels below the diagonal, and changes above it. Blue is positive
  and orange negative. A cell that shows only below may be no more than a shared trend.
  Several periods of one kind are each standardised, and then pooled. Big moves are those above ${percent(move, move < 0.001 ? 3 : 1)}, with the
  ${before === 1 ? 'bar' : count(before, 'bar')} before each. The maps describe, and test nothing.</p>
  ${longTable(['Reaching the cut', 'Bars', 'Levels with the price', 'Pairs of levels', 'Pairs of changes'], rows)}
  ${maps.map((map) => heatFigure(map, names, cut))}
</section>`;
}

function heatFigure({ name, bars, closest, levels, changes }: HeatMap, names: readonly string[], cut: number): Html {
  const nearness = (i: number): number => (i === 0 ? 2 : Math.abs(levels[0][i]) || 0);
  const order = [...names.keys()].sort((a, b) => nearness(b) - nearness(a));
  // Rounding must not carry a cell over the cut.
  const cell = (r: number) => hundredths(Math.abs(r) < cut && Math.abs(r) > cut - 0.005 ? r - Math.sign(r) * 0.005 : r);
  const cells = order.map((i, row) => order.map((j, column) => cell((column > row ? changes : levels)[i][j])));
  const views = (names.length > NAMED ? [NAMED, names.length] : [names.length]).flatMap((shown) =>
    [...new Set([cut, 0])].map((each) => ({ shown, cut: each })),
  );
  const choices = views.map(
    (view) =>
      `${view.shown < names.length ? `The ${view.shown} closest to the price` : `All ${view.shown}`}, ${view.cut ? `cut at ${view.cut}` : 'uncut'}`,
  );
  const nearest = some(
    closest.map((each) => `${each.name} (${fixed(each.levels)})`),
    2,
  );
  return figure(
    { type: 'heat', names: order.map((i) => names[i]), cells, views },
    html`<b>${MAP_TITLES[name]}</b>, ${count(bars, 'bar')}. ${nearest ? `Closest to the price: ${nearest}.` : 'No series reaches the cut against the price.'}
    ${menu('Cells shown', choices)}`,
  );
}
