// Names and posts that look like markup, commands, paths or formulas stay text everywhere.
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { csvCell } from '../src/core/csv.ts';
import { marketCsv, simulateMarket } from '../src/data/simulate.ts';
import { execute, fileWith, folder, nopeek } from './helpers.ts';

const ESCAPES = '\x1b[31m\x1b]0;title\x07\x9b2J\u202e';
const MARKUP = '</script><img src=x onerror=alert(1)>';
const NAMES = [`=1+1 ${MARKUP}`, `'); DROP TABLE t;-- "q"${ESCAPES}`, '../../../escaped', '__proto__', '@SUM(A1)'];
const FILE = `=a <img src=x onerror=alert(1)> '"$(touch ran)${ESCAPES}`;
const quoted = (cell) => `"${cell.replaceAll('"', '""')}"`;

const root = folder();
const cwd = join(root, 'a/b/c');
mkdirSync(cwd, { recursive: true });
const market = simulateMarket({ days: 500, accuracy: 0.7 });
const csv = marketCsv(market);
const posts = csv.posts
  .replaceAll('Honestly,', MARKUP)
  .replaceAll('Friends,', `=cmd|x ${ESCAPES} BTC`)
  .replace('time,text,likes', 'time,text,author');
const files = {
  prices: fileWith(csv.prices, `${FILE} prices.csv`),
  with: fileWith(csv.metrics.replace(/,.*/, `,${NAMES.map(quoted)}`), `${FILE}.csv`),
  posts: fileWith(posts.replace(/,\d+$/gm, ',+author'), `${FILE} posts.csv`),
  calls: fileWith(
    csv.prices.replace('volume', quoted(NAMES[0])).replace(/,[\d.]+(\d)$/gm, (_, digit) => `,${digit % 2}`),
    `${FILE} calls.csv`,
  ),
};
const dir = "w $(touch ran) 'x'";
const data = ['--prices', files.prices, '--with', files.with, '--coin', `../../${MARKUP}${ESCAPES}`];
const quick = ['--models', 'linear', '--trials', '2', '--threads', '1'];
const obeyed = (text) => text.match(/[^\P{Cc}\n]|\u202e/gu);

test.each([
  [
    'run',
    ...data,
    '--posts',
    files.posts,
    '--about',
    'all',
    '--models',
    'linear,naive-bayes',
    '--trials',
    '4',
    '--threads',
    '1',
  ],
  ['reveal', '--json'],
  ['forecast', '--as-of', '2017-05-14'],
  ['explore', ...data],
  ['autopsy', ...data, '--models', 'linear', '--seeds', '1'],
  ['audit', files.calls, '--prediction', NAMES[0]],
  ['ledger'],
  ['data', 'import', files.with],
  ['data', 'list'],
  ['data', 'show', files.with],
  ['sentiment', 'score', '--text', `BTC ${ESCAPES}`],
  ['sentiment', 'score', files.posts, '--out', `${FILE}.csv`],
  ['init', ...data, '--out', `${FILE}.yaml`],
  ['run', `${FILE}.yaml`, ...quick, '--again', '--reveal'],
])('%s sends the terminal no command', async (...args) => {
  const { status, stdout, stderr } = await nopeek([...args, '--dir', dir], { cwd });
  expect([status, obeyed(stdout + stderr)], stderr).toEqual([0, null]);
});

test.each([
  [['data', 'show', `${FILE} missing`]],
  [['run', `--${ESCAPES}`]],
  [['run', ...data, '--target', ESCAPES, '--json']],
])('nor does an error', async (args) => {
  const { status, stdout, stderr } = await nopeek(args, { cwd });
  expect([status, obeyed(stdout + stderr)]).toEqual([2, null]);
});

test('reports show the names as text, and the workspace has no file named after one', () => {
  const written = readdirSync(root, { recursive: true }).filter((path) => !path.startsWith(join('a/b/c', dir)));
  expect(written.sort()).toEqual(['a', 'a/b', 'a/b/c', `a/b/c/${FILE}.csv`, `a/b/c/${FILE}.yaml`]);
  const inside = readdirSync(join(cwd, dir), { recursive: true });
  expect(inside.filter((path) => !/^[\w/.-]+$/.test(path))).toEqual([]);
  const pages = inside
    .filter((path) => path.endsWith('.html'))
    .map((path) => readFileSync(join(cwd, dir, path), 'utf8'));
  expect(pages.length).toBeGreaterThan(5);
  for (const page of pages) expect([/<img/i.test(page), /&#60;img/i.test(page)]).toEqual([false, true]);
});

test('no exported cell is a formula, and the names come back', async () => {
  const { stdout } = await nopeek(['data', 'show', files.with, '--csv']);
  const [header] = Papa.parse(stdout).data;
  expect(header.slice(1).map((name) => name.slice(0, 5))).toEqual(["'=1+1", "'); D", '../..', '__pro', "'@SUM"]);
  const cells = Papa.parse(readFileSync(join(cwd, `${FILE}.csv`), 'utf8')).data.flat();
  expect([cells.includes("'+author"), cells.filter((cell) => /^\s*[=+@]/.test(cell))]).toEqual([true, []]);
  expect([' =1', '-1+1', '-12'].map(csvCell)).toEqual(["' =1", "'-1+1", '-12']);
});

test('the command that it suggests can be pasted into a shell', async () => {
  const own = folder();
  const { stdout } = await nopeek(
    ['run', '--prices', fileWith(marketCsv(simulateMarket({ days: 1200 })).prices), ...quick, '--dir', dir],
    { cwd: own },
  );
  const [, next] = /Next +nopeek (.*) {2}\(/.exec(stdout);
  const { stdout: words } = await execute('sh', ['-c', `printf '%s\\n' ${next}`], { cwd: own });
  expect([words.split('\n').slice(2, 4), readdirSync(own)]).toEqual([['--dir', dir], [dir]]);
});
