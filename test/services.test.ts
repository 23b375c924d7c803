// Expected times are worked by hand from each service's stated lag.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DAY, HOUR } from '../src/core/time.ts';
import { asOf, seriesOf } from '../src/data/as-of.ts';
import { Versions } from '../src/data/services/versions.ts';
import { dataFetch, dataShow } from '../src/index.ts';
import { floats, folder } from './helpers.ts';
import { mockServices } from './mocks/server.ts';
import { day, simulatedWorld } from './mocks/world.ts';

async function setUp(keys = {}) {
  const world = simulatedWorld();
  const mock = await mockServices(world, keys);
  const dir = folder();
  /** Fetches a feed, and gives it as the store then holds it. */
  const fetched = async (feed, options) => {
    const { datasets } = await dataFetch({ dir, feeds: [feed], network: mock.network, ...options });
    return { ...(await dataShow({ dir, file: datasets[0].id })), ...datasets[0] };
  };
  return { world, mock, fetched };
}

/** Each version of a column's value for one period, as `[known at, value]`. */
const versionsOf = ({ times, knownAt, values }, column, time) =>
  [...times.keys()]
    .filter((row) => times[row] === time && !Number.isNaN(values.get(column)[row]))
    .map((row) => [knownAt[row], values.get(column)[row]]);

const KEYS = { FRED_API_KEY: 'a-secret-key', GLASSNODE_API_KEY: 'a-secret-key' };

describe('Binance', () => {
  test('pages to the end, leaves the open candle, and later asks only for what is new', async () => {
    const { world, mock, fetched } = await setUp();
    const candles = world.candles['BTC 1d'];
    const first = await fetched('binance:btc');
    expect([first.name, first.rows]).toEqual(['binance:BTC', 1100]);
    expect([...first.values.get('close')]).toEqual(candles.slice(0, 1100).map(({ close }) => close));
    expect((await fetched('binance:BTC')).id).toBe(first.id);
    // A clock that runs a little fast must not close the candle.
    world.now = day(1101) + 200;
    expect((await fetched('binance:BTC')).rows).toBe(1100);

    candles[1100].close *= 1.001;
    world.now = day(1101, 1);
    mock.calls.length = 0;
    const second = await fetched('binance:BTC');
    expect([second.rows, second.revisions, second.values.get('close')[1100]]).toEqual([1101, 0, candles[1100].close]);
    expect(mock.calls.map(({ query }) => Number(query.startTime))).toEqual([day(1069), day(1101) + 1]);
  });

  test('follows MATIC to POL', async () => {
    const { world, fetched } = await setUp();
    const all = world.candles['BTC 1d'];
    Object.assign(world.candles, { 'MATIC 1d': all.slice(0, 500), 'POL 1d': all.slice(503) });
    expect(await fetched('binance:MATIC')).toMatchObject({
      rows: 1097,
      gaps: { missing: 3 },
      findings: [{ code: 'renamed' }],
    });
  });

  test('an unknown coin or candle is bad input', async () => {
    const { fetched } = await setUp();
    await expect(fetched('binance:NOPE')).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringContaining('Invalid symbol'),
    });
    await expect(fetched('binance:ETHBTC')).rejects.toThrow("not a coin's ticker");
    await expect(fetched('binance:BTC:7m')).rejects.toThrow('Take one of 1d, 4h, 1h, 15m');
  });
});

test("Kraken's 720 candles build up, and its errors with status 200 are errors", async () => {
  const { world, mock, fetched } = await setUp();
  const first = await fetched('kraken:BTC');
  expect([first.rows, first.values.get('volume')[718]]).toEqual([719, world.candles['BTC 1d'][1099].volume]);
  world.now += 10 * DAY;
  mock.interfere = () => (mock.calls.length === 2 ? { body: { error: ['EGeneral:Too many requests'] } } : undefined);
  expect((await fetched('kraken:BTC')).rows).toBe(729);
  await expect(fetched('kraken:NOPE')).rejects.toThrow('Unknown asset pair');
});

describe('Coin Metrics', () => {
  test('pages from the start, renames, derives, and names what the plan lacks', async () => {
    const { world, mock, fetched } = await setUp();
    world.pageSize = 400;
    for (const row of world.coinMetrics.btc) delete row.BlkCnt;
    const row = world.coinMetrics.btc[1099];
    const shown = await fetched('coin-metrics:btc');
    expect([shown.rows, mock.calls.length]).toEqual([1100, 3]);
    expect(versionsOf(shown, 'mvrv', day(1099))).toEqual([[day(1100, 6), row.CapMVRVCur]]);
    expect(versionsOf(shown, 'nupl', day(1099))).toEqual([[day(1100, 6), 1 - 1 / row.CapMVRVCur]]);
    expect(shown.findings.map(({ message }) => message)).toEqual([
      'It offers no blocks for BTC.',
      expect.stringMatching(
        /^Left out of studies: exchange_inflow, exchange_outflow, exchange_supply, exchange_net_flow/,
      ),
    ]);
  });

  test('a slow day is known when it was completed, unless that is years later', async () => {
    const { world, fetched } = await setUp();
    const rows = world.coinMetrics.btc;
    rows[500].AssetEODCompletionTime = day(501, 43) / 1000;
    rows[600].AssetEODCompletionTime = day(1000) / 1000;
    const shown = await fetched('coin-metrics:btc');
    const known = (column, n) => versionsOf(shown, column, day(n))[0][0];
    // The next day's mean rests on the slow day too.
    expect([known('mvrv', 500), known('mvrv', 501), known('hash_rate_30d', 501), known('mvrv', 600)]).toEqual([
      day(501, 43),
      day(502, 6),
      day(501, 43),
      day(601, 6),
    ]);
  });

  test('a revision is a new version, known from when it was seen, and so is what follows from it', async () => {
    const { world, fetched } = await setUp();
    const [old, recent] = [world.coinMetrics.btc[100], world.coinMetrics.btc[1099]];
    recent.CapMVRVCur = 2;
    await fetched('coin-metrics:btc');
    [old.TxCnt, recent.CapMVRVCur, world.now] = [5, 4, day(1100, 20)];
    const shown = await fetched('coin-metrics:btc');
    expect(versionsOf(shown, 'nupl', day(1099))).toEqual([
      [day(1100, 6), 0.5],
      [day(1100, 20), 0.75],
    ]);
    expect(shown.revisions).toBe(1);
    expect(versionsOf(await fetched('coin-metrics:btc', { full: true }), 'transactions', day(100))[1]).toEqual([
      day(1100, 20),
      5,
    ]);
  });

  test('a half-filled row is completed, and a value that was overdue counts from when it came', async () => {
    const { world, fetched } = await setUp();
    const rows = world.coinMetrics.btc;
    [rows[1090].TxCnt, rows[1099].TxCnt, world.now] = [NaN, NaN, day(1100, 1)];
    await fetched('coin-metrics:btc');
    [rows[1090].TxCnt, rows[1099].TxCnt, world.now] = [1, 2, day(1100, 9)];
    const shown = await fetched('coin-metrics:btc');
    expect([1090, 1099].flatMap((n) => versionsOf(shown, 'transactions', day(n)))).toEqual([
      [day(1100, 9), 1],
      [day(1100, 6), 2],
    ]);
  });
});

describe('Bitview', () => {
  const at = (world, id, n) => world.bitview[id].at(day(n));

  test('aligns by position, sums bands, converts units and leaves out today', async () => {
    const { world, mock, fetched } = await setUp();
    world.bitview.balance_10k_to_100k_btc_address_count.rows[7].value = null;
    const shown = await fetched('bitview:btc');
    const whales = (n) =>
      at(world, 'balance_10k_to_100k_btc_address_count', n) + at(world, 'balance_over_100k_btc_address_count', n);
    expect([shown.times[0], shown.times.at(-1)]).toEqual([day(0), day(1099)]);
    expect([7, 8].map((n) => versionsOf(shown, 'addresses_10k', day(n)))).toEqual([[], [[day(9, 3), whales(8)]]]);
    expect(shown.values.get('hash_rate')[8] * 1e12).toBeCloseTo(at(world, 'hashrate', 8), 9);
    expect(mock.pauses).toHaveLength(mock.calls.length - 1);
    mock.calls.length = 0;
    await fetched('bitview:btc');
    expect(mock.calls).toHaveLength(1);
  });

  test('a series that is gone fails alone, and a heavy call is split', async () => {
    const { world, fetched } = await setUp();
    delete world.bitview.sopr_24h;
    world.weight = 6000;
    const { columns, findings, rows } = await fetched('bitview:btc');
    expect([rows, columns.includes('sopr'), columns.includes('mvrv')]).toEqual([1100, false, true]);
    expect(findings[0].message).toContain('no longer has sopr_24h');
  });

  test('a recomputed series is read again from its start', async () => {
    const { world, fetched } = await setUp();
    const before = at(world, 'difficulty', 3);
    await fetched('bitview:btc');
    world.bitview.difficulty.version = 2;
    world.bitview.difficulty.rows[3].value = 1;
    expect(versionsOf(await fetched('bitview:btc'), 'difficulty', day(3))).toEqual([
      [day(4, 3), before],
      [world.now, 1],
    ]);
  });
});

test("Fear & Greed's row for today is already known, and Wikimedia's comes a day late", async () => {
  const { world, mock, fetched } = await setUp();
  const mood = await fetched('fear-greed:btc');
  expect([mood.rows, versionsOf(mood, 'fear_greed', day(1100))]).toEqual([
    1101,
    [[day(1100, 1), world.fearGreed[1100].value]],
  ]);
  world.now += 5 * DAY;
  expect([(await fetched('fear-greed:btc')).gaps.missing, mock.calls.at(-1).query.limit]).toEqual([0, '37']);

  world.views['A/b_(c)?'] = world.views.Bitcoin;
  expect(versionsOf(await fetched('wikimedia:a/b (c)?'), 'views', day(9))).toEqual([
    [day(11), world.views.Bitcoin[9].value],
  ]);
  await expect(fetched('wikimedia:BITCOIN')).rejects.toThrow('check the title');
});

test('a value that several fetches found missing is known from when it came', async () => {
  const { world, fetched } = await setUp();
  const later = world.views.Bitcoin.splice(1099);
  for (const n of [1100, 1102, 1103]) {
    world.now = day(n, 5);
    if (n === 1103) world.views.Bitcoin.push(...later);
    await fetched('wikimedia:Bitcoin');
  }
  expect(versionsOf(await fetched('wikimedia:Bitcoin'), 'views', day(1099))[0][0]).toBe(day(1103, 5));
});

describe('FRED', () => {
  test('without a key, a blank is no zero, and each series has its lag', async () => {
    const { world, fetched } = await setUp();
    // Day 0 is a Friday.
    const [friday, monday, tuesday] = world.fred.DGS10;
    [monday.value, tuesday.value] = [NaN, NaN];
    const yields = await fetched('fred:dgs10');
    expect([0, 3, 4].map((n) => versionsOf(yields, 'DGS10', day(n)))).toEqual([[[day(3, 22), friday.value]], [], []]);
    const money = await fetched('fred:M2SL');
    expect([money.period, money.knownAt[0]]).toEqual(['month', day(31 + 62)]);
  });

  test('with a key, each vintage is known from the end of its day in New York', async () => {
    const { world, fetched } = await setUp(KEYS);
    world.vintages.CPI = [
      ['2023-01-01', '2023-02-14', 4],
      ['2023-02-01', '2023-03-14', 4.5],
      ['2023-03-01', '2023-04-12', 5],
      ['2023-03-01', '2023-05-10', 4.9],
    ];
    world.now = Date.parse('2023-04-20');
    await fetched('fred:CPI');
    world.now = Date.parse('2023-06-01');
    const shown = await fetched('fred:CPI');
    expect([shown.name, shown.rows, shown.revisions]).toEqual(['fred:CPI:vintages', 4, 1]);
    expect(versionsOf(shown, 'CPI', Date.parse('2023-03-01'))).toEqual([
      [Date.parse('2023-04-13T05:00Z'), 5],
      [Date.parse('2023-05-11T05:00Z'), 4.9],
    ]);
  });

  test('over 2,000 vintages come in windows and pages, and a series without any comes as it stands', async () => {
    const { world, mock, fetched } = await setUp(KEYS);
    mock.interfere = ({ query }) =>
      query.realtime_start === date(1) && query.realtime_end === date(500) ? { status: 504, body: '' } : undefined;
    const date = (n) => new Date(day(n - 1500)).toISOString().slice(0, 10);
    world.vintages.RATE = Array.from({ length: 2100 }, (_, n) => [date(n), date(n + 1), n]);
    world.pageSize = 900;
    const shown = await fetched('fred:RATE');
    expect(shown.rows).toBe(2100);
    expect(new Set(shown.knownAt.map((time, row) => time - shown.times[row]))).toEqual(new Set([2 * DAY + 5 * HOUR]));
    expect((await fetched('fred:SP500')).findings[0].code).toBe('no-vintages');
  });
});

test.each([
  ['^GSPC', 'America/New_York', '2024-01-04T14:30Z', '2024-01-04T22:00Z'],
  ['GC=F', 'America/New_York', '2024-01-04T05:00Z', '2024-01-05T06:00Z'],
  ['^AXJO', 'Australia/Sydney', '2024-01-03T23:00Z', '2024-01-04T14:00Z'],
  ['BTC-USD', 'UTC', '2024-01-04T00:00Z', '2024-01-06T00:00Z'],
])("Yahoo's %s belongs to its local day, and its live bar is left out", async (symbol, zone, opens, known) => {
  const { world, fetched } = await setUp();
  world.yahoo[symbol] = {
    zone,
    rows: [-1, 0, 1].map((n) => ({ time: Date.parse(opens) + n * DAY, close: n < 0 ? null : 7 + n })),
  };
  world.now = Date.parse(opens) + DAY + HOUR;
  const { times, knownAt, values } = await fetched(`yahoo:${symbol}`);
  expect([times, knownAt, values.get('close')]).toEqual([
    floats(Date.parse('2024-01-04')),
    floats(Date.parse(known)),
    floats(7),
  ]);
});

describe('Glassnode', () => {
  test("gives the catalogue's names, and goes on past what the plan lacks", async () => {
    const { world, mock, fetched } = await setUp(KEYS);
    world.glassnode['indicators/sopr'] = world.fearGreed.map(({ time, value }) => ({ time, v: value }));
    const shown = await fetched('glassnode:btc');
    expect([shown.columns, shown.rows, shown.knownAt[0]]).toEqual([['sopr', 'sopr_7d'], 1100, day(1, 3)]);
    expect(shown.findings[0].message).toMatch(/^It refused supply, market_cap/);
    expect(mock.calls.some(({ url }) => url.href.includes(world.key))).toBe(false);
  });

  test('any path can be named, and a point-in-time row is known when it was computed', async () => {
    const { world, fetched } = await setUp(KEYS);
    world.glassnode['a/balance_exchanges_pit'] = [{ time: day(0), o: { x: 1 }, computed_at: day(2) / 1000 }];
    world.glassnode['a/balance_exchanges'] = [{ time: day(0), v: 1 }];
    const codes = ({ findings }) => findings.map(({ code }) => code);
    const exact = await fetched('glassnode:BTC:a/balance_exchanges_pit');
    expect([versionsOf(exact, 'balance_exchanges_pit.x', day(0)), codes(exact)]).toEqual([[[day(2), 1]], ['stale']]);
    expect(codes(await fetched('glassnode:BTC:a/balance_exchanges'))).toEqual(['withheld-columns']);
  });

  test('needs a key before any call is made', async () => {
    const { mock, fetched } = await setUp();
    await expect(fetched('glassnode:btc')).rejects.toThrow('GLASSNODE_API_KEY');
    expect(mock.calls).toEqual([]);
  });
});

test('whatever is fetched later, no earlier decision sees anything else', () => {
  const fetches = fc.array(fc.array(fc.tuple(fc.nat(9), fc.nat(2)), { minLength: 1 }), { minLength: 2, maxLength: 5 });
  fc.assert(
    fc.property(fetches, (all) => {
      let stored = null;
      let seen = new Float64Array(0);
      for (const [n, cells] of all.entries()) {
        const now = (10 + n) * DAY;
        const versions = new Versions(stored);
        for (const [when, x] of new Map(cells))
          versions.add({ time: when * DAY, values: { x } }, () => (n > 0 ? now : when * DAY), now);
        stored = { ...versions.table(), source: 'unknown', period: DAY, utcOffsets: [0, 0] };
        const decisions = new Float64Array(11 + n).map((_, when) => when * DAY);
        const series = { ...seriesOf(stored, 'x'), shelfLives: stored.times.map(() => 9 * DAY) };
        expect(asOf(series, decisions).slice(0, seen.length)).toEqual(seen);
        expect(versions.latest(floats(...new Map(cells).keys()).map((when) => when * DAY)).get('x')).toEqual(
          floats(...new Map(cells).values()),
        );
        seen = asOf(series, decisions);
      }
    }),
  );
});
