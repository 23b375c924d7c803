// Times nopeek and its peers side by side. Usage: npm run bench [-- [--json] [words in a row's name]]

import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { backtestModel } from '../dist/backtest/strategies.js';
import { table } from '../dist/cli/text.js';
import { range } from '../dist/core/arrays.js';
import { SuperiorAbility } from '../dist/evidence/spa.js';
import { marketCsv, run, simulateMarket } from '../dist/index.js';
import { boost, LIGHTGBM_DEFAULTS } from '../dist/models/boosting.js';
import { Random } from '../dist/stats/random.js';
import { againstPandas } from './data.js';
import { againstStatsmodels } from './explore.js';
import { againstKeras, againstPyTorch } from './fits.js';
import { peerSeconds, scratch, seconds, shared, warmMedian } from './peer.js';
import { TEXT_ROWS } from './text.js';
import { TRANSFORMER_ROWS } from './transformer.js';

/** One core each, at LightGBM's defaults, binning included. */
async function booster(count, repeats) {
  const random = new Random('booster');
  const values = Float32Array.from({ length: 100 * count }, () => random.normal());
  const x = (row, feature) => values[100 * row + feature];
  const y = Float64Array.from(
    { length: count },
    (_, row) => (x(row, 0) * x(row, 1) + x(row, 2)) / 2 + random.normal() > 0,
  );
  const fit = () =>
    boost(
      { names: Array(100).fill(''), values, at: range(0, count) },
      { kind: 'probability', values: y },
      LIGHTGBM_DEFAULTS,
      random,
      () => {},
    );
  return {
    ours: await warmMedian(fit, repeats),
    peer: peerSeconds('LightGBM', { x: shared(values, 100), y: shared(y), repeats }),
  };
}

/** One core each. Long or short, with fees, turning on one day in five. */
async function backtests() {
  const { bars } = simulateMarket({ days: 3000 });
  const random = new Random('backtests');
  const calls = new Float64Array(1000 * 3000);
  for (let i = 1; i < calls.length; i++) calls[i] = random.uniform() < 0.2 ? 1 - calls[i - 1] : calls[i - 1];
  const trading = { position: 'long-short', fee: 0.001, slippage: 0, riskFree: 0 };
  const all = () => {
    for (let start = 0; start < calls.length; start += 3000) {
      backtestModel(
        bars,
        { kind: 'probability', horizon: 1, times: bars.times, values: calls.subarray(start, start + 3000) },
        trading,
      );
    }
  };
  return {
    ours: await warmMedian(all, 3),
    peer: peerSeconds('vectorbt', { close: shared(bars.close), calls: shared(calls, 3000), repeats: 3 }),
  };
}

/** One core each. arch does not studentise, which spares it work. */
async function superiorAbility() {
  const [trials, bars, block, resamples] = [1000, 1500, 10, 4999];
  const random = new Random('spa');
  const gains = Float64Array.from({ length: trials * bars }, () => random.normal());
  const ours = await seconds(() => {
    const test = new SuperiorAbility(bars, block, random, resamples);
    const statistics = Array.from({ length: trials }, (_, i) => test.add(gains.subarray(i * bars, (i + 1) * bars)));
    test.pValue(Math.max(...statistics));
  });
  return { ours, peer: peerSeconds('arch', { gains: shared(gains, bars), block, resamples }), count: trials };
}

/** The default study, from files to report. */
async function threads() {
  const csv = marketCsv(simulateMarket());
  const [prices, metrics] = ['prices', 'metrics'].map((name) => join(scratch, `${name}.csv`));
  writeFileSync(prices, csv.prices);
  writeFileSync(metrics, csv.metrics);
  const study = (count) =>
    seconds(() => run({ dir: mkdtempSync(join(scratch, 'study-')), prices, with: metrics, threads: count }));
  return { ours: await study(2), peer: await study(1) };
}

const lstm = (lookback, units, perCore, epochs) => [
  `LSTM, ${lookback} × ${units}`,
  'PyTorch',
  1.3,
  () => againstPyTorch('lstm', { lookback, units, layers: 2 }, 20, perCore, epochs),
];
const CNN = { lookback: 40, filters1: 64, filters2: 32, kernel: 3, units: 128 };
const NETWORKS = [
  lstm(1, 32, 16, 10),
  lstm(7, 16, 16, 10),
  lstm(7, 64, 8, 10),
  lstm(30, 64, 2, 10),
  lstm(7, 256, 1, 10),
  ['BiGRU, 14 × 32', 'PyTorch', 1.3, () => againstPyTorch('bigru', { lookback: 14, units: 32 }, 20, 4, 10)],
  ['Conv1D, 40 × 50', 'PyTorch', 1.3, () => againstPyTorch('cnn', CNN, 50, 6, 10)],
];
const OTHERS = [
  ['Files to a panel, 87,600 × 100', 'pandas', 2, againstPandas],
  ['Explore, 100 series of ten years', 'statsmodels', 2, againstStatsmodels],
  ['Sample of the 291,600 grid', 'Keras', 30, () => againstKeras(16)],
  ...TEXT_ROWS,
  ...TRANSFORMER_ROWS,
  ['Booster, 2,000 × 100', 'LightGBM', 2, () => booster(2000, 5)],
  ['Booster, 50,000 × 100', 'LightGBM', 0.5, () => booster(50_000, 1)],
  ['1,000 backtests of 3,000 bars', 'vectorbt', 2, backtests],
  ['SPA over 1,000 trials', 'arch', 5, superiorAbility],
  ['2 threads against 1', '1 thread', 1.8, threads],
];

const words = process.argv.slice(2).filter((word) => word !== '--json');

async function measure(rows) {
  const results = [];
  for (const [name, peer, target, time] of rows) {
    if (words.length > 0 && !words.some((word) => name.includes(word))) continue;
    const { ours, peer: theirs, count } = await time();
    results.push({ name, ratio: theirs / ours, target, peer, trials: count, seconds: ours, peerSeconds: theirs });
    console.error(`${name}: ${(theirs / ours).toFixed(2)}×`);
  }
  return results;
}

const results = await measure(NETWORKS);
if (results.length === NETWORKS.length) {
  const ratio = results.reduce((product, row) => product * row.ratio, 1) ** (1 / results.length);
  results.push({ name: 'Networks, geometric mean', ratio, target: 3, peer: 'PyTorch' });
}
results.push(...(await measure(OTHERS)));

const lines = results.map((row) => [
  row.name,
  row.peer,
  String(row.trials ?? ''),
  ...[row.seconds, row.peerSeconds].map((time) => time?.toFixed(2) ?? ''),
  `${row.ratio.toFixed(2)}×`,
  `${row.target}×${row.ratio < row.target ? ', missed' : ''}`,
]);
const heading = ['Work', 'Peer', 'Trials', 'nopeek (s)', 'Peer (s)', 'Ratio', 'Target'];
console.log(process.argv.includes('--json') ? JSON.stringify(results, null, 2) : table([heading, ...lines], 'llrrrrl'));
