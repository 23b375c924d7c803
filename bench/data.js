// From files to a stored panel. Usage: npm run build && node bench/data.js [years]
import { appendFileSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { HOUR } from '../dist/core/time.js';
import { Random } from '../dist/stats/random.js';
import { panelOf, readInputs, storeInputs, studyBars } from '../dist/study/inputs.js';
import { settingsFrom } from '../dist/study/study-file.js';
import { Workspace } from '../dist/workspace/workspace.js';
import { peerSeconds, scratch } from './peer.js';

/** Hourly random walks that end in 2025, with six decimals. */
function walks(folder, name, columns, years) {
  const [file, random, levels] = [join(folder, name), new Random(name), columns.map(() => 1000)];
  const line = (hour) => {
    for (const i of levels.keys()) levels[i] += random.normal() / 10;
    const time = new Date(Date.UTC(2025, 0) + (hour - 8760 * years) * HOUR).toISOString();
    return `${time.slice(0, 19)},${levels.map((level) => level.toFixed(6))}\n`;
  };
  appendFileSync(file, `time,${columns}\n`);
  for (let day = 0; day < 365 * years; day++) {
    appendFileSync(file, Array.from({ length: 24 }, (_, hour) => line(24 * day + hour)).join(''));
  }
  // Or else the first write that waits for the disk would wait for this too.
  appendFileSync(file, '', { flush: true });
  return file;
}

async function toPanel(years) {
  const folder = mkdtempSync(join(scratch, 'data-'));
  const names = Array.from({ length: 100 }, (_, i) => `series${i}`);
  const files = {
    prices: walks(folder, 'prices.csv', ['close', 'volume'], years),
    with: walks(folder, 'series.csv', names, years),
  };
  const start = performance.now();
  const [settings, workspace] = [settingsFrom(files), await Workspace.open(join(folder, 'workspace'))];
  const inputs = await readInputs(settings, workspace, { ask: 'never' });
  await workspace.write(() => storeInputs(workspace, inputs));
  const { times, columns } = panelOf(settings, inputs, studyBars(settings, inputs));
  return { files, size: `${times.length} × ${columns.length}`, seconds: (performance.now() - start) / 1000 };
}

export async function againstPandas() {
  const { files, seconds } = await toPanel(10);
  return { ours: seconds, peer: peerSeconds('pandas', files) };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { size, seconds } = await toPanel(Number(process.argv[2] ?? 10));
  console.log(`${size} in ${seconds.toFixed(1)} s; peak ${(process.resourceUsage().maxRSS / 1e3).toFixed(0)} MB`);
}
