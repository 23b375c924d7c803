// test/stored holds a small workspace from each released format. The figures are what that release printed.

import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dataList, ledger, reveal, sentimentScore } from '../dist/index.js';
import { History } from '../src/study/history.ts';
import { Workspace } from '../src/workspace/workspace.ts';
import { editLines, folder, nopeek, ROOT } from './helpers.ts';

function copyOf(name) {
  const dir = join(folder(), 'workspace');
  cpSync(join(ROOT, 'test/stored', name), dir, { recursive: true });
  return dir;
}

test('a workspace of format 1 lists its studies and data', async () => {
  const dir = copyOf('format-1');
  const { studies, trials, openings } = await ledger({ dir });
  expect(studies.map(({ coin, holdout }) => [coin, holdout])).toEqual([
    ['OPENED', 'opened'],
    ['SEALED', 'sealed'],
  ]);
  expect([trials, openings.length]).toEqual([4, 1]);
  expect((await dataList({ dir })).map(({ name, rows }) => [name, rows])).toEqual([
    ['metrics.csv', 300],
    ['prices.csv', 300],
  ]);
});

test('a workspace of format 1 gives its recorded result, and opens its sealed holdout as it would have', async () => {
  const dir = copyOf('format-1');
  const opened = await reveal({ dir, study: 'd7becb1f9222' });
  expect(opened.validation.skill).toBeCloseTo(-0.018810341, 8);
  expect(opened.holdout.skill).toBeCloseTo(0.015551157, 8);
  const sealed = await reveal({ dir, study: '9390fd470639' });
  expect(sealed.holdout.skill).toBeCloseTo(0.057092888, 6);
});

test('a workspace of format 2, with posts and a spread column, opens its sealed holdout as it would have', async () => {
  const { study, validation, holdout } = await reveal({ dir: copyOf('format-2') });
  expect(study).toBe('642b31b7f5e4');
  expect(validation.skill).toBeCloseTo(0.001390572, 8);
  expect(holdout.skill).toBeCloseTo(-0.003504366, 6);
});

test('a workspace of format 3 keeps its coins, controls, note, forecast and scorer', async () => {
  const dir = copyOf('format-3');
  const { coins } = await reveal({ dir, study: '031b243423f3' });
  expect(coins.map(({ coin, controls }) => `${coin} ${controls.length}`)).toEqual(['ETH 2', 'BTC 2']);
  const skills = coins.flatMap(({ validation, holdout }) => [validation.skill, holdout.skill]);
  expect(skills).toBeNear([-0.043527979, 0.002880961, -0.02109321, -0.008345903], 1e-6);
  expect((await ledger({ dir })).notes.map(({ command }) => command)).toEqual(['explore']);
  const [{ date, outlooks }] = (await History.read(await Workspace.open(dir))).forecasts;
  expect([date, outlooks.map(({ horizon }) => horizon)]).toEqual(['2016-10-26', [1, 3, 7, 14]]);
  expect((await sentimentScore({ dir, scorer: 'mine', text: 'zorp' }))[0].score).toBeCloseTo(0.993816664, 6);
});

test.each([
  ['workspace.json', ['run', '--prices', 'prices.csv']],
  ['ledger.jsonl', ['reveal']],
  ['ledger.jsonl', ['data', 'import', 'prices.csv'], 'workspace.json'],
  ['models/mine/nopeek-model.json', ['sentiment', 'score', '--text', 'up', '--scorer', 'mine']],
])('a %s from a newer release is refused by %j, untouched', async (file, args, lost) => {
  const dir = copyOf('format-3');
  editLines(join(dir, file), (lines) => lines.with(-1, lines.at(-1).replace(/"format":\d+/, '"format":99')));
  if (lost) rmSync(join(dir, lost));
  const contents = () =>
    readdirSync(dir, { recursive: true, withFileTypes: true }).map((entry) =>
      entry.isFile() ? readFileSync(join(entry.parentPath, entry.name), 'base64') : entry.name,
    );
  const before = contents();
  const { status, stderr } = await nopeek([...args, '--dir', dir]);
  expect([status, stderr, contents()]).toEqual([2, expect.stringContaining('format 99, from a newer nopeek'), before]);
});
