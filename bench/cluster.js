// Workers against local threads, and how much one coordinator can feed. It starts `redis-server` from the path.
// Usage: npm run build && node bench/cluster.js
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Redis } from 'ioredis';
import { marketCsv, run, simulateMarket } from '../dist/index.js';
import { scratch } from './peer.js';

const csv = marketCsv(simulateMarket());
const files = { prices: join(scratch, 'prices.csv'), with: join(scratch, 'metrics.csv') };
writeFileSync(files.prices, csv.prices);
writeFileSync(files.with, csv.metrics);

async function started(command, args, output, ready) {
  const child = spawn(command, args);
  process.on('exit', () => child.kill());
  await new Promise((resolve, reject) =>
    child.on('error', reject)[output].on('data', (text) => ready.test(text) && resolve()),
  );
}

const probe = createServer().listen(0, '127.0.0.1');
await once(probe, 'listening');
const { port } = probe.address();
await new Promise((resolve) => probe.close(resolve));
const url = `redis://127.0.0.1:${port}`;
await started('redis-server', ['--port', port, '--bind', '127.0.0.1', '--save', ''], 'stdout', /Ready to accept/);
const main = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
for (const _ of [1, 2])
  await started(process.execPath, [main, 'worker', '--redis', url, '--threads', 1], 'stderr', /Waiting/);

/** From the search's start, threads and data included, to its last trial: seconds, and this process's processor time. */
async function searched(keys) {
  const marks = [];
  const onProgress = ({ task, done, total }) => {
    const { user, system } = process.cpuUsage();
    if (task === 'Searching' && (marks.length === 0 || done === total))
      marks.push([performance.now() / 1e3, (user + system) / 1e6]);
  };
  await run({ ...files, dir: mkdtempSync(join(scratch, 'study-')), seeds: 1, threads: 2, onProgress, ...keys });
  return marks.at(-1).map((end, i) => end - marks[0][i]);
}

const networks = { models: 'cnn', trials: 30 };
const times = { threads: [], workers: [] };
for (const _ of [1, 2, 3]) {
  times.threads.push((await searched(networks))[0]);
  times.workers.push((await searched({ ...networks, redis: url }))[0]);
}
const [threads, workers] = Object.values(times).map((all) => all.sort((a, b) => a - b)[1]);
console.log(
  `30 networks: ${threads.toFixed(1)} s on 2 threads, ${workers.toFixed(1)} s on 2 workers: ${((100 * threads) / workers).toFixed(0)}%`,
);

// The coordinator shares these cores, so its ceiling follows from its processor time for trials that cost almost nothing.
const TRIALS = 10_000;
const redis = new Redis(url);
const serverSeconds = async () =>
  [...(await redis.info('cpu')).matchAll(/used_cpu_(?:sys|user):([\d.]+)/g)].reduce(
    (sum, [, time]) => sum + Number(time),
    0,
  );
const linear = { penalty: Array.from({ length: TRIALS }, (_, i) => 0.01 + i / 1e5), intercept: 'free' };
const before = await serverSeconds();
const [, own] = await searched({
  models: 'linear',
  search: 'grid',
  refit: 10_000,
  space: { select: { by: 'correlation', keep: 1 }, linear },
  redis: url,
});
const [ceiling, server] = [own, (await serverSeconds()) - before].map((time) => TRIALS / time);
const fed = (Math.min(ceiling, server) * 2 * workers) / networks.trials;
console.log(
  `Ceiling: ${ceiling.toFixed(0)} trials a second, and ${server.toFixed(0)} for Redis: enough for ${fed.toFixed(0)} cores on those networks`,
);
process.exit();
