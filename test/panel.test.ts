import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DAY, HOUR } from '../src/core/time.ts';
import { asOf, describeLag, seriesOf } from '../src/data/as-of.ts';
import { barsFrom, barsOf, joinBars, resample } from '../src/data/bars.ts';
import { coinOf } from '../src/data/coin.ts';
import { readDataset } from '../src/data/files/read.ts';
import { describeGaps, gapsIn } from '../src/data/gaps.ts';
import { chosenColumns } from '../src/data/panel.ts';
import { simulateMarket } from '../src/data/simulate.ts';
import { datasetId, loadDataset, saveDatasets, storedIds } from '../src/data/store.ts';
import { correlation, mean, sampleDeviation } from '../src/stats/moments.ts';
import { Workspace } from '../src/workspace/workspace.ts';
import { barsAt, fileWith, floats, folder, START } from './helpers.ts';

const read = (...lines) => readDataset(fileWith(lines.join('\n')));
/** The first column's value at the close of each of these days of 2024. */
const atCloses = (dataset, days, lag) => [
  ...asOf(
    seriesOf(dataset, [...dataset.columns.keys()][0], lag),
    floats(...days.map((day) => Date.parse(`2024-${day}`) + DAY)),
  ),
];

describe('what a decision sees', () => {
  const daily = (name) => read(`date,${name}`, '2024-01-04,1', '2024-01-05,2');

  test("an unknown daily row is first used at the next day's close, unless a lag says otherwise", async () => {
    const days = ['01-04', '01-05', '01-06', '01-07'];
    const dataset = await daily('x');
    expect(atCloses(dataset, days)).toEqual([NaN, 1, 2, 2]);
    expect(atCloses(dataset, days, 0)).toEqual([1, 2, 2, 2]);
    expect(atCloses(dataset, days, 2 * DAY)).toEqual([NaN, NaN, 1, 2]);
    expect(describeLag(dataset, DAY)).toBe("known 6h after its period ends, so first used at the next day's close");
  });

  test('a recognised source has its own lag, which a study can only lengthen', async () => {
    expect(atCloses(await daily('fng'), ['01-03', '01-04'])).toEqual([NaN, 1]);
    expect(atCloses(await daily('CapMVRVCur'), ['01-04', '01-05'], 0)).toEqual([NaN, 1]);
    // Friday's yield is published on Monday.
    expect(atCloses(await daily('DGS10'), ['01-05', '01-07', '01-08'])).toEqual([1, 1, 2]);
  });

  test('a close holds while the market is shut, and goes stale when the series stops', async () => {
    const index = await read('date,x', '2024-01-03,100', '2024-01-04,101', '2024-01-05,102', '2024-01-09,99');
    expect(atCloses(index, ['01-02', '01-05', '01-08', '01-09', '01-15', '02-15'], 0)).toEqual([
      NaN,
      102,
      102,
      99,
      99,
      NaN,
    ]);
  });

  test('a value is absent until released, and revised only once the revision is', async () => {
    const rows = ['2024-02-01,2024-03-12,4.0', '2024-03-01,2024-04-12,5.0', '2024-03-01,2024-05-10,4.9'];
    const late = '2024-02-01,2024-04-13,3.9';
    expect(atCloses(await read('date,known_at,x', ...rows.slice(1)), ['03-31', '04-13'])).toEqual([NaN, 5]);
    expect(atCloses(await read('date,known_at,x', ...rows, late), ['03-31', '04-13', '05-11'])).toEqual([4, 5, 4.9]);
  });

  test('a month is not known at its start, even in a daily file', async () => {
    const monthly = await read('DATE,INDPRO', 'Jan 2024,1', 'Feb 2024,2', 'Mar 2024,3');
    // 62 days after January's end is the close of 2 April.
    expect(atCloses(monthly, ['04-01', '04-02', '04-30', '05-01'])).toEqual([NaN, 1, 1, 2]);
    expect(atCloses(monthly, ['01-31', '02-01'], HOUR)).toEqual([NaN, 1]);
    expect(atCloses(await read('date,x', '2023Q3,1', '2023-Q4,2', 'Q1 2024,3'), ['03-30', '03-31'], 0)).toEqual([2, 3]);
    const days = Array.from({ length: 91 }, (_, day) => new Date(START + day * DAY).toISOString().slice(0, 10));
    const mixed = await read('date,x,y', ...days.map((day) => `${day},${day.endsWith('01') ? day[6] : ''},0`));
    expect(atCloses(mixed, ['04-01', '04-02'])).toEqual([NaN, 1]);
  });

  test('a release with only a date is unknown until that day has ended', async () => {
    expect(atCloses(await read('period,release_date,x', '2024-03-01,2024-04-12,5'), ['04-11', '04-12'])).toEqual([
      NaN,
      5,
    ]);
    for (const midnight of ['2024-04-12 00:00:00', Date.parse('2024-04-12')]) {
      expect(atCloses(await read('period,known_at,x', `2024-03-01,${midnight},5`), ['04-11', '04-12'])).toEqual([
        NaN,
        5,
      ]);
    }
    expect(atCloses(await read('period,known_at,x', '2024-03-01,2024-04-12T00:00Z,5'), ['04-10', '04-11'])).toEqual([
      NaN,
      5,
    ]);
  });

  test('weekly rows stay weekly in a file that later turns daily', async () => {
    const days = ['01', '08', '15', '22', '23', '24', '25', '26', '27'];
    const mixed = await read('date,x', ...days.map((day) => `2024-01-${day},${day}`));
    expect(atCloses(mixed, ['01-14', '01-15', '01-21', '01-23'])).toEqual([1, 8, 8, 22]);
  });

  test('a local day is unknown until it has ended there', async () => {
    const west = await read('date,x', '2024-01-04 00:00:00-08:00,1', '2024-01-05 00:00:00-08:00,2');
    expect(atCloses(west, ['01-04', '01-05'], 0)).toEqual([NaN, 1]);
  });

  test('hourly decisions see an hourly value six hours after its hour', async () => {
    const hourly = await read('time,x', '2024-01-01 00:00,1', '2024-01-01 01:00,2');
    expect(
      asOf(
        seriesOf(hourly, 'x'),
        floats(6, 7, 8).map((hour) => START + hour * HOUR),
      ),
    ).toEqual(floats(NaN, 1, 2));
  });

  test('no value is seen before it is known', () => {
    const rows = fc.array(fc.tuple(fc.nat(30), fc.nat(10)), { minLength: 1 });
    fc.assert(
      fc.property(rows, (pairs) => {
        pairs.sort(([a], [b]) => a - b);
        const times = floats(...pairs.map(([day]) => day * DAY));
        const knownAt = times.map((time, i) => time + pairs[i][1] * DAY);
        const dataset = {
          source: 'unknown',
          period: DAY,
          utcOffsets: [0, 0],
          times,
          knownAt,
          columns: new Map([['x', knownAt]]),
        };
        const decisions = new Float64Array(42).map((_, day) => day * DAY);
        const seen = asOf(seriesOf(dataset, 'x'), decisions);
        expect(seen.some((known, day) => known > decisions[day])).toBe(false);
        expect(seen.some(Number.isFinite)).toBe(true);
      }),
    );
  });
});

test('columns rewritten with hindsight stay out unless they are named', async () => {
  const dataset = await read('time,TxCnt,FlowInExNtv,AssetCompletionTime,AdrActCnt', '2024-01-01,1,2,3,4');
  expect(chosenColumns(dataset, {})).toEqual(['AdrActCnt', 'TxCnt']);
  expect(chosenColumns(dataset, { columns: ['flowinexntv'] })).toEqual(['FlowInExNtv']);
  expect(() => chosenColumns(dataset, { columns: ['nope'] })).toThrow('no column of numbers named "nope"');
});

describe('bars', () => {
  test('a gap is reported', () => {
    expect(describeGaps(gapsIn(barsAt([1, 2], [16, 18]).times, DAY))).toBe('1 row missing: 2024-01-18');
  });

  test('finer bars join, and a day without its last hour has no close', () => {
    const hours = new Float64Array(47).map((_, hour) => hour);
    const daily = resample(
      barsFrom(HOUR, (field) => (field === 'times' ? hours.map((hour) => START + hour * HOUR) : hours)),
      DAY,
    );
    expect(daily).toEqual({
      bar: DAY,
      times: floats(START),
      open: floats(0),
      high: floats(23),
      low: floats(0),
      close: floats(23),
      volume: floats(276),
    });
    expect(() => resample(barsAt([1, 2]), HOUR)).toThrow('cannot make 1h bars');
  });

  test('stretches of one market join, and different markets do not', () => {
    expect(joinBars([barsAt([3, 4], [2, 3]), barsAt([1, 2, 3])], ['a', 'b'])).toEqual(barsAt([1, 2, 3, 4]));
    expect(() => joinBars([barsAt([1]), barsAt([2])], ['a', 'b'])).toThrow('different closes for 2024-01-01');
  });

  test('a row without a close is skipped and reported', async () => {
    const { bars, findings } = barsOf(await read('date,close', '2024-01-01,0', '2024-01-02,3'));
    expect([bars.close, findings.map(({ code }) => code)]).toEqual([floats(3), ['no-close']]);
  });
});

test.each([
  [{ symbol: 'XBT/USD', name: 'eth.csv' }, 'BTC'],
  [{ symbol: 'BINANCE:PEPEUSDT', name: 'a.csv' }, 'PEPE'],
  ...['BTCFDUSD', 'tBTCUSD', 'XXBTZUSD', 'BTC-PERP', 'BTC/JPY'].map((symbol) => [{ symbol, name: 'a.csv' }, 'BTC']),
  [{ name: 'yahoo_BTC-USD.csv' }, 'BTC'],
  [{ name: 'Bitcoin Historical Data.csv' }, 'BTC'],
  [{ name: 'AVAXUSDT-1h.csv' }, 'AVAX'],
  [{ name: 'sample_method.csv' }, 'unnamed'],
])('%o is %s', (file, coin) => expect(coinOf(file)).toBe(coin));

test('the store gives back what it was given, under one id', async () => {
  const workspace = await Workspace.open(folder());
  const dataset = await read(
    'date,known_at,time ahead,"a, b"',
    '2024-01-01,2024-01-03,1.5,',
    '2024-01-02,2024-01-04,,-2',
  );
  const id = datasetId(dataset);
  await saveDatasets(workspace, [dataset]);
  expect(await loadDataset(workspace, id)).toEqual(dataset);
  await saveDatasets(workspace, [{ ...dataset }]);
  expect(await storedIds(workspace)).toEqual([id]);
});

describe('the simulator', () => {
  const movesOf = ({ bars: { open, close } }) => close.map((price, day) => Math.log(price / open[day]));
  const hitRate = (market) =>
    mean(
      movesOf(market)
        .subarray(2)
        .map((move, day) => move > 0 === market.metrics.whale_flow[day] > 0),
    );

  test('has fat tails, clustered volatility, trending metrics and no momentum', () => {
    const market = simulateMarket({ days: 10_000 });
    const moves = movesOf(market);
    const lagged = (series) => correlation(series.subarray(1), series.subarray(0, -1));
    expect(mean(moves.map((move) => move ** 4)) / sampleDeviation(moves) ** 4).toBeGreaterThan(6);
    expect(lagged(moves.map(Math.abs))).toBeGreaterThan(0.15);
    expect(Math.abs(lagged(moves.map(Math.sign)))).toBeLessThan(0.03);
    expect(lagged(market.metrics.hash_rate)).toBeGreaterThan(0.98);
    const { open, high, low, close } = market.bars;
    expect(
      high.every((top, day) => top >= Math.max(open[day], close[day]) && low[day] <= Math.min(open[day], close[day])),
    ).toBe(true);
  });

  test.each([0.5, 0.62])('plants a rule that is right %d of the time', (accuracy) => {
    expect(Math.abs(hitRate(simulateMarket({ days: 10_000, accuracy })) - accuracy)).toBeLessThan(0.015);
  });
});
