import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { autopsy, explore, forecast, ledger, reveal, run } from '../src/index.ts';
import { fileWith, simulatedStudy } from './helpers.ts';

/** 2,000 days from 2016-01-01, with a file of metrics for each stretch of days. */
function studyWith(...stretches) {
  const study = { ...simulatedStudy({ days: 2000 }), trials: 1, seeds: 1 };
  const [header, ...rows] = readFileSync(study.with, 'utf8').trim().split('\n');
  const files = stretches.map((days, i) => fileWith([header, ...rows.slice(...days)].join('\n'), `file${i}.csv`));
  return { ...study, with: files };
}

const noteIn = ({ findings }) => findings.filter(({ code }) => code === 'shared-dates').map(({ message }) => message);
const ledgerText = ({ dir }) => readFileSync(`${dir}/ledger.jsonl`, 'utf8');

describe('inputs that would miss most of validation', () => {
  test('set the dates that they share, beside a long file, and a rerun by id adds nothing', async () => {
    const study = studyWith([0, 2000], [0, 800], [100, 900]);
    const result = await run(study);
    // Days 100 to 799, whose last fifth starts on day 660.
    expect(result.dates).toEqual({ first: '2016-04-10', holdout: '2017-10-22', last: '2018-03-10' });
    expect(noteIn(result)).toEqual([expect.stringContaining('file1.csv, file2.csv, from 2016-04-10 to 2018-03-10')]);
    const before = ledgerText(study);
    expect(noteIn(await run({ dir: study.dir, study: result.study }))).toEqual(noteIn(result));
    expect(ledgerText(study)).toBe(before);
    expect((await reveal(study)).basis).toBe('holdout');
  });

  test('keep `explore` and `autopsy` out of the holdout that `run` will seal', async () => {
    const study = studyWith([0, 800]);
    const looks = [await explore({ ...study, horizon: 7 }), await autopsy({ ...study, bugs: [] })];
    const { dates, findings } = await run(study);
    expect(dates.holdout).toBe('2017-10-02');
    expect(looks.map((look) => look.dates.to)).toEqual(['2017-10-01', '2017-10-01']);
    expect(looks.flatMap(noteIn)).toHaveLength(2);
    expect(findings.map(({ code }) => code)).not.toContain('seen-earlier');
  });

  test.each([
    ['share too few dates', [0, 800], [500, 1000]],
    ['would leave another file without a fair test', [0, 800], [800, 2000]],
  ])('are refused before any try where they %s, unless dates are given', async (_, ...stretches) => {
    const study = studyWith(...stretches);
    await expect(run(study)).rejects.toThrow(/Study file0.csv without the others, or go on with --from 2016-01-01/);
    expect((await ledger({ dir: study.dir })).studies).toEqual([]);
    const result = await run({ ...study, from: '2016-01-01' });
    expect([result.dates.first, result.dates.last, noteIn(result)]).toEqual(['2016-01-01', '2021-06-22', []]);
    // Nothing is left to lose.
    expect((await run(study)).study).toBe(result.study);
  });

  test('change no date where they are too short for any study', async () => {
    const result = await run(studyWith([700, 1000]));
    expect([result.verdict, result.dates.first, noteIn(result)]).toEqual(['too-little-data', '2016-01-01', []]);
  });
});

describe('dates that short inputs set', () => {
  const { prices, with: metrics, ...keys } = simulatedStudy({ days: 2040 });
  const days = (path, name, stretch) => {
    const [header, ...rows] = readFileSync(path, 'utf8').trim().split('\n');
    return fileWith([header, ...rows.slice(...stretch)].join('\n'), name);
  };
  const runOn = (dir, length, stretch) =>
    run({
      ...keys,
      dir,
      trials: 1,
      seeds: 1,
      prices: days(prices, 'prices.csv', [0, length]),
      with: stretch ? days(metrics, 'metrics.csv', stretch) : [],
    });

  test.each([
    ['lags the prices', [1300, 1990], [1300, 2030]],
    ['is then no longer short', [1115, 2000], [1115, 2040]],
  ])('keep the holdout in place when a file grows that %s', async (_, before, after) => {
    const { dir } = studyWith();
    const [first, second] = [await runOn(dir, 2000, before), await runOn(dir, 2040, after)];
    expect(second.dates.last > first.dates.last).toBe(true);
    expect([second.study, second.dates.holdout]).toEqual([first.study, first.dates.holdout]);
    expect((await reveal({ dir })).basis).toBe('holdout');
  });

  test("leave a wider study's holdout sealed", async () => {
    const { dir } = studyWith();
    const [wide, narrow] = [await runOn(dir, 2000), await runOn(dir, 2000, [1150, 1990])];
    expect(narrow.dates.holdout).toBe(wide.dates.holdout);
    expect((await ledger({ dir })).studies.map(({ holdout }) => holdout)).toEqual(['sealed', 'sealed']);
  });

  test('do not pass to a study of other files', async () => {
    const { dir } = studyWith();
    await runOn(dir, 2040, [0, 800]);
    const result = await run({ dir, with: metrics });
    expect([result.dates.last, noteIn(result)]).toEqual(['2021-08-01', []]);
  });

  test('stay with a winner that forecasts, whether or not it is named', async () => {
    const { dir } = studyWith();
    const { study, dates } = await runOn(dir, 2040, [1300, 2040]);
    await reveal({ dir });
    const replay = { dir, asOf: dates.last, horizon: 1 };
    const [last, named] = [await forecast(replay), await forecast({ ...replay, study })];
    expect(JSON.stringify(last.horizons)).toContain(study);
    expect(named.horizons).toEqual(last.horizons);
  });
});
