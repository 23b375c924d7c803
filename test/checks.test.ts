import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DAY, formatTime, HOUR } from '../src/core/time.ts';
import { asOf, seriesOf } from '../src/data/as-of.ts';
import { readDataset } from '../src/data/files/read.ts';
import { CATALOGUE } from '../src/data/onchain/catalogue.ts';
import { derivedFrom, offeredBy, withMetrics } from '../src/data/onchain/metrics.ts';
import { chosenColumns } from '../src/data/panel.ts';
import { dataImport, dataList, dataMetrics, dataShow, run } from '../src/index.ts';
import { Random } from '../src/stats/random.ts';
import { editLines, fileWith, floats, folder, START, simulatedStudy } from './helpers.ts';

const random = new Random('checks');
const walk = (length) => {
  let level = 100;
  return Array.from({ length }, () => (level *= 1 + 0.02 * random.normal()));
};
const WALK = walk(3000);

/** A file with one row per step, and a column for each function of the row's number and time. */
function fileOf(columns, { rows = 400, step = DAY, name } = {}) {
  const line = (_, i) =>
    [formatTime(START + i * step), ...Object.values(columns).map((cell) => cell(i, new Date(START + i * step)))].join();
  return fileWith([['date', ...Object.keys(columns)].join(), ...Array.from({ length: rows }, line)].join('\n'), name);
}
const notesOn = async (file) =>
  Object.fromEntries((await dataShow({ file })).findings.map(({ code, message }) => [code, message]));
const BAR = {
  open: (i) => WALK[i] * 1.01,
  high: (i) => WALK[i] * 1.02,
  low: (i) => WALK[i] * 0.98,
  close: (i) => WALK[i],
};

describe('prices', () => {
  test('that are sound have no notes, and an odd close is reported', async () => {
    expect(await notesOn(fileOf(BAR))).toEqual({});
    const notes = await notesOn(fileOf({ ...BAR, close: (i) => WALK[i] * (i === 1 ? 2 : 1) }));
    expect(notes).toEqual({ 'close-outside-range': expect.stringContaining('1 bar, kept as given: 2024-01-02') });
  });

  test.each([
    [{ close: BAR.high, high: BAR.low, low: BAR.open, open: BAR.close }, /it is "close" that holds the highest/],
    [{ ...BAR, low: BAR.close, close: BAR.low }, /"low" is the lowest price in only 0%/],
    [{ ...BAR, close: BAR.high }, /every close equals "high"/],
  ])('under the wrong names are refused', (columns, message) =>
    expect(readDataset(fileOf(columns))).rejects.toThrow(message),
  );

  test('get their volumes back where the two are swapped', async () => {
    const file = fileOf({
      close: BAR.close,
      'Volume BTC': (i) => (i < 3 ? 2 * WALK[i] : 2),
      'Volume USD': (i) => (i < 3 ? 2 : 2 * WALK[i]),
    });
    expect(new Set((await dataShow({ file })).values.get('volume'))).toEqual(new Set([2]));
    expect((await notesOn(file))['swapped-volumes']).toContain('3 rows, 2024-01-01 to 2024-01-03');
  });

  test('that are rounded away are reported, and earn no verdict', async () => {
    const prices = fileOf({ close: (i) => Math.round(WALK[i] / 10) * 1e-6 }, { rows: 900 });
    expect(await notesOn(prices)).toHaveProperty('rounded-prices');
    expect(await notesOn(fileOf({ close: (i) => WALK[i].toFixed(1) }))).toEqual({});
    const { verdict, findings } = await run({ ...simulatedStudy(), with: [], prices });
    expect([verdict, findings[0].message]).toEqual(['too-little-data', expect.stringContaining('rounded too far')]);
  });
});

test('a series that stops or freezes is stale, and one that seldom moves is not', async () => {
  const stale = async (x) => (await notesOn(fileOf({ x, y: BAR.close }))).stale;
  expect(await stale((i) => (i < 31 ? WALK[i] : ''))).toMatch(/^x stops at 2024-01-31, before the other columns/);
  expect(await stale((i) => WALK[Math.min(i, 60)])).toContain('x (340 rows from 2024-03-01)');
  expect(await stale((i) => Math.floor(i / 97))).toBeUndefined();
});

describe('a slow value that is spread over faster rows', () => {
  const months = (date) => 12 * (date.getUTCFullYear() - 2024) + date.getUTCMonth();
  /** When a decision first sees `value`. */
  async function firstSeen(file, value, step = DAY) {
    const dataset = await readDataset(file);
    const decisions = new Float64Array(3000).map((_, i) => START + i * step);
    return formatTime(decisions[asOf(seriesOf(dataset, [...dataset.columns.keys()][0], 0), decisions).indexOf(value)]);
  }

  // Period 1 is February, the second quarter, or the week from Monday, 8 January.
  test.each([
    ['month', { x: (_, date) => WALK[months(date)] }, '2024-03-01'],
    ['quarter', { x: (_, date) => WALK[Math.floor(months(date) / 3)] }, '2024-07-01'],
    ['week', { x: (i) => WALK[Math.floor(i / 7)] }, '2024-01-15'],
    ['month, on trading days', { x: (_, date) => (date.getUTCDay() % 6 ? WALK[months(date)] : '') }, '2024-03-01'],
    ['month, with 62 days for a statistic', { CPI_US: (_, date) => WALK[months(date)] }, '2024-05-02'],
    ['month, when it is stamped at its end', { m2: (_, date) => WALK[months(new Date(+date + DAY))] }, '2024-04-03'],
  ])('waits for the end of its %s', async (_, columns, first) => {
    expect(await firstSeen(fileOf(columns), WALK[1])).toBe(first);
  });

  test('waits for the end of its day in an hourly file', async () => {
    expect(await firstSeen(fileOf({ x: (i) => WALK[Math.floor(i / 24)] }, { step: HOUR }), WALK[1], HOUR)).toBe(
      '2024-01-03',
    );
  });

  test('is not confused with a rate that is set on some Thursdays, or a figure that is held from its release', async () => {
    const released = (_, date) => WALK[months(new Date(date - (10 + (date.getUTCMonth() % 4)) * DAY)) + 1];
    expect(await notesOn(fileOf({ rate: (i) => Math.floor((i + 4) / 42), released }))).toEqual({});
  });
});

test('columns that hold later knowledge stay out, and their harmless look-alikes stay in', async () => {
  const line = (every) => (i) => {
    const knot = Math.floor(i / every);
    return WALK[knot] + ((WALK[knot + 1] - WALK[knot]) * (i % every)) / every;
  };
  const weekends = (i) =>
    i % 7 < 5 ? WALK[i] : WALK[i - (i % 7) + 4] + ((WALK[i - (i % 7) + 7] - WALK[i - (i % 7) + 4]) * ((i % 7) - 4)) / 3;
  const safe = {
    count: (i) => i,
    dayOfMonth: (_, date) => date.getUTCDate(),
    exchange_rate_flow: BAR.close,
    rounded: (i) => Math.round(WALK[i]),
  };
  const dataset = await readDataset(fileOf({ ...safe, monthly: line(30), weekends, ExchangeNetflow: BAR.low }));
  expect(chosenColumns(dataset, {})).toEqual(Object.keys(safe));
  const hidden = {
    EXCHANGEINFLOW: BAR.low,
    btc_FlowInExNtv: BAR.low,
    netflow_total: BAR.low,
    id: (i) => i,
    price: BAR.close,
  };
  const released = fileOf(
    { ...hidden, known_at: (i) => formatTime(START + (i + 2) * DAY) },
    { name: 'btc_exchange_netflow.csv' },
  );
  expect(chosenColumns(await readDataset(released), {})).toEqual(['price']);
  const named = await readDataset(fileOf({ value: BAR.close }, { name: 'btc-exchange-balance.csv' }));
  expect(() => chosenColumns(named, {})).toThrow('rewritten with hindsight');
});

describe('the catalogue', () => {
  test('has at least 54 Bitcoin metrics that need no key and are safe, and a source for each of the others', () => {
    const metrics = dataMetrics();
    const keyless = metrics.filter(
      ({ services, withheld }) => !withheld && services.some((name) => name !== 'glassnode'),
    );
    expect(keyless.length).toBeGreaterThanOrEqual(54);
    expect(metrics.filter(({ services }) => services.length === 0)).toEqual([]);
  });

  test('gives a Coin Metrics file the metrics that a study names', async () => {
    const columns = {
      CapMrktCurUSD: (i) => [10, 20, 60][i] ?? 1,
      CapMVRVCur: () => 2,
      IssTotUSD: (i) => (i === 364 ? 366 : 1),
      FeeTotNtv: () => 2,
      PriceUSD: () => 3,
      HashRate: (i) => i,
    };
    const wanted = ['NUPL', 'mvrv_z', 'thermocap', 'puell', 'hash_ribbon'];
    const { columns: all } = withMetrics(await readDataset(fileOf(columns)), wanted);
    // By hand: the caps 10, 20 and 60 have variance 700, and the means of 30 to 59 and of 0 to 59 are 44.5 and 29.5.
    expect([
      all.get('nupl')[0],
      all.get('mvrv_z')[2],
      all.get('thermocap')[364],
      ...all.get('puell').slice(363, 365),
      all.get('hash_ribbon')[59],
    ]).toBeNear([0.5, 30 / Math.sqrt(700), 730 + 365 * 2 * 3, NaN, 183, 44.5 / 29.5]);
  });

  test.each(['coin-metrics', 'bitview'])("no metric derived from %s's series reads a later day", (vendor) => {
    const given = offeredBy(vendor).map((name) => [name, floats(...walk(420))]);
    const whole = derivedFrom(vendor, new Map(given));
    expect([...whole.keys()].every((name) => CATALOGUE[name].derive)).toBe(true);
    fc.assert(
      fc.property(fc.integer({ min: 370, max: 420 }), (cut) => {
        const early = derivedFrom(vendor, new Map(given.map(([name, values]) => [name, values.slice(0, cut)])));
        expect(early).toEqual(new Map([...whole].map(([name, values]) => [name, values.slice(0, cut)])));
      }),
      { numRuns: 10 },
    );
  });
});

describe('an import', () => {
  const names = async (dir) => (await dataList({ dir })).map(({ name }) => name);
  const files = () => ['a', 'b', 'c'].map((name) => fileOf({ [name]: BAR.close }, { name }));

  test('with one bad file adds none', async () => {
    const [dir, all] = [folder(), files()];
    editLines(all[2], (lines) => [...lines, '2024-01-01,1']);
    await expect(dataImport({ dir, files: all })).rejects.toThrow('different values');
    expect(await names(dir)).toEqual([]);
  });

  test('that cannot write its second file takes back the first', async () => {
    const [dir, all] = [folder(), files()];
    const { id } = await dataShow({ file: all[1] });
    mkdirSync(join(dir, 'data', `${id}.parquet`), { recursive: true });
    await expect(dataImport({ dir, files: all })).rejects.toThrow();
    expect(await names(dir)).toEqual([]);
  });

  test('that was killed does not show, and the next one clears what it left', async () => {
    const [dir, all] = [folder(), files()];
    const [, { id }] = await dataImport({ dir, files: all.slice(0, 2) });
    writeFileSync(join(dir, 'data/pending'), `${id}\n0123456789ab`);
    writeFileSync(join(dir, 'data/0123456789ab.parquet'), '');
    expect(await names(dir)).toEqual(['a']);
    await dataImport({ dir, files: [all[2]] });
    expect([await names(dir), readdirSync(join(dir, 'data')).length]).toEqual([['a', 'c'], 4]);
  });
});
