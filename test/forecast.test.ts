import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { DAY, formatTime, HOUR } from '../src/core/time.ts';
import { marketCsv, simulateMarket } from '../src/data/simulate.ts';
import { forecast, run } from '../src/index.ts';
import { History } from '../src/study/history.ts';
import { readTable } from '../src/workspace/parquet.ts';
import { Workspace } from '../src/workspace/workspace.ts';
import { editLines, fileWith, ledgerOf, nopeek, simulatedStudy } from './helpers.ts';

const market = simulateMarket({ days: 900, accuracy: 0.68 });
const { times, close } = market.bars;
const csv = marketCsv(market);

/** A study whose files have the first so many days, and the means to let more pass. */
function growing(days, keys = {}) {
  const study = { ...simulatedStudy(), coin: 'SIM', ...keys };
  const upTo = (count) => {
    for (const [file, text] of [
      [study.prices, csv.prices],
      [study.with, csv.metrics],
    ])
      writeFileSync(
        file,
        text
          .split('\n')
          .slice(0, count + 1)
          .join('\n'),
      );
    return { dir: study.dir, network: { now: () => times[count - 1] + DAY + HOUR } };
  };
  upTo(days);
  return { study, upTo };
}

async function storedAt({ dir }, { study, winner }, day) {
  const table = await readTable(join(dir, 'studies', study, day < 560 ? 'trials-1.parquet' : 'holdout-1.parquet'));
  return table.get(day < 560 ? winner.id : 'prediction')[table.get('time').indexOf(times[day])];
}

const oneShape = { epochs: 4, lookback: 5, units: 8, batch: 32 };

test('a forecast is logged while a search holds the workspace, and neither loses an entry', async () => {
  const { study, upTo } = growing(700);
  const first = await run(study);
  const now = upTo(701);
  const results = [];
  const workspace = await Workspace.open(study.dir);
  await workspace.write(async () => {
    const history = await History.read(workspace);
    results.push(await forecast(now));
    await history.note({ type: 'note', id: 'later', coin: 'SIM', scored: {} });
  }, 'fitting');
  expect(results[0].horizons[0].rise.origin.study).toBe(first.study);
  const { forecasts, notes } = await History.read(workspace);
  expect([forecasts.map(({ date }) => date), notes.length]).toEqual([[formatTime(times[700])], 1]);
});

describe('a replay equals the walk-forward prediction', () => {
  test.each([
    ['direction', { models: 'boosting', window: 200, space: { select: { keep: 10 } } }, ({ rise }) => rise.probability],
    // These train together in the search, and alone in a replay.
    [
      'direction',
      { models: 'lstm', seeds: 1, space: { select: { by: 'correlation', keep: 3 }, lstm: oneShape } },
      ({ rise }) => rise.probability,
    ],
    ['big-move', { horizon: 3, move: 0.04 }, ({ bigMove }) => bigMove.probability],
    ['volatility', {}, ({ range }) => range.volatility ** 2],
    ['price', {}, ({ price }, day) => price.value / close[day] - 1],
  ])('of %s, with %j', async (target, keys, figure) => {
    const { study } = growing(700, { target, ...keys });
    const result = await run({ ...study, reveal: true });
    for (const day of [210, 400, 559, 560, 619, 699]) {
      const { horizons, live } = await forecast({
        dir: study.dir,
        asOf: formatTime(times[day]),
        horizon: result.horizon,
      });
      expect([live, figure(horizons[0], day) / (await storedAt(study, result, day))]).toEqual([
        false,
        expect.closeTo(1, 4),
      ]);
    }
    expect(ledgerOf(study).filter(({ type }) => type === 'forecast')).toEqual([]);
  });
});

test('with no study, every figure is from a baseline that says so', async () => {
  const { study, upTo } = growing(700);
  const { horizons, close: last } = await forecast({ ...upTo(700), prices: study.prices });
  expect(horizons.map(({ horizon }) => horizon)).toEqual([1, 3, 7, 14]);
  expect(
    new Set(horizons.flatMap(({ rise, range, bigMove }) => [rise, range, bigMove].map(({ origin }) => origin.verdict))),
  ).toEqual(new Set(['baseline']));
  const rises = close.subarray(1, 700).filter((price, day) => price > close[day]).length;
  expect(horizons[0].rise.probability).toBeCloseTo((rises + 1) / 701, 10);
  for (const {
    range: { intervals },
  } of horizons) {
    const edges = [...intervals.map(({ low }) => low).reverse(), last, ...intervals.map(({ high }) => high)];
    expect(edges).toEqual(edges.toSorted((a, b) => a - b));
  }
});

test('a daily routine logs each day once, refits only when due, and scores the log', async () => {
  const { study, upTo } = growing(800, { refit: 82 });
  const { study: id, verdict } = await run(study);
  const fits = () => statSync(join(study.dir, 'studies', id, 'fits.bin')).mtimeMs;
  const first = await forecast(upTo(800));
  expect(first.horizons[0].rise.origin).toEqual({ model: 'linear', study: id, verdict, basis: 'validation' });
  expect(first.horizons[1].rise.origin.verdict).toBe('baseline');
  const state = () => [
    readFileSync(join(study.dir, 'ledger.jsonl'), 'utf8'),
    readFileSync(first.report, 'utf8'),
    fits(),
  ];
  const before = state();
  expect([await forecast(upTo(800)), state()]).toEqual([first, before]);
  // The sealed holdout's closes are not drawn.
  expect(before[1].match(/"closes":(\[.*?\]\])/)[1]).toBe(JSON.stringify([[times[799], first.close]]));

  const days = [first];
  const refitted = [];
  for (let count = 801; count <= 808; count++) {
    const earlier = fits();
    days.push(await forecast(upTo(count)));
    if (fits() !== earlier) refitted.push(count - 1);
  }
  // The holdout starts at row 640.
  expect(refitted).toEqual([640 + 2 * 82]);
  const made = days
    .slice(0, -1)
    .map(({ horizons }, i) => ({ ...horizons[0], end: close[800 + i], rose: close[800 + i] > close[799 + i] }));
  const share = (test) => made.filter(test).length / 8;
  expect(days.at(-1).record.map(({ horizon, logged, scored }) => [horizon, logged, scored])).toEqual([
    [1, 9, 8],
    [3, 9, 6],
    [7, 9, 2],
    [14, 9, 0],
  ]);
  const [{ rise, ranges }] = days.at(-1).record;
  expect(rise.accuracy).toBe(share(({ rise, rose }) => rise.probability >= 0.5 === rose));
  expect(ranges[0].covered).toBe(
    share(({ range, end }) => end > range.intervals[0].low && end < range.intervals[0].high),
  );
  const loss = (key) => made.reduce((total, { rise, rose }) => total - Math.log(rose ? rise[key] : 1 - rise[key]), 0);
  expect(rise.skill).toBeCloseTo(1 - loss('probability') / loss('baseline'), 10);

  expect((await run(study)).findings.map(({ code }) => code)).toContain('seen-live');
});

test("a later study speaks, but cannot rewrite the day's log; a damaged saved model is made again", async () => {
  const { study, upTo } = growing(700);
  await run(study);
  const first = await forecast(upTo(700));
  const { study: id } = await run({ ...study, models: 'boosting' });
  const second = await forecast(upTo(700));
  expect([second.horizons[0].rise.origin.study, second.findings.map(({ code }) => code)]).toEqual([
    id,
    ['logged-earlier', 'new-forecaster'],
  ]);
  expect(
    ledgerOf(study)
      .filter(({ type }) => type === 'forecast')
      .map(({ outlooks }) => outlooks),
  ).toEqual([first.horizons]);
  writeFileSync(join(study.dir, 'studies', id, 'fits.bin'), 'torn');
  expect(await forecast(upTo(700))).toEqual(second);
  const earlier = first.horizons[0].rise;
  expect((await forecast({ ...upTo(700), study: earlier.origin.study })).horizons[0].rise).toEqual(earlier);
});

test('it refuses stale data with its age, and a replay inside the holdout', async () => {
  const { study, upTo } = growing(700, { trials: 10 });
  const { study: id } = await run(study);
  const { dir } = study;
  await expect(forecast({ dir, network: { now: () => times[699] + 5 * DAY } })).rejects.toThrow(
    /prices.csv is stale: .* closed 4 days ago.*--as-of 2017-11-30/,
  );
  for (const day of [560, 698])
    await expect(forecast({ dir, asOf: formatTime(times[day]) })).rejects.toThrow('inside the unopened holdout');
  await expect(forecast({ dir, study: id, asOf: '2016-05-01' })).rejects.toThrow('makes its first forecast on');
  await expect(forecast({ dir, asOf: '2030-01-01' })).rejects.toThrow('has no bar dated');
  const without = (line) => line.replace(/,[^,]*/, '');
  for (const [edit, cause] of [
    [(lines) => lines.slice(0, 718), /metrics.csv is stale: its last "\w+" is for 2017-12-17, 3 days before/],
    [
      (lines) => lines.map((line, i) => (i > 600 ? line.replace(/,[^,]*/, ',') : line)),
      /its last "whale_flow" is for 2017-08-22/,
    ],
    [(lines) => lines.map(without), /gives no column "whale_flow"/],
    [(lines) => [lines[0], ...lines.slice(-30)], /lacks the history of/],
  ]) {
    const now = upTo(720);
    editLines(study.with, edit);
    await expect(forecast(now)).rejects.toThrow(cause);
  }
  upTo(720);
  expect(ledgerOf(study).filter(({ type }) => type === 'forecast')).toEqual([]);

  const { status, stdout } = await nopeek(['forecast', '--dir', dir, '--as-of', formatTime(times[699])]);
  expect([status, stdout]).toEqual([
    0,
    expect.stringMatching(/^Replay: SIM .*\n.*edge at 1 day \(in validation only\)/),
  ]);
});

test('a study whose files have gone gives way to a baseline, and says so', async () => {
  const { study, upTo } = growing(700);
  await run(study);
  const now = upTo(700);
  const prices = fileWith(readFileSync(study.prices), 'other.csv');
  rmSync(study.with);
  const { horizons, findings } = await forecast({ ...now, prices, coin: 'SIM' });
  expect([horizons[0].rise.origin.verdict, findings[0].code]).toEqual(['baseline', 'winner-unavailable']);
});

test("another market's prices, or a bad tick, neither enter the log nor rescore it", async () => {
  const { study, upTo } = growing(700);
  const daily = (count, edit = (lines) => lines) => {
    const now = upTo(count);
    editLines(study.prices, edit);
    return forecast({ ...now, prices: study.prices, coin: 'SIM', horizon: 1 });
  };
  for (const count of [700, 701, 702]) await daily(count);
  const scaled = (line, factor) => line.replace(/,([^,]+)/g, (_, value) => `,${value * factor}`);
  const euros = await daily(703, (lines) => lines.map((line, i) => (i > 0 ? scaled(line, 0.9) : line)));
  const tick = await daily(703, (lines) => lines.map((line, i) => (i === 703 ? scaled(line, 0.001) : line)));
  expect([euros, tick].map(({ findings, record }) => [findings[0].code, record])).toEqual([
    ['other-prices', []],
    ['bad-tick', []],
  ]);
  const { record } = await daily(703);
  expect(record[0]).toMatchObject({ logged: 4, scored: 3 });
  expect((await daily(703, (lines) => lines.toSpliced(701, 2))).record).toEqual(record);
});

test('a forecast says when another study has taken over', async () => {
  const { study, upTo } = growing(700, { trials: 1, seeds: 1 });
  const first = await run(study);
  await forecast(upTo(700));
  const second = await run({ ...study, features: ['calendar'] });
  const { findings } = await forecast(upTo(701));
  expect(findings).toContainEqual({
    code: 'new-forecaster',
    message: expect.stringContaining(`${second.study} has taken over from ${first.study}`),
  });
});
