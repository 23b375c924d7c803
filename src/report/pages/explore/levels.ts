import { fixed, pValue } from '../../../core/format.ts';
import type { ExploredSeries } from '../../../evidence/explore/exploration.ts';
import { levelLagsOf } from '../../../evidence/explore/links.ts';
import { figure, legend } from '../../figure.ts';
import { type Content, type Html, html, term } from '../../html.ts';
import { longTable, othersOf, tested } from './parts.ts';
import type { ExploreResult } from './result.ts';

const LEADING = { name: 'Leads', colour: 'var(--long)' };
const LINKED = { name: 'Moves with, or follows', colour: 'var(--model)' };
const UNLINKED = { name: 'No link', colour: 'var(--faint)' };

const p = (value: number | undefined): string => (value === undefined ? fixed(null) : pValue(value));

export function levelsSection(result: ExploreResult): Html | false {
  const series = othersOf(result).sort((a, b) => Math.abs(b.levels.pearson ?? 0) - Math.abs(a.levels.pearson ?? 0));
  if (series.length === 0) return false;
  const lags = levelLagsOf(result.method.lags);
  const atLags = series.map(({ name, levelLags }) => [
    name,
    ...lags.map((lag) => levelLags.find((link) => link.lag === lag)).map((link) => tested(link?.correlation, link)),
  ]);
  const chance = ({ information }: ExploredSeries): number => information.next?.pValue ?? 1;
  const shared = ({ information }: ExploredSeries): number => information.same?.nats ?? 0;
  const informative = series.toSorted((a, b) => chance(a) - chance(b) || shared(b) - shared(a));
  const informationCells = ({ name, information: { same, next } }: ExploredSeries): Content[] => [
    name,
    ...[same, next].flatMap((each) => [tested(each?.nats, each, 3), p(each?.pValue)]),
  ];
  const both = (form: string): Html[] => [term('Pearson', form), term('Spearman', form), term('Corrected p', form)];
  return html`
<section>
  <h2>Levels and changes</h2>
  <p>Any two series that trend have correlated levels. Only related ones also change together. ${result.summary.levels}</p>
  ${scatter(series)}
  ${longTable(['With the price of the same bar', ...both('levels'), ...both('changes'), term('Textbook p', 'levels')], series.map(sameBarCells))}
  <p class="aside">Bold figures stand, with a corrected p under 0.05. That of levels asks whether their swings coincide, so it can pass where the correlation itself is small.</p>
  <h3>Levels against the later price</h3>
  <p>A level's correlation fades slowly because prices do, so it is no lead even where it is bold.</p>
  ${longTable(['Bars later', ...lags], atLags)}
  <h3>Mutual information</h3>
  <p>It finds links of any shape between a series' change and the price's move, in nats. One with the next move is
  usually about its size, since wild bars come in spells, and need not say which way it goes.</p>
  ${longTable(['Series', 'Same bar', 'Corrected p', 'Next bar', 'Corrected p'], informative.map(informationCells))}
</section>`;
}

function sameBarCells({ name, levels, changes, lags, levelLags }: ExploredSeries): Content[] {
  const [level, change] = [levelLags.find(({ lag }) => lag === 0), lags.find(({ lag }) => lag === 0)];
  return [
    name,
    ...[tested(levels.pearson, level), fixed(levels.spearman), p(level?.pValue)],
    ...[tested(changes.pearson, change), fixed(changes.spearman), p(change?.pValue)],
    p(level?.textbookP),
  ];
}

function scatter(series: readonly ExploredSeries[]): Html {
  const points = series.flatMap(({ name, relation, levels: { pearson: levels }, changes: { pearson: changes } }) => {
    const { colour } = relation === 'leads' ? LEADING : relation === 'none' ? UNLINKED : LINKED;
    return levels === null || changes === null ? [] : { name, levels, changes, colour };
  });
  return figure(
    { type: 'levelsAndChanges', points },
    html`<b>Correlation with the price</b>, a dot for each series${legend([LEADING, LINKED, UNLINKED])}`,
  );
}
