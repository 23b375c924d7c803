import { utimesSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { InputError } from '../src/core/errors.ts';
import { DAY, formatTime } from '../src/core/time.ts';
import { barsOf, oneMarket } from '../src/data/bars.ts';
import { readDataset } from '../src/data/files/read.ts';
import { fileWith, floats, START } from './helpers.ts';

const read = (content, name) => readDataset(fileWith(content, name));
const content = ({ times, columns }) => ({
  times: [...times].map(formatTime),
  ...Object.fromEntries([...columns].map(([name, values]) => [name, [...values]])),
});

const DAYS = ['2024-01-12', '2024-01-13', '2024-01-14'];
const TIMES = DAYS.map(Date.parse);
const [close, volume] = [
  [1.234, 1250, 1190.25],
  [10, NaN, 30],
];
const CSV = 'date,close,volume\n2024-01-12,1.234,10\n2024-01-13,1250,\n2024-01-14,1190.25,30\n';
const RECORDS = DAYS.map((date, i) => ({ date, close: close[i], volume: volume[i] }));
const keyed = (keys, values) => Object.fromEntries(keys.map((key, i) => [key, values[i]]));
const json = JSON.stringify;
const workbook = (...sheets) =>
  writeWorkbook(sheets.map((data, i) => ({ sheet: `Sheet ${i}`, data, dateFormat: 'dd/mm/yyyy' }))).toBuffer();
const SHEET = [
  ['Prices'],
  [],
  ['date', 'close', 'volume'],
  ...TIMES.map((time, i) => [new Date(time), close[i], volume[i] || null]),
];
const parquet = (time) =>
  new Uint8Array(
    parquetWriteBuffer({
      rowGroupSize: 2,
      columnData: [
        { name: 'close', data: close },
        { name: 'volume', data: [10n, null, 30n] },
        { name: time, data: TIMES.map((each) => new Date(each)) },
      ],
    }),
  );

test.each(
  Object.entries({
    'gzip.csv.gz': () => gzipSync(CSV),
    'utf-16.tsv': () => Buffer.from(`\uFEFF${CSV.replaceAll(',', '\t')}`, 'utf16le'),
    'records.json': () => json(RECORDS, null, 2),
    'wrapped.JSON': () => json({ status: { codes: [0] }, data: { quotes: RECORDS } }),
    'nested.json': () => json(RECORDS.map(({ date, ...USD }) => ({ date, quote: { USD } }))),
    'lines.jsonl.gz': () => gzipSync(`${RECORDS.map((record) => json(record)).join('\r\n\n')}\n`),
    'lines-that-omit-keys.json': () =>
      [{ date: DAYS[1], close: 1250 }, RECORDS[0], RECORDS[2]].map((record) => json(record)).join('\n'),
    'python.json': () => json(RECORDS).replace('null', 'NaN'),
    'arrays.json': () => json([['date', 'close', 'volume'], ...RECORDS.map(Object.values)]),
    'columns.json': () => json({ date: DAYS, close, volume }),
    'pandas.json': () => json({ close: keyed(TIMES, close), volume: keyed(TIMES, volume) }),
    'pandas-numbered.json': () => json({ date: { ...TIMES }, close: { ...close }, volume: { ...volume } }),
    'pandas-index.json': () =>
      json(
        keyed(
          DAYS,
          close.map((price, i) => ({ '4. close': `${price}`, '5. volume': volume[i] })),
        ),
      ),
    'pandas-split.json': () =>
      json({ columns: ['close', 'volume'], index: TIMES, data: close.map((price, i) => [price, volume[i]]) }),
    'yahoo.json': () =>
      json({
        chart: {
          result: [{ timestamp: TIMES.map((time) => time / 1000), indicators: { quote: [{ close, volume }] } }],
        },
      }),
    'table.parquet': () => parquet('date'),
    'index.parquet': () => parquet('__index_level_0__'),
    'book.xlsx': () => workbook([['Read me']], SHEET),
  }),
)('%s reads as its CSV does', async (name, make) => {
  expect(content(await read(await make(), name))).toEqual({ times: DAYS, close, volume });
});

test("a workbook's times of day join their dates, and its release dates count from the day's end", async () => {
  const hour = (n) => ({ value: n / 24, type: Number, format: 'hh:mm' });
  const rows = [1, 2, 3].map((n) => [new Date(TIMES[0]), hour(n), new Date(TIMES[1]), n]);
  const { times, knownAt } = await read(await workbook([['Date', 'Time', 'known_at', 'x'], ...rows]), 'a.xlsx');
  expect([formatTime(times[1]), knownAt[1]]).toEqual(['2024-01-12T02:00:00Z', TIMES[2]]);
});

test("pandas's Parquet keeps its local days and its tickers", async () => {
  const columnData = [
    { name: "('Close', 'AAPL')", data: close },
    { name: 'Date', data: DAYS.map((day) => new Date(`${day}T00:00-05:00`)) },
  ];
  const pandas = json({ columns: [{ field_name: 'Date', metadata: { timezone: 'America/New_York' } }] });
  const dataset = await read(
    new Uint8Array(parquetWriteBuffer({ columnData, kvMetadata: [{ key: 'pandas', value: pandas }] })),
    'a.parquet',
  );
  expect([content(dataset), dataset.symbol]).toEqual([{ times: DAYS, Close: close }, 'AAPL']);
});

test("CoinGecko's points close the day before, and its current price is no bar", async () => {
  const points = [...TIMES.map((time) => time + DAY), TIMES[2] + 1.6 * DAY].map((time, i) => [time, i]);
  const dataset = await read(json({ prices: points, market_caps: points, total_volumes: points }), 'chart.json');
  expect([content(dataset).times, content(dataset).prices, dataset.findings[0].code]).toEqual([
    DAYS,
    [0, 1, 2],
    'unfinished',
  ]);
});

test("Glassnode's and FRED's replies are recognised, and a download's date is no vintage", async () => {
  expect((await read(json(TIMES.map((time) => ({ t: time / 1000, v: 1 }))), 'mvrv.json')).source).toBe('glassnode');
  const fred = (vintages) =>
    read(
      json({
        observations: DAYS.map((date, i) => ({
          realtime_start: vintages[i],
          realtime_end: '9999-12-31',
          date,
          value: '1',
        })),
      }),
      'a.json',
    );
  expect(await fred(Array(3).fill('2024-06-01'))).toMatchObject({ source: 'fred', knownAt: undefined });
  expect((await fred(DAYS)).knownAt).toEqual(floats(...TIMES.map((time) => time + DAY)));
});

test.each([
  ['a.csv.gz', () => gzipSync(CSV).subarray(0, 40), /not a whole gzip file/],
  ['a.csv', () => gzipSync(CSV), /end its name in \.gz/],
  ['a.json', () => json(RECORDS).slice(0, -5), /not a JSON document/],
  ['a.json', () => ' ', /is empty/],
  ['a.json', () => '{"error":"no such coin"}', /no column of dates/],
  ['a.jsonl', () => `${json(RECORDS[0])}\n${json(RECORDS[1])}\n{"date`, /line 3 is not a line of JSON/],
  [
    'a.json',
    () =>
      json([
        [TIMES[0], 1],
        [TIMES[1], 2],
        [TIMES[1], 3],
      ]),
    /give different values for 2024-01-13/,
  ],
  ['a.parquet', () => CSV, /not a Parquet file/],
  ['a.xlsx', () => CSV, /not a workbook/],
  ['a.xlsx', () => workbook(SHEET, SHEET), /several sheets: "Sheet 0", "Sheet 1"/],
  ['a.xls', () => CSV, /Save it as \.xlsx or CSV/],
  ['a.zip', () => CSV, /Unpack it/],
])('a bad %s is refused with its cause', async (name, make, message) => {
  const error = await read(await make(), name).catch((thrown) => thrown);
  expect([error instanceof InputError, error.message]).toEqual([true, expect.stringMatching(message)]);
});

test('a bar is unfinished if the file was saved during it, however long ago', async () => {
  const file = fileWith(CSV);
  const lengthIfSaved = async (time) => {
    utimesSync(file, new Date(time), new Date(time));
    return (await readDataset(file)).times.length;
  };
  expect([
    await lengthIfSaved(TIMES[2] + DAY / 2),
    await lengthIfSaved(TIMES[2] + DAY),
    await lengthIfSaved(1000),
  ]).toEqual([2, 3, 3]);
});

describe('a long table', () => {
  const lines = (...all) => read(all.join('\n'));

  test('gives any wide table back, in any order of rows', () => {
    const cell = fc.option(fc.integer(), { nil: NaN });
    const wide = fc.array(fc.tuple(fc.integer(), cell, cell), { minLength: 1, maxLength: 8 });
    return fc.assert(
      fc.asyncProperty(wide, fc.func(fc.integer()), async (drawn, rank) => {
        const table = [[1, 2, 3], ...drawn];
        const times = table.map((_, day) => formatTime(START + day * DAY));
        const rows = table.flatMap((row, day) =>
          row.flatMap((value, i) => (Number.isNaN(value) ? [] : `${times[day]},${i + 1}M,${value}`)),
        );
        const dataset = await lines('date,tenor,value', ...rows.sort((a, b) => rank(a) - rank(b)));
        expect(content(dataset)).toEqual({
          times,
          ...keyed(
            ['1M', '2M', '3M'],
            [0, 1, 2].map((i) => table.map((row) => row[i])),
          ),
        });
      }),
    );
  });

  test('may have several labels under any name, or bands as numbers', async () => {
    const rows = DAYS.flatMap((date, day) => [0, 1, 2, 3].map((i) => ({ date, i, n: 10 * day + i })));
    const labelled = await lines(
      'date,where,what,x',
      ...rows.map(({ date, i, n }) => `${date},${'ab'[i >> 1]},${'cd'[i % 2]},${n}`),
    );
    expect(content(labelled)).toEqual({
      times: DAYS,
      'a c x': [0, 10, 20],
      'a d x': [1, 11, 21],
      'b c x': [2, 12, 22],
      'b d x': [3, 13, 23],
    });
    const banded = await lines('date,id,from,to,n', ...rows.map(({ date, i, n }) => `${date},7,${i},${i + 1},${n}`));
    expect([banded.columns.size, content(banded)['from 2 to 3 n']]).toEqual([4, [2, 12, 22]]);
  });

  test('takes a label in any spelling', async () => {
    const dataset = await lines('date,coin,x', '2024-01-01,BTC,1', '2024-01-01,ETH,2', '2024-01-02, btc.,3');
    expect(content(dataset)).toMatchObject({ 'BTC x': [1, 3], 'ETH x': [2, NaN] });
  });

  test('keeps series with release times of their own apart', async () => {
    const dataset = await lines('date,series,known_at,value', '2024-01-01,a,2024-01-05,1', '2024-01-01,b,2024-01-09,2');
    expect(content(dataset)).toMatchObject({ a: [1, NaN], b: [NaN, 2] });
  });

  test('does not hide a conflict', async () => {
    const days = Array.from({ length: 9 }, (_, day) => `2024-01-0${day + 1},ok,${day % 2},${day}`);
    await expect(lines('date,note,flag,x', ...days, '2024-01-01,odd,1,5')).rejects.toThrow(
      'rows 2 and 11 give different values',
    );
    await expect(lines('date,coin,x', '2024-01-01,a,1', '2024-01-01,b,2', '2024-01-01,a,3')).rejects.toThrow(
      'rows 2 and 4',
    );
  });

  test.each([
    ['rows', ['date,symbol,close', '2024-01-01,BTC-USD,1', '2024-01-01,ETH-USD,2', '2024-01-02,ETH-USD,3']],
    [
      'rows that share no day',
      [
        'date,symbol,close',
        '2024-01-01,BTC-USD,1',
        '2024-01-02,BTC-USD,1',
        '2024-01-03,ETH-USD,2',
        '2024-01-04,ETH-USD,3',
      ],
    ],
    ...['BTC-USD,ETH-USD', 'BTC-USD_close,ETH-USD_close', 'Close BTC-USD,Close ETH-USD'].map((names) => [
      names,
      [`date,${names}`, '2024-01-01,1,2', '2024-01-02,1,3'],
    ]),
    ['columns', ['Price,Close,Close', 'Ticker,BTC-USD,ETH-USD', 'Date,,', '2024-01-01,1,2', '2024-01-02,,3']],
  ])('with coins in %s gives the prices of the one that is named', async (_, all) => {
    const dataset = await lines(...all);
    expect(barsOf(oneMarket(dataset, 'eth')).bars.close).toEqual(floats(2, 3));
    expect(() => oneMarket(dataset, undefined)).toThrow('has prices for BTC-USD, ETH-USD. Choose one with --coin');
  });
});
