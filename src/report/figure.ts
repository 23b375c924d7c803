import type { Chart } from './chart-data.ts';
import { type Content, Html, html } from './html.ts';

const MAX_POINTS = 1200;

const COLOURS = ['model', 'both', 'long', 'short', 'hold', 'ink', 'rust', 'straw'];

interface Key {
  readonly name: string;
  /** A CSS colour. */
  readonly colour: string;
}

export function coloured<Series extends Pick<Key, 'name'>>(all: readonly Series[]): (Series & Key)[] {
  return all.map((series, i) => ({ ...series, colour: `var(--${COLOURS[i % COLOURS.length]})` }));
}

/** A series' name, after a dash of its colour. */
export function keyed({ name, colour }: Key): Html {
  return html`<span class="key" style="--colour: ${colour}">${name}</span>`;
}

/** `symbols` explain marks that have no colour of their own. */
export function legend(keys: readonly Key[], ...symbols: string[]): Html {
  return html`<span class="legend">${keys.map(keyed)}${symbols.map((symbol) => html`<span>${symbol}</span>`)}</span>`;
}

export function figure(chart: Chart, caption: Content): Html {
  // With every "<" escaped, no text in the data can close the script element.
  const json = new Html(JSON.stringify(chart).replaceAll('<', '\\u003c'));
  return html`<figure><figcaption>${caption}</figcaption><div class="chart"><script type="application/json">${json}</script></div></figure>`;
}

/** A series as points. A long one keeps its ends, and the highest and lowest value of each stretch. */
export function pointsOf(times: Float64Array, values: Float64Array): [number, number][] {
  const stride = Math.ceil((2 * times.length) / MAX_POINTS);
  const kept = new Set([0, times.length - 1]);
  for (let start = 0; start < times.length; start += stride) {
    const stretch = values.subarray(start, start + stride);
    kept.add(start + stretch.indexOf(Math.min(...stretch))).add(start + stretch.indexOf(Math.max(...stretch)));
  }
  return [...kept].sort((a, b) => a - b).map((i) => [times[i], Number(values[i].toPrecision(6))]);
}
