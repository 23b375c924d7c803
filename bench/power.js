// How often a reduced study says `edge` on simulated markets of 3,000 days, with and without a planted rule.
// Usage: npm run build && node bench/power.js [markets per row]
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { marketCsv, reveal, run, simulateMarket } from '../dist/index.js';

const MARKETS = Number(process.argv[2] ?? 100);
const STUDY = { models: 'linear', trials: 30, space: { select: { by: 'correlation' } }, threads: 1 };

async function study(seed, accuracy, horizon) {
  const dir = await mkdtemp(join(tmpdir(), 'nopeek-power-'));
  const csv = marketCsv(simulateMarket({ seed, accuracy }));
  const [prices, metrics] = [join(dir, 'prices.csv'), join(dir, 'metrics.csv')];
  await Promise.all([writeFile(prices, csv.prices), writeFile(metrics, csv.metrics)]);
  const verdicts = [
    (await run({ ...STUDY, dir, prices, with: metrics, horizon })).verdict,
    (await reveal({ dir })).verdict,
  ];
  await rm(dir, { recursive: true });
  return verdicts;
}

const inTurn = pLimit(availableParallelism());
const seeds = Array.from({ length: MARKETS }, (_, i) => 20_000 + i);
console.log('accuracy  horizon  run  reveal');
for (const [accuracy, horizon] of [
  [0.5, 1],
  [0.5, 7],
  [0.55, 1],
  [0.57, 1],
  [0.58, 1],
  [0.62, 1],
]) {
  const results = await Promise.all(seeds.map((seed) => inTurn(study, seed, accuracy, horizon)));
  const [searched, revealed] = [0, 1].map((step) => results.filter((verdicts) => verdicts[step] === 'edge').length);
  console.log(`${accuracy.toFixed(2)}      ${horizon}        ${searched}/${MARKETS}  ${revealed}/${MARKETS}`);
}
