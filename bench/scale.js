// Time and peak memory of a large search. Usage: npm run build && node bench/scale.js linear|lstm [trials]
// `linear` is many cheap trials on 3,000 days. `lstm` is a slice of the published grid, with all 135 network settings.
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { marketCsv, run, simulateMarket } from '../dist/index.js';
import { GRID, panelWith } from './fits.js';
import { scratch } from './peer.js';

const [kind, trials = 300_000] = process.argv.slice(2);
const panel = panelWith(365, 54);
const metrics = Object.fromEntries(panel.columns.map(({ name, values }) => [name, values]));
const csv = marketCsv(kind === 'lstm' ? { bars: panel, metrics } : simulateMarket());
const files = { prices: join(scratch, 'prices.csv'), with: join(scratch, 'metrics.csv') };
writeFileSync(files.prices, csv.prices);
writeFileSync(files.with, csv.metrics);

const penalty = Array.from({ length: Number(trials) }, (_, i) => 0.01 + i / 1e5);
const slice = { ...GRID.space, smooth: { window: [1, 15] }, select: { ...GRID.space.select, threshold: [0.5, 0.9] } };
const studies = {
  linear: {
    models: 'linear',
    space: { select: { by: 'correlation', keep: 1 }, linear: { penalty, intercept: 'free' } },
  },
  // The longest first fit that a year allows: 136 rows, where the publication has 255.
  lstm: { ...GRID, horizon: 1, space: slice, holdoutFrom: '2016-12-29' },
};
const start = performance.now();
const result = await run({ ...studies[kind], ...files, dir: scratch, search: 'grid', refit: 10_000, seeds: 1 });
const seconds = (performance.now() - start) / 1000;
const [peak, report] = [process.resourceUsage().maxRSS / 1e3, statSync(result.report).size / 1e6];
console.log(
  `${result.trials} trials in ${seconds.toFixed(0)} s; peak ${peak.toFixed(0)} MB; report ${report.toFixed(1)} MB`,
);
