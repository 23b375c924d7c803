import { join } from 'node:path';
import { expect, test } from 'vitest';
import { range } from '../../src/core/arrays.ts';
import { barsOf } from '../../src/data/bars.ts';
import { coinOf } from '../../src/data/coin.ts';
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
