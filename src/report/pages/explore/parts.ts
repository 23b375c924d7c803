// What keeps a page of hundreds of series readable.
import { count, fixed } from '../../../core/format.ts';
import { RELATIONS } from '../../../evidence/explore/correction.ts';
import type { ExploredSeries } from '../../../evidence/explore/exploration.ts';
import { LEVEL } from '../../../evidence/explore/links.ts';
import { related } from '../../../evidence/explore/sentences.ts';
import { type Content, type Html, html, table } from '../../html.ts';
import type { Hundredths } from './charts.ts';
import type { ExploreResult } from './result.ts';

const FIRST_ROWS = 10;
/** As many names as a chart can carry. */
export const NAMED = 24;

export const hundredths = (r: number | undefined): Hundredths =>
  r === undefined || Number.isNaN(r) ? null : Math.round(100 * r);

/** Leaders first, and those with no link last. */
export function byRelation(result: ExploreResult): ExploredSeries[] {
  return RELATIONS.flatMap((relation) => related(result, relation));
}

export function othersOf(result: ExploreResult): ExploredSeries[] {
  return byRelation(result).filter((each) => each !== result.series[0]);
}

/** A long name breaks after its file's. */
function breakable(name: Content): Content {
  return typeof name === 'string' ? name.split(/(?<=\.)/).map((part) => html`${part}<wbr>`) : name;
}

/** A table that folds away all but its first rows. */
export function longTable(heading: readonly Content[], rows: readonly (readonly Content[])[], align?: string): Html {
  const part = (some: typeof rows): Html =>
    table([heading, ...some.map(([name, ...cells]) => [breakable(name), ...cells])], align);
  if (rows.length <= FIRST_ROWS + 2) return html`<div class="dense">${rows.length > 0 && part(rows)}</div>`;
  return html`<div class="dense">${part(rows.slice(0, FIRST_ROWS))}
  <details><summary>${count(rows.length - FIRST_ROWS, 'more row')}</summary>${part(rows.slice(FIRST_ROWS))}</details></div>`;
}

/** In a figure's caption, it chooses what the chart shows. */
export function menu(label: string, choices: readonly string[]): Content {
  const options = choices.map((choice) => html`<option>${choice}</option>`);
  return choices.length > 1 && html`<select class="views" aria-label="${label}">${options}</select>`;
}

/** A figure that is bold if its test stands, and grey if not. */
export function tested(
  value: number | null | undefined,
  test: { pValue: number } | null | undefined,
  digits = 2,
): Html {
  const text = fixed(value ?? null, digits);
  return test && test.pValue < LEVEL ? html`<b>${text}</b>` : html`<span class="muted">${text}</span>`;
}
