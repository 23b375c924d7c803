// `nopeek run btc` as a user types it, against mocks that serve the real files.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { dataShow } from '../../dist/index.js';
import { folder, MARKET, nopeek } from '../helpers.ts';
import { mockServices } from '../mocks/server.ts';

/** A file's rows, oldest first, read without nopeek. */
function rowsOf(file, date, keep = (row) => row) {
  const text = readFileSync(join(MARKET, file), 'utf8').replace(/^https:.*\n/, '');
  const { data } = Papa.parse(text, { header: true, dynamicTyping: true, skipEmptyLines: true });
  return data.map((row) => ({ ...keep(row), time: +new Date(row[date]) })).sort((a, b) => a.time - b.time);
}
const valuesOf = (file, date, column) => rowsOf(`${file}.csv`, date, (row) => ({ value: row[column] }));

function realWorld() {
  const series = (file, date, valueIn) => {
    const values = new Map(rowsOf(`onchain/${file}.csv`, date).map((row) => [row.time, valueIn(row)]));
    return { at: (time) => values.get(time) };
  };
  const network = (valueIn) => series('brk_btc_addresses_hashrate', 'date', valueIn);
  const supply = network((row) => row['Bitcoin Supply']);
  const valuation = (column) => series('brk_btc_thermocap_mvrv', 'time', (row) => row[column] * supply.at(row.time));
  const bands = rowsOf('onchain/coindesk_btc_balance_bands.csv', 'TIME');
  const band = (from) => {
    const counts = new Map(
      bands.filter(({ FROM }) => FROM === from).map((row) => [1000 * row.TIME, row.ADDRESSESCOUNT]),
    );
    return { at: (time) => counts.get(time) };
  };
  const names =
    '1m_to_10m_sats 10m_to_100m_sats 1_to_10_btc 10_to_100_btc 100_to_1k_btc 1k_to_10k_btc 10k_to_100k_btc over_100k_btc';
  const candle = ({ Open, High, Low, Close, ...row }) => ({
    open: Open,
    high: High,
    low: Low,
    close: Close,
    volume: row['Volume BTC'],
  });
  return {
    now: Date.now(),
    candles: { 'BTC 1d': rowsOf('ohlcv/Binance_BTCUSDT_d.csv', 'Unix', candle) },
    coinMetrics: { btc: rowsOf('onchain/coinmetrics_btc.csv', 'time') },
    // The files have no SOPR, supply by age or M2, so those series are missing, as a renamed one would be.
    bitview: {
      circulating_supply: supply,
      market_cap: network((row) => row['Bitcoin Market Cap']),
      hashrate: network((row) => row['Hash Rate (H/s)']),
      mvrv: series('brk_btc_thermocap_mvrv', 'time', (row) => row.mvrv_ratio),
      realized_cap: valuation('realized_price'),
      thermo_cap: valuation('thermocap_price'),
      ...Object.fromEntries(
        names.split(' ').map((name, i) => [`balance_${name}_address_count`, band(Number(`1e${i - 2}`))]),
      ),
    },
    fearGreed: valuesOf('sentiment/fear_greed', 'date', 'fng'),
    views: { Bitcoin: valuesOf('sentiment/wikipedia_pageviews_bitcoin', 'Date', 'Bitcoin') },
    fred: {
      DGS10: valuesOf('macro/fred_DGS10', 'observation_date', 'DGS10'),
      VIXCLS: valuesOf('macro/vix', 'DATE', 'CLOSE'),
      SP500: valuesOf('macro/sp500', 'Date', 'Close'),
      DTWEXBGS: valuesOf('macro/dxy', 'date', 'dxy'),
    },
  };
}

test('`run btc` fetches, studies and reports, and the two vendors agree on what is derived', async () => {
  const { env } = await mockServices(realWorld());
  const cwd = folder();
  const { status, stdout, stderr } = await nopeek(['run', 'btc', '--trials', '2', '--seeds', '1', '--json'], {
    cwd,
    env,
  });
  expect([status, stderr]).toEqual([0, expect.stringContaining('Fetching data')]);
  const { verdict, dates, inputs, findings, report } = JSON.parse(stdout);
  expect([verdict, dates.first, dates.last, inputs.length]).toEqual(['no-edge', '2017-08-17', '2026-04-26', 9]);
  expect(findings.filter(({ code }) => code === 'source-failed')).toHaveLength(1);
  expect(readFileSync(report, 'utf8')).toContain('fred:M2SL is left out');

  const [ours, theirs] = await Promise.all(
    ['coin-metrics:BTC', 'bitview:BTC'].map((file) => dataShow({ dir: join(cwd, '.nopeek'), file })),
  );
  const published = await dataShow({ file: join(MARKET, 'onchain/brk_btc_addresses_hashrate.csv') });
  const apart = (name, other, column = name) => {
    const rows = new Map(Array.from(other.times, (time, row) => [time, other.values.get(column)[row]]));
    const errors = ours.values.get(name).map((value, row) => Math.abs(value / rows.get(ours.times[row]) - 1));
    const sorted = errors.filter(Number.isFinite).sort();
    return sorted[sorted.length >> 1];
  };
  for (const name of ['realized_cap', 'nupl', 'thermocap', 'hash_rate_30d'])
    expect(apart(name, theirs), name).toBeLessThan(0.03);
  expect(apart('hash_ribbon', published, 'Hash Ribbon 30D / 60D')).toBeLessThan(0.01);
});
