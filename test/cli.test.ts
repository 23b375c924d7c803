import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { editLines, fileWith, folder, ledgerOf, nopeek, simulatedStudy } from './helpers.ts';

const flags = (study) => ['--dir', study.dir, '--prices', study.prices, '--with', study.with];
const QUICK = ['--models', 'linear', '--trials', '2', '--features', 'calendar,columns'];
const STACK_TRACE = /^\s+at /m;

test('run, reveal and ledger, from a study file that init wrote', async () => {
  const cwd = dirname(simulatedStudy().prices);
  expect(
    (await nopeek(['init', 'btc', '--prices', 'prices.csv', '--with', 'metrics.csv', ...QUICK], { cwd })).status,
  ).toBe(0);
  const { stdout } = await nopeek(['run', 'study.yaml'], { cwd });
  expect(stdout).toMatch(/^No edge: .*BTC/);
  expect(stdout).toMatch(/metrics\.csv .*--lag.*first used at the next day's close/);
  expect(existsSync(/^Report +(.*)$/m.exec(stdout)[1])).toBe(true);

  const number = expect.any(Number);
  const scores = {
    from: expect.any(String),
    to: expect.any(String),
    n: number,
    accuracy: number,
    baseRate: number,
    skill: number,
    pValue: number,
  };
  const metrics = { finalEquity: number, sharpe: number, maxDrawdown: number, trades: number };
  expect(JSON.parse((await nopeek(['reveal', '--json'], { cwd })).stdout)).toMatchObject({
    verdict: 'no-edge',
    basis: 'holdout',
    trials: 2,
    findings: [],
    winner: { model: 'linear', params: { penalty: number } },
    validation: scores,
    holdout: scores,
    strategies: { model: metrics, buyAndHold: metrics },
  });
  expect((await nopeek(['ledger'], { cwd })).stdout).toContain('1 study, 2 trials and 1 opening');
  expect((await nopeek(['data', 'list'], { cwd })).stdout).toMatch(/metrics\.csv.*\n.*prices\.csv/);
});

test('the time zone changes nothing', async () => {
  const study = simulatedStudy({ days: 300 });
  const outputs = [];
  for (const TZ of ['UTC', 'Asia/Tokyo', 'America/Los_Angeles']) {
    const { stdout } = await nopeek(['run', ...flags({ ...study, dir: folder() }), ...QUICK, '--json'], {
      env: { TZ },
    });
    const { report, predictions, ...result } = JSON.parse(stdout);
    outputs.push({ result, page: readFileSync(report, 'utf8') });
  }
  expect(outputs).toEqual(Array(3).fill(outputs[0]));
});

test('data show prints a file as it was understood, tiny prices in full and names as text', async () => {
  const file = fileWith(
    'Note\nDate;=evil\u001b[2J;Price;Vol.\n14.01.2024;1;0,000000012345;2K\n13.01.2024;;0,000000012;1K\n',
  );
  expect((await nopeek(['data', 'show', file, '--csv'])).stdout).toBe(
    "time,close,volume,'=evil\uFFFD[2J\n2024-01-13T00:00:00Z,1.2e-8,1000,\n2024-01-14T00:00:00Z,1.2345e-8,2000,1\n",
  );
});

describe('bad input ends with status 2, its cause and no stack trace', () => {
  const study = simulatedStudy({ days: 200 });
  const changed = (edit) => {
    const file = fileWith(readFileSync(study.prices));
    editLines(file, edit);
    return file;
  };
  test.each([
    ['a missing file', () => ['run', '--prices', 'nowhere.csv'], /nowhere\.csv: there is no such file/],
    ['an empty file', () => ['run', '--prices', fileWith('')], /data\.csv is empty/],
    [
      'a short file',
      () => ['run', '--prices', changed((lines) => lines.slice(0, 51))],
      /too short.* 50 bars.* at least 144/,
    ],
    [
      'a word for a price',
      () => ['run', '--prices', changed((lines) => lines.with(9, lines[9].replace(/,[^,]+/, ',oops')))],
      /row 10: "oops"/,
    ],
    ['a file without closes', () => ['run', '--prices', study.with], /no column of closing prices/],
    [
      'an unknown key',
      () => ['run', fileWith('trails: 3', 'study.yaml')],
      /unknown key "trails". Did you mean "trials"/,
    ],
    ['an unknown flag', () => ['run', '--prises', 'x'], /unknown option '--prises'\n\(Did you mean --prices/],
    ['a misspelt value', () => ['run', '--prices', 'x', '--target', 'volatilty'], /Did you mean "volatility"/],
    ['a misspelt model', () => ['run', '--prices', 'x', '--models', 'boost'], /Did you mean "boosting"/],
    ['a misspelt study', () => ['reproduce', 'onchain'], /Did you mean "onchain-lstm"/],
    ['a bad value', () => ['run', '--prices', study.prices, '--horizon', 'x'], /--horizon.*must be a number/],
    ['no prices', () => ['run'], /--prices FILE.*nopeek demo/],
    ['an unknown study', () => ['run', 'abc123'], /not a study file, a preset or an id/],
    ['nothing to reveal', () => ['reveal'], /no study in/],
    [
      'a file for a workspace',
      () => ['run', '--prices', study.prices, '--dir', study.with],
      /Cannot create the workspace/,
    ],
  ])('%s', async (_, args, message) => {
    const cwd = folder();
    const { status, stdout, stderr } = await nopeek(args(), { cwd });
    expect([status, stdout]).toEqual([2, '']);
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(STACK_TRACE);
    expect(existsSync(join(cwd, '.nopeek/ledger.jsonl'))).toBe(false);
  });
});

test("Ctrl-C in the middle of a network's fit ends cleanly, and the workspace goes on", async () => {
  const study = simulatedStudy();
  const endless = fileWith(
    'models: cnn\nspace: {select: {by: correlation}, cnn: {epochs: 10000, patience: 10000}}',
    'study.yaml',
  );
  const interrupt = (child) =>
    child.stderr.on('data', (text) => /Searching/.test(text) && sleep(2500).then(() => child.kill('SIGINT')));
  const { status, signal, stderr } = await nopeek(['run', endless, ...flags(study), '--threads', '2'], {
    onStart: interrupt,
  });
  expect([status, signal]).toEqual([1, null]);
  expect(stderr).toMatch(/^(Working\n)?Searching 0\/90\nnopeek: Interrupted\. The workspace is intact.*\n$/);
  expect(ledgerOf(study).map(({ type }) => type)).toEqual(['study']);
  expect(readdirSync(join(study.dir, 'locks'))).toEqual([]);
  expect((await nopeek(['reveal', '--dir', study.dir])).stderr).toContain('was interrupted');
  expect((await nopeek(['run', ...flags(study), ...QUICK])).status).toBe(0);
});

test.runIf(process.platform === 'linux')(
  '--open hands the report to the browser, and its predictions can be audited',
  async () => {
    const study = simulatedStudy();
    const seen = join(folder(), 'seen');
    const browser = fileWith(`#!/bin/sh\necho "$1" >${seen}`, 'browser');
    chmodSync(browser, 0o755);
    const env = { BROWSER: browser, DISPLAY: '', WAYLAND_DISPLAY: '', XDG_CURRENT_DESKTOP: 'X-Generic' };
    const { stdout } = await nopeek(['run', ...flags(study), ...QUICK, '--open', '--json'], { env });
    const { report, predictions, validation, strategies } = JSON.parse(stdout);
    await expect.poll(() => existsSync(seen) && readFileSync(seen, 'utf8'), { timeout: 20_000 }).toContain(report);
    const audited = JSON.parse((await nopeek(['audit', predictions, '--json'])).stdout);
    expect([audited.scores.accuracy, audited.strategies.model]).toEqual([validation.accuracy, strategies.model]);
  },
);

test('a mistyped flag is an error in JSON too', async () => {
  const { status, stdout } = await nopeek(['run', '--trails', '3', '--json']);
  expect([status, JSON.parse(stdout)]).toEqual([
    2,
    { error: { status: 2, message: expect.stringContaining('--trials') } },
  ]);
});
