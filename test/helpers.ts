import { spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll } from 'vitest';
import { range } from '../src/core/arrays.ts';
import { DAY } from '../src/core/time.ts';
import { barsFrom } from '../src/data/bars.ts';
import { marketCsv, simulateMarket } from '../src/data/simulate.ts';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const MARKET = join(ROOT, '../shared/data/market');
export const START = Date.UTC(2024, 0, 1);

const scratch = mkdtempSync(join(tmpdir(), 'nopeek-test-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

export const folder = () => mkdtempSync(join(scratch, 'case-'));

export function fileWith(text, name = 'data.csv', dir = folder()) {
  writeFileSync(join(dir, name), text);
  return join(dir, name);
}

/** Written by bench/peers/expected.py. */
export const expected = (name) => JSON.parse(readFileSync(join(ROOT, `test/expected/${name}.json`), 'utf8'));

export const floats = (...values) => Float64Array.from(values);

/** Daily bars with these closes. */
export function barsAt(closes, days = closes.map((_, day) => day)) {
  return barsFrom(DAY, (field) => floats(...(field === 'times' ? days.map((day) => START + day * DAY) : closes)));
}

/** A table as a model's rows and outcomes. */
export function tableOf(x, y, kind = 'probability') {
  const names = x[0].map((_, i) => `x${i}`);
  return {
    rows: { names, values: Float32Array.from(x.flat()), close: new Float64Array(x.length), at: range(0, x.length) },
    outcomes: { kind, horizon: 1, values: floats(...y) },
  };
}

/** A simulated market on disk, as the options of a quick study. */
export function simulatedStudy(market = {}, dir = folder()) {
  const csv = marketCsv(simulateMarket({ days: 700, ...market }));
  return {
    dir: join(dir, 'workspace'),
    prices: fileWith(csv.prices, 'prices.csv', dir),
    with: fileWith(csv.metrics, 'metrics.csv', dir),
    models: ['linear'],
    trials: 4,
    threads: 1,
    space: { select: { by: 'correlation' } },
  };
}

/** Changes the lines of a file. The header is line 0. */
export function editLines(file, edit) {
  writeFileSync(file, `${edit(readFileSync(file, 'utf8').trimEnd().split('\n')).join('\n')}\n`);
}

export function ledgerOf({ dir }) {
  return readFileSync(join(dir, 'ledger.jsonl'), 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}

export const trialsOf = (study) => ledgerOf(study).flatMap(({ trials = [] }) => trials);

export function execute(command, args, { cwd = folder(), env = {}, onStart = () => {} } = {}) {
  const child = spawn(command, args, { cwd, env: { ...process.env, ...env } });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  onStart(child);
  return new Promise((resolve) => child.on('close', (status, signal) => resolve({ status, signal, ...output })));
}

export const nopeek = (args, options) => execute(process.execPath, [join(ROOT, 'dist/cli/main.js'), ...args], options);

/** The ledger without what follows from the time of day. */
export const entriesOf = (study) => ledgerOf(study).map(({ at, hash, ...entry }) => entry);
