import { copyFileSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { HOUR } from '../src/core/time.ts';
import { ledger, reveal, run } from '../src/index.ts';
import { editLines, fileWith, ledgerOf, START, simulatedStudy } from './helpers.ts';

const codes = ({ findings }) => findings.map(({ code }) => code);
const messageOf = ({ findings }, wanted) => findings.find(({ code }) => code === wanted).message;

describe('verdicts', () => {
  const searched = { models: ['linear', 'boosting'], trials: 12, threads: 2 };

  test.each([
    [0.5, 'no-edge'],
    [0.62, 'edge'],
  ])('a rule that is right %d of the time in 3,000 days gives %s', async (accuracy, verdict) => {
    const study = { ...simulatedStudy({ days: 3000, accuracy, seed: 2 }), ...searched };
    expect(await run(study)).toMatchObject({ verdict, basis: 'validation', holdout: null, trials: 12 });
    const revealed = await reveal({ dir: study.dir });
    expect(revealed).toMatchObject({ verdict, basis: 'holdout', holdout: { n: 599 } });
    if (verdict === 'edge') expect(revealed.winner.features[0]).toContain('whale_flow');
    else expect(revealed.summary.evidence).toMatch(/would usually show a lead of 9 points/);
  });

  test('a column that holds the future is suspect, by name', async () => {
    const study = simulatedStudy();
    const lines = readFileSync(study.prices, 'utf8')
      .trimEnd()
      .split('\n')
      .slice(1)
      .map((line) => line.split(','));
    const rows = lines.slice(2).map(([, open, , , close], day) => `${lines[day][0]},${Math.sign(close - open)}`);
    const result = await run({ ...study, with: fileWith(['date,oracle', ...rows].join('\n')) });
    expect(result.verdict).toBe('suspect');
    expect(messageOf(result, 'too-good')).toContain('oracle');
  });

  test('a long file that misses most of validation sets the dates, and leaves the end open', async () => {
    const study = { ...simulatedStudy({ days: 1500 }), trials: 1, seeds: 1 };
    editLines(study.with, (lines) => lines.toSpliced(1, 900));
    const { dates, verdict } = await run(study);
    // By hand: 900 days after 2016-01-01.
    expect([dates.first, verdict, ledgerOf(study)[0].settings.to]).toEqual(['2018-06-19', 'no-edge', undefined]);
  });

  test('a file that lies inside the holdout gives too-little-data, with dates that would work', async () => {
    const study = simulatedStudy({ days: 1000 });
    editLines(study.with, (lines) => [lines[0], ...lines.slice(-180)]);
    const result = await run(study);
    expect(result.verdict).toBe('too-little-data');
    expect(messageOf(result, 'thin-input')).toMatch(/metrics\.csv.* 0% .*--from 2018-03-31 --to 2018-09-26/);
  });

  test('the baselines alone have no edge', async () => {
    const result = await run({ ...simulatedStudy(), models: 'baseline' });
    expect(result).toMatchObject({ verdict: 'no-edge', trials: 3, validation: { pValue: 1, skill: 0 } });
  });

  test('the Sharpe objective picks the highest Sharpe ratio', async () => {
    const study = { ...simulatedStudy(), objective: 'sharpe', position: 'long-only', trials: 10 };
    const { strategies } = await run(study);
    const sharpes = ledgerOf(study).flatMap(({ trials = [] }) => trials.map(({ sharpe }) => sharpe ?? -Infinity));
    expect(strategies.model.sharpe).toBe(Math.max(...sharpes));
  });

  test("a winner without skill is not given another trial's edge", async () => {
    const study = {
      ...simulatedStudy({ accuracy: 0.66, days: 1200 }),
      models: ['linear', 'baseline'],
      trials: 8,
      objective: 'sharpe',
      fee: 0.04,
    };
    expect(await run(study)).toMatchObject({ verdict: 'no-edge', winner: { model: 'baseline' } });
    expect((await run({ ...study, objective: 'loss' })).verdict).toBe('edge');
  });

  test('hourly bars are studied by the hour, or joined to longer ones', async () => {
    const study = { ...simulatedStudy({ days: 1200 }), with: [] };
    editLines(study.prices, (lines) =>
      lines.map((line, i) => (i > 0 ? line.replace(/^[^,]+/, START + (i - 1) * HOUR) : line)),
    );
    expect(await run(study)).toMatchObject({
      bar: '1h',
      validation: { from: '2024-01-16', to: '2024-02-09T22:00:00Z', n: 599 },
    });
    expect(await run({ ...study, bar: '4h' })).toMatchObject({ bar: '4h', validation: { n: 149 } });
  });
});

describe('every try is counted', () => {
  test('repeating a study adds nothing, and a renamed file is the same study', async () => {
    const study = simulatedStudy();
    const first = await run(study);
    const entries = ledgerOf(study);
    expect(await run({ dir: study.dir })).toEqual(first);
    expect(await run({ dir: study.dir, study: first.study.slice(0, 6) })).toEqual(first);
    expect(ledgerOf(study)).toEqual(entries);
    const renamed = join(dirname(study.with), 'other.csv');
    copyFileSync(study.with, renamed);
    expect(await run({ ...study, with: renamed })).toMatchObject({ study: first.study, tries: { trials: 4 } });
  });

  test('studies on the same dates are pooled, and others multiply the p-value', async () => {
    const study = { ...simulatedStudy({ accuracy: 0.6, days: 1200 }), coin: 'btc' };
    const alone = await run(study);
    await run({ ...study, seed: 2, trials: 20 });
    const pooled = await run(study);
    expect(pooled.tries).toMatchObject({ studies: 2, trials: 24, pooled: 24, families: 1 });
    expect(pooled.validation.pValue).toBeGreaterThan(alone.validation.pValue);
    await run({ ...study, horizon: 2 });
    expect((await run(study)).validation.pValue).toBeCloseTo(2 * pooled.validation.pValue, 12);
    expect((await run({ ...study, coin: 'eth' })).tries).toMatchObject({ studies: 1, families: 1 });
  });

  test("an earlier study's edge is not lent to a later one", async () => {
    const study = simulatedStudy({ accuracy: 0.66, days: 1200 });
    expect((await run(study)).verdict).toBe('edge');
    expect(await run({ ...study, with: [] })).toMatchObject({ verdict: 'no-edge', tries: { pooled: 8 } });
  });

  test('the ledger ranks the studies, with the settings that differ', async () => {
    const study = simulatedStudy({ accuracy: 0.66 });
    await run({ ...study, with: [] });
    const better = await run({ ...study, reveal: true });
    const { studies, openings, trials } = await ledger(study);
    expect(studies).toMatchObject([
      { study: better.study, settings: { with: 'metrics.csv' }, holdout: 'opened', report: better.report },
      { settings: { with: 'none' }, holdout: 'spent' },
    ]);
    expect([trials, openings.length, Object.keys(studies[0].settings)]).toEqual([8, 1, ['with']]);
  });
});

describe('the holdout', () => {
  test('opens once, from the store, and then decides every later run', async () => {
    const study = simulatedStudy();
    await run(study);
    const prices = readFileSync(study.prices);
    rmSync(study.prices);
    const opened = await reveal({ dir: study.dir });
    expect(ledgerOf(study).map(({ type }) => type)).toEqual([
      'study',
      'trials',
      'finished',
      'probes',
      'opening',
      'holdout',
    ]);
    expect(await reveal({ dir: study.dir })).toEqual(opened);
    expect(await reveal({ dir: study.dir, again: true })).toEqual(opened);
    fileWith(prices, 'prices.csv', dirname(study.prices));
    expect(await run(study)).toEqual(opened);
    expect(ledgerOf(study)).toHaveLength(6);
  });

  test('is counted even if the reveal is cut short, and only once', async () => {
    const study = simulatedStudy();
    await run(study);
    const controller = new AbortController();
    await expect(
      reveal({ dir: study.dir, signal: controller.signal, onProgress: () => controller.abort() }),
    ).rejects.toThrow('Interrupted');
    expect(ledgerOf(study).at(-1).type).toBe('opening');
    expect((await reveal({ dir: study.dir })).tries.openings).toBe(1);
  });

  test('once spent, is refused; going on is counted and printed ever after', async () => {
    const study = simulatedStudy();
    await run({ ...study, reveal: true });
    expect(codes(await run({ ...study, seed: 2 }))).toContain('holdout-spent');
    await expect(reveal({ dir: study.dir })).rejects.toThrow(/is spent.*--again/);
    const again = await reveal({ dir: study.dir, again: true });
    expect(again.summary.evidence).toContain('after correcting for 2 looks');
    const later = await run({ ...study, seed: 3 });
    expect(readFileSync(later.report, 'utf8')).toContain(`study ${again.study} opened a spent holdout`);
  });

  test("is spent by another study's validation too", async () => {
    const study = simulatedStudy();
    const short = await run({ ...study, to: '2017-03-01' });
    expect(codes(await run(study))).toContain('spends-holdout');
    await expect(reveal({ dir: study.dir, study: short.study })).rejects.toThrow('in validation');
  });

  test('stays put when data is appended, and takes in the new dates', async () => {
    const study = simulatedStudy({ days: 800 });
    const full = readFileSync(study.prices);
    editLines(study.prices, (lines) => lines.slice(0, 701));
    const before = await run(study);
    fileWith(full, 'prices.csv', dirname(study.prices));
    expect(await run(study)).toMatchObject({ study: before.study, dates: { holdout: before.dates.holdout } });
    expect((await run({ ...study, seed: 2 })).dates.holdout).toBe(before.dates.holdout);
    expect((await reveal({ dir: study.dir, study: before.study })).holdout.n).toBe(239);
  });

  test('shows nothing past what was opened when the dates are widened', async () => {
    const study = { ...simulatedStudy({ days: 900 }), holdoutFrom: '2017-06-01' };
    const opened = await run({ ...study, to: '2017-12-31', reveal: true });
    const widened = await run(study);
    expect([widened.study, widened.holdout, widened.strategies]).toEqual([
      opened.study,
      opened.holdout,
      opened.strategies,
    ]);
    expect(codes(widened)).toContain('unscored-dates');
    expect((await reveal({ dir: study.dir, again: true })).holdout.n).toBeGreaterThan(opened.holdout.n);
  });

  test('is kept sealed by a later study with other dates', async () => {
    const study = simulatedStudy({ days: 900 });
    const first = await run(study);
    const later = await run({ ...study, from: '2016-07-01' });
    expect([later.dates.holdout, codes(later)]).toEqual([first.dates.holdout, ['holdout-kept']]);
    expect((await reveal({ dir: study.dir, study: first.study })).basis).toBe('holdout');
  });

  test('is spent also for a copy that names no coin', async () => {
    const study = simulatedStudy();
    await run({ ...study, coin: 'btc', reveal: true });
    await expect(run({ ...study, reveal: true })).rejects.toThrow('is spent');
  });

  test('that is too short for a verdict is warned of', async () => {
    expect(codes(await run({ ...simulatedStudy(), horizon: 7 }))).toContain('short-holdout');
  });

  test('that a bare reveal opens is that of the study run last, and only if it has finished', async () => {
    const study = simulatedStudy();
    const first = await run({ ...study, coin: 'btc' });
    await run({ ...study, coin: 'eth', reveal: true });
    await expect(run({ ...study, coin: 'sol', signal: AbortSignal.abort() })).rejects.toThrow('Interrupted');
    await expect(reveal({ dir: study.dir })).rejects.toThrow('was interrupted');
    await run({ ...study, coin: 'btc' });
    expect((await reveal({ dir: study.dir })).study).toBe(first.study);
  });

  test('with several unopened studies, wants one named', async () => {
    const study = simulatedStudy();
    const [first, second] = [await run(study), await run({ ...study, seed: 2 })];
    await expect(reveal({ dir: study.dir })).rejects.toThrow(new RegExp(`\n  ${first.study}.*\n  ${second.study}`));
    expect((await reveal(study)).study).toBe(first.study);
    await expect(reveal({ ...study, seed: 9 })).rejects.toThrow('Run it first');
  });
});
