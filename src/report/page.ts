import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { type Content, Html, html } from './html.ts';

const require = createRequire(import.meta.url);

const bundleOf = (name: string, file: string): string => join(dirname(require.resolve(name)), '..', 'dist', file);
// The browser needs the compiled script, also when this file is loaded from its source.
const built = (file: string): URL => new URL(`../../dist/report/${file}`, import.meta.url);

/** One file that needs no network, and is allowed none. */
export async function page(title: string, body: Content): Promise<string> {
  const files = [
    built('style.css'),
    bundleOf('d3', 'd3.min.js'),
    bundleOf('@observablehq/plot', 'plot.umd.min.js'),
    built('draw.js'),
  ];
  const [style, d3, plot, draw] = await Promise.all(files.map(async (file) => new Html(await readFile(file, 'utf8'))));
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>${title}</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<main>${body}</main>
<noscript>The charts need JavaScript. The tables hold the same results.</noscript>
<script>${d3}</script>
<script>${plot}</script>
<script type="module">${draw}</script>
</body>
</html>
`.text;
}
