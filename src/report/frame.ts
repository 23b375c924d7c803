// What every page opens and closes with.
import type { Finding } from '../core/types.ts';
import { VERSION } from '../core/version.ts';
import { type Content, type Html, html, term } from './html.ts';

/** The headline's words before its first colon take the colour of `tone`. */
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

export type Tile = readonly [name: string, value: Content, detail: string];

export function tiles(all: readonly Tile[]): Html {
  return html`<dl class="tiles">${all.map(([name, value, detail]) => html`<div><dt>${name}</dt><dd>${term(value, detail)}</dd></div>`)}</dl>`;
}

export function warnings(findings: readonly Finding[]): Html[] {
  return findings.map(({ message }) => html`<p class="warning">${message}</p>`);
}

/** Findings that bear on the verdict stand beside it. Those about one file stand with that file. */
export function generalWarnings(findings: readonly Finding[]): Html[] {
  return warnings(findings.filter(({ file }) => file === undefined));
}

export function footer(
  about: readonly string[] = [],
  { version = VERSION, caveat = 'This is research, not financial advice.' } = {},
): Html {
  return html`<footer>${[`nopeek ${version}`, ...about].join(' · ')}. ${caveat}</footer>`;
}
