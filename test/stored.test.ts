// test/stored holds a small workspace from each released format. The figures are what that release printed.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dataList, ledger, reveal } from '../dist/index.js';
import { folder, ROOT } from './helpers.ts';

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
