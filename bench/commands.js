// Times each command, and its call in the library, on a usual input and on one ten times as long.
// Usage: npm run build && node bench/commands.js [words in a command]
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdtempSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { table } from '../dist/cli/text.js';
import { HOUR } from '../dist/core/time.js';

import { scratch, seconds } from './peer.js';

const library = await import('../dist/index.js');
const MAIN = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));

/** A simulated market as bars of four hours that end now, with 14 posts a bar. */
function filesOf(bars) {
  const dir = mkdtempSync(join(scratch, 'files-'));
  const csv = library.marketCsv(library.simulateMarket({ seed: bars, days: bars }));
  const start = (Math.floor(Date.now() / (4 * HOUR)) - bars) * 4 * HOUR;
  const squeezed = (time) => new Date(start + (Date.parse(time) - Date.UTC(2016, 0)) / 6).toISOString();
  const saved = (name, text) => {
    writeFileSync(join(dir, name), text.replace(/^\d{4}-[^,]+/gm, squeezed));
    return join(dir, name);
  };
  return {
    bars,
    prices: saved('btc.csv', csv.prices),
    with: saved('metrics.csv', csv.metrics),
    posts: saved('posts.csv', csv.posts),
    calls: saved('calls.csv', csv.prices.replace('volume', 'prediction').replace(/,[\d.]+(\d)$/gm, ',0.$1')),
    labelled: saved(
      'labelled.csv',
      csv.posts
        .replace('likes', 'label')
        .replace(/",(\d+)$/gm, (_, likes) => ` ${likes}",${likes < 10 ? 'negative' : 'positive'}`),
    ),
  };
}

/** Stands in for Binance on loopback, with so many bars of four hours. */
async function mockExchange(bars) {
  const { close } = library.simulateMarket({ days: bars }).bars;
  const first = Math.floor(Date.now() / (4 * HOUR)) - bars;
  const candles = Array.from(close, (price, i) => [(first + i) * 4 * HOUR, price, price, price, price, 1, 0, price, 1]);
  const server = createServer((request, response) => {
    const start = Number(new URL(request.url, 'http://localhost').searchParams.get('startTime'));
    response.end(JSON.stringify(candles.filter(([time]) => time >= start).slice(0, 1000)));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  process.env.NOPEEK_BINANCE_URL = `http://127.0.0.1:${server.address().port}`;
}

const study = ({ prices, with: metrics }) => ({ prices, with: metrics });
/** The command, its function, its options, and the option that is its argument. Each finds the workspace of those before. */
const COMMANDS = [
  ['data show', 'dataShow', ({ prices }) => ({ file: prices }), 'file'],
  ['data import', 'dataImport', (files) => ({ files: [files.prices, files.with] }), 'files'],
  ['data fetch', 'dataFetch', () => ({ feeds: ['binance:ETH:4h'] }), 'feeds'],
  ['data list', 'dataList', () => ({})],
  ['explore', 'explore', study],
  ['autopsy', 'autopsy', (files) => ({ ...study(files), models: 'linear', seeds: 1 })],
  ['run', 'run', (files) => ({ ...study(files), trials: 6, seeds: 1 })],
  ['reveal', 'reveal', () => ({})],
  ['forecast', 'forecast', () => ({})],
  ['ledger', 'ledger', () => ({})],
  ['audit', 'audit', ({ calls }) => ({ file: calls }), 'file'],
  ['run --target volatility', 'run', (files) => ({ ...study(files), target: 'volatility', trials: 6, seeds: 1 })],
  ['sentiment score', 'sentimentScoreFiles', ({ posts }) => ({ files: posts }), 'files'],
  [
    'run --models naive-bayes',
    'run',
    ({ prices, posts }) => ({ prices, posts, models: 'naive-bayes', trials: 2, seeds: 1 }),
  ],
  ['reproduce', 'reproduce', ({ prices, posts }) => ({ name: 'naive-bayes', prices, posts }), 'name'],
  ['calibrate', 'calibrate', ({ bars }) => ({ markets: 1, trials: 4, days: bars / 2 })],
  ['sentiment train', 'sentimentTrain', ({ labelled }) => ({ files: labelled }), 'files'],
  ['sentiment eval', 'sentimentEval', ({ labelled }) => ({ files: labelled }), 'files'],
].filter(([name]) => process.argv.length === 2 || process.argv.slice(2).some((word) => name.includes(word)));

const times = COMMANDS.map(() => []);
for (const bars of [3000, 30_000]) {
  const [files, dir] = [filesOf(bars), join(scratch, `workspace-${bars}`)];
  await mockExchange(bars);
  for (const [i, [name, call, optionsOf, argument]] of COMMANDS.entries()) {
    const [options, copy] = [optionsOf(files), mkdtempSync(join(scratch, 'copy-'))];
    if (existsSync(dir)) cpSync(dir, copy, { recursive: true });
    const flags = Object.entries(options).flatMap(([key, value]) => (key === argument ? value : [`--${key}`, value]));
    const args = [MAIN, ...name.split(' '), ...flags, '--dir', dir];
    times[i].push(await seconds(() => promisify(execFile)(process.execPath, args, { maxBuffer: Infinity })));
    times[i].push(await seconds(() => library[call]({ ...options, dir: copy })));
    console.error(name, bars, ...times[i].slice(-2).map((time) => time.toFixed(2)));
  }
}
const rows = COMMANDS.map(([name], i) => [
  name,
  ...times[i].map((time) => time.toFixed(2)),
  `${(times[i][3] / times[i][1]).toFixed(1)}×`,
]);
console.log(table([['Seconds', 'Command', 'Library', '10×: command', 'Library', 'Growth'], ...rows]));
