import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { range } from '../../src/core/arrays.ts';
import { DAY } from '../../src/core/time.ts';
import { barsOf, resample } from '../../src/data/bars.ts';
import { coinOf } from '../../src/data/coin.ts';
import { PRICE_FIELDS } from '../../src/data/files/names.ts';
import { readDataset } from '../../src/data/files/read.ts';
import { columnsAsOf } from '../../src/data/panel.ts';
import { summarise } from '../../src/data/summary.ts';
import { FEATURE_SETS, featureRows } from '../../src/features/matrix.ts';
import { rowsAt } from '../../src/features/rows.ts';
import { boosting, LIGHTGBM_DEFAULTS } from '../../src/models/boosting.ts';
import { lossesOf } from '../../src/stats/loss.ts';
import { mean } from '../../src/stats/moments.ts';
import { Random } from '../../src/stats/random.ts';
import { expected, folder, MARKET, nopeek, tableOf } from '../helpers.ts';

const read = (file) => readDataset(join(MARKET, file));

// Rows, dates and gaps are those that the data's own notes give.
test.each([
  ['ohlcv/Binance_BTCUSDT_d.csv', 'BTC', '1d', 3167, '2017-08-17', 8],
  ['ohlcv/Binance_SHIBUSDT_d.csv', 'SHIB', '1d', 1099, '2021-05-10', 0],
  ['ohlcv/yahoo_BTC-USD.csv', 'BTC', '1d', 4213, '2014-09-17', 0],
  ['ohlcv/coinmarketcap_BTC.csv', 'BTC', '1d', 1856, '2020-07-31', 0],
  ['ohlcv/investing_BTC.csv', 'BTC', '1d', 2892, '2017-01-29', 0],
  ['ohlcv/BTCUSD_1h.csv', 'BTC', '1h', 32_659, '2018-05-15T06:00:00Z', 0],
  ['ohlcv/binance_AMPUSDT_1h_close.csv', 'AMP', '1h', 31_156, '2021-11-23T06:00:00Z', 1],
  ['formats/kraken_XBTUSD_1440.csv', 'BTC', '1d', 2722, '2013-10-06', 12],
  ['formats/yfinance_ticker_row.csv', 'BTC', '1d', 400, '2018-01-01', 0],
  ['formats/coingecko_eth.csv', 'ETH', '1d', 1000, '2015-08-06', 1],
])('%s', async (file, coin, period, rows, from, missing) => {
  const dataset = await read(file);
  expect(summarise(dataset)).toMatchObject({ period, rows, from, gaps: { missing } });
  expect([coinOf(dataset), barsOf(dataset).bars.close.length]).toEqual([coin, rows]);
});

const listed = readFileSync(join(MARKET, 'README.md'), 'utf8').matchAll(
  /^\| `((?:onchain|ohlcv|macro|sentiment|formats)\/[^`]+)` .* \| ([\d-]{10})\.\.([\d-]{10}) \| ([\d,]+) \|/gm,
);
// Bands come ten to a day, and CoinGecko's stamps are the ends of its days.
const AS_READ = {
  'onchain/coindesk_btc_balance_bands.csv': { rows: 1860 },
  'formats/coingecko_eth.csv': { from: '2015-08-06', to: '2018-05-02' },
};

test.each(Array.from(listed, (match) => match.slice(1)))(
  '%s imports with no flags, %s to %s',
  async (file, from, to, rows) => {
    const summary = summarise(await read(file));
    expect({ from: summary.from.slice(0, 10), to: summary.to.slice(0, 10), rows: summary.rows }).toEqual({
      ...{ from, to, rows: Number(rows.replace(',', '')) },
      ...AS_READ[file],
    });
  },
);

test.each([
  ['ohlcv/BTCUSD_1h.csv', 'swapped-volumes', '20,143 rows, 2018-05-15T06:00:00Z to 2020-10-12T08:00:00Z'],
  ['formats/yfinance_SHIB_rounded.csv', 'rounded-prices', ''],
  ['macro/gold_futures.csv', 'close-outside-range', ''],
  ['onchain/coindesk_btc_balance_bands.csv', 'long-format', '10 series'],
  ['onchain/coinmetrics_charts_eth_ltc_utf16.tsv', 'stale', 'ETH / Mean Hash Rate'],
  ['onchain/coinmetrics_charts_eth_ltc_utf16.tsv', 'withheld-columns', 'Exchange Deposits'],
])('%s is reported for %s', async (file, code, words) => {
  expect(summarise(await read(file)).findings).toContainEqual({ code, message: expect.stringContaining(words) });
});

test("the influencers' misnamed prices are refused, and the collapse of 2020 is not seen before it was published", async () => {
  await expect(read('../text/posts/influencers-daily-btc-2023.csv')).rejects.toThrow('misnamed columns');
  const { bars } = barsOf(await read('ohlcv/Binance_BTCUSDT_d.csv'));
  const [gdp] = columnsAsOf(bars, await read('onchain/coinmetrics_btc_30metrics_merged.csv'), { columns: ['RGDP_US'] });
  // The quarter ends on 30 June, and 62 days later is the close of 31 August.
  expect(bars.times[gdp.values.indexOf(19_034.83)]).toBe(Date.UTC(2020, 7, 31));
});

test("hourly bars join to the exchange's daily ones", async () => {
  const joined = resample(barsOf(await read('formats/binance_spot_klines_1h_2023-01.csv')).bars, DAY);
  const { bars } = barsOf(await read('ohlcv/Binance_BTCUSDT_d.csv'));
  const start = bars.times.indexOf(joined.times[0]);
  for (const field of PRICE_FIELDS) expect(joined[field]).toBeNear(bars[field].subarray(start, start + 31));
});

test("Coin Metrics' price reaches the panel a day after Binance's close, and negative oil does no harm", async () => {
  const { bars } = barsOf(await read('ohlcv/Binance_BTCUSDT_d.csv'));
  const [price] = columnsAsOf(bars, await read('onchain/coinmetrics_btc.csv'), { columns: ['PriceUSD'] });
  const crash = bars.times.indexOf(Date.UTC(2020, 2, 12));
  expect([price.values[crash] / bars.close[crash - 1], price.values[crash + 1] / bars.close[crash]]).toBeNear(
    [1, 1],
    0.05,
  );

  const columns = columnsAsOf(bars, await read('macro/wti_spot.csv'), {});
  const day = bars.times.indexOf(Date.UTC(2020, 3, 21));
  expect(columns[0].values[day]).toBe(-36.98);
  expect(featureRows({ ...bars, columns }, [FEATURE_SETS.columns]).values[3 * day]).toBeLessThan(-3);
});

// The same rows and settings as in bench/peers/expected.py.
test.each(expected('lightgbm').real)(
  "on $coin, the booster's held-out loss is within 1% of LightGBM's",
  async (reference) => {
    const { open, high, low, close, volume } = barsOf(await read(`ohlcv/Binance_${reference.coin}USDT_d.csv`)).bars;
    const logRatio = (top, bottom, lag = 0) => top.map((value, i) => Math.log(value / bottom[i - lag]));
    const series = [logRatio(close, open), logRatio(high, low), logRatio(volume, volume, 1)];
    const x = Array.from(range(10, 2530), (bar) =>
      series.flatMap((values) => [...values.slice(bar - 9, bar + 1).reverse()]),
    );
    const params = { ...LIGHTGBM_DEFAULTS, leaves: 8, rate: 0.03, minLeaf: 40 };
    for (const [kind, outcome] of [
      ['probability', series[0].map((move) => move > 0)],
      ['return', series[1]],
    ]) {
      const { rows, outcomes } = tableOf(x, outcome.slice(11, 1901), kind);
      const [state] = await boosting.fit(
        rowsAt(rows, range(0, 1890)),
        outcomes,
        [{ params, random: new Random() }],
        () => {},
      );
      const loss = mean(
        lossesOf(kind, outcome.slice(1901, 2531), await boosting.predict(state, rowsAt(rows, range(1890, 2520)))),
      );
      expect(Math.abs(loss / reference[kind] - 1)).toBeLessThan(0.01);
    }
  },
);

test('the main job, with the default study', async () => {
  const cwd = folder();
  const others = ['onchain/coinmetrics_btc.csv', 'macro/vix.csv', 'sentiment/fear_greed.csv'];
  const args = [
    '--prices',
    join(MARKET, 'ohlcv/Binance_BTCUSDT_d.csv'),
    ...others.flatMap((file) => ['--with', join(MARKET, file)]),
  ];
  const searched = JSON.parse((await nopeek(['run', ...args, '--json'], { cwd })).stdout);
  expect(searched).toMatchObject({
    coin: 'BTC',
    verdict: 'no-edge',
    trials: 90,
    holdout: null,
    validation: { n: 1583 },
  });
  expect(searched.inputs.map(({ source }) => source)).toEqual(['unknown', 'Coin Metrics', 'unknown', 'Fear & Greed']);
  expect(searched.findings.map(({ code }) => code)).toEqual(['gaps', 'withheld-columns', 'stale', 'stale']);
  const revealed = JSON.parse((await nopeek(['reveal', '--json'], { cwd })).stdout);
  // Of 634 rows, the last and the five before a gap have no outcome.
  expect(revealed).toMatchObject({
    basis: 'holdout',
    validation: searched.validation,
    holdout: { from: '2024-07-24', n: 628 },
  });
});
