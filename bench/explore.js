// `explore` on 100 series. Usage: npm run build && node bench/explore.js [years] [bar]
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { formatTime, parseDuration, YEAR } from '../dist/core/time.js';
import { explore } from '../dist/index.js';
import { Random } from '../dist/stats/random.js';
import { peerSeconds, scratch, seconds } from './peer.js';

const SERIES = 100;

/** Random walks that end in 2025. Every other series takes part of its steps from the price. */
export function exploredFiles(folder, years = 10, bar = '1d') {
  const [random, step] = [new Random('explore'), parseDuration(bar)];
  const length = (years * YEAR) / step;
  const levels = Array(SERIES + 1).fill(1000);
  const [prices, others] = [['time,close,volume'], [`time,${Array.from({ length: SERIES }, (_, i) => `series${i}`)}`]];
  for (let row = 0; row < length; row++) {
    const move = random.normal();
    for (const i of levels.keys()) {
      const share = i === 0 ? 1 : (i % 2) * (i / SERIES);
      levels[i] *= Math.exp((0.6 * (share * move + (1 - share) * random.normal())) / Math.sqrt(YEAR / step));
    }
    const time = formatTime(Date.UTC(2025, 0) + (row - length) * step);
    const [close, ...rest] = levels.map((level) => level.toPrecision(7));
    prices.push(`${time},${close},${Math.round(1e6 * Math.exp(random.normal() / 3))}`);
    others.push(`${time},${rest}`);
  }
  const files = { prices: join(folder, 'prices.csv'), with: join(folder, 'series.csv') };
  writeFileSync(files.prices, prices.join('\n'));
  writeFileSync(files.with, others.join('\n'));
  return files;
}

async function timed(years, bar) {
  const folder = mkdtempSync(join(scratch, 'explore-'));
  const files = exploredFiles(folder, years, bar);
  return { files, ours: await seconds(() => explore({ ...files, dir: join(folder, 'workspace') })) };
}

/** From files to the report, cold, on one core. The peer draws nothing, and its p-values are the textbook's. */
export async function againstStatsmodels() {
  const { files, ours } = await timed();
  return { ours, peer: peerSeconds('statsmodels', files, 'explore_timing.py') };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { ours } = await timed(Number(process.argv[2] ?? 10), process.argv[3]);
  console.log(`${SERIES} series in ${ours.toFixed(1)} s; peak ${(process.resourceUsage().maxRSS / 1e3).toFixed(0)} MB`);
}
