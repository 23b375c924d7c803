// The market-data services as their documents and users describe them, traps included. Rows in a world are objects with
// a `time`, oldest first, and each service shows those that have begun by `world.now`.
import { DAY, parseDuration } from '../../src/core/time.ts';

const iso = (time) => new Date(time).toISOString().slice(0, 10);
const begun = (rows, { now }) => rows?.filter(({ time }) => time <= now);
const text = (value) => (Number.isFinite(value) ? String(value) : null);
const failure = (status, body) => ({ status, body });
const NOT_FOUND = failure(404, '<html>Not found</html>');

function binance({ path, query }, world) {
  if (path !== '/api/v3/klines') return NOT_FOUND;
  const rows = begun(world.candles[`${query.symbol.replace(/USDT$/, '')} ${query.interval}`], world);
  if (!rows) return failure(400, { code: -1121, msg: 'Invalid symbol.' });
  const limit = Math.min(1000, Number(query.limit ?? 500));
  const page = query.startTime
    ? rows.filter(({ time }) => time >= Number(query.startTime)).slice(0, limit)
    : rows.slice(-limit);
  const kline = ({ time, open, high, low, close, volume }) => [
    ...[time, ...[open, high, low, close, volume].map(String)],
    ...[time + parseDuration(query.interval) - 1, String(volume * close), 7, '0', '0', '0'],
  ];
  return { body: page.map(kline) };
}

function kraken({ query }, world) {
  const rows =
    query.interval === '1440' && begun(world.candles[`${query.pair.replace('XBT', 'BTC').slice(0, -3)} 1d`], world);
  if (!rows || query.pair === 'BTCUSD') return { body: { error: ['EQuery:Unknown asset pair'] } };
  const candles = rows
    .slice(-720)
    .map(({ time, open, high, low, close, volume }) => [
      time / 1000,
      ...[open, high, low, close, 1, volume].map(String),
      7,
    ]);
  return {
    body: { error: [], result: { last: candles.at(-2)[0], [`X${query.pair.replace('USD', 'ZUSD')}`]: candles } },
  };
}

const COIN_METRICS_KEYS =
  /^(assets|metrics|frequency|(start|end)_time|paging_from|page_size|next_page_token|ignore_(forbidden|unsupported)_errors)$/;

function coinMetrics({ path, query, url }, world) {
  const error = (status, type, message) => failure(status, { error: { type, message } });
  if (path !== '/v4/timeseries/asset-metrics') return NOT_FOUND;
  if (!Object.keys(query).every((key) => COIN_METRICS_KEYS.test(key)))
    return error(400, 'bad_parameter', 'Unknown parameter');
  const all = world.coinMetrics[query.assets]?.filter(({ time }) => time + DAY <= world.now) ?? [];
  const asked = query.metrics.split(',');
  const free = asked.filter((metric) => metric in (all[0] ?? {}));
  if (free.length < asked.length && query.ignore_forbidden_errors !== 'true')
    return error(403, 'forbidden', 'Paid metric');
  const rows = all.filter(({ time }) => time >= Date.parse(query.start_time ?? '2000-01-01'));
  const size = Math.min(Number(query.page_size ?? 100), world.pageSize ?? 10_000);
  const skip = Number(query.next_page_token ?? 0);
  const page =
    query.paging_from === 'start' ? rows.slice(skip, skip + size) : rows.slice(-skip - size, rows.length - skip);
  const data = page.map((row) => ({
    asset: query.assets,
    time: `${iso(row.time)}T00:00:00.000000000Z`,
    ...Object.fromEntries(free.map((metric) => [metric, text(row[metric])])),
    'FlowInExNtv-status': 'flash',
  }));
  url.searchParams.set('next_page_token', skip + size);
  const next = skip + size < rows.length ? { next_page_token: String(skip + size), next_page_url: url.href } : {};
  return { body: { data, ...next }, headers: { 'x-ratelimit-limit': '6000, 6000;w=20' } };
}

function bitview({ path, query }, world) {
  const error = (status, code) => failure(status, { error: { type: 'error', code, message: 'See the documentation' } });
  if (path !== '/api/series/bulk') return NOT_FOUND;
  if (query.index !== 'day1') return error(400, 'invalid_index');
  const ids = query.series.split(',');
  if (ids.some((id) => id !== 'date' && !world.bitview[id])) return error(404, 'series_not_found');
  const origin = Date.UTC(2009, 0, 1);
  const position = (time) => Math.floor((time - origin) / DAY);
  // Today's row is there, unfinished.
  const [start, end] = [
    position(Date.parse(query.start)),
    Math.min(position(Date.parse(query.end ?? '2099')), position(world.now) + 1),
  ];
  if (ids.length * (end - start) > (world.weight ?? 21_000)) return error(400, 'weight_exceeded');
  const times = Array.from({ length: end - start }, (_, i) => origin + (start + i) * DAY);
  const entry = (id) => ({
    ...{ version: world.bitview[id]?.version ?? 1, index: 'day1', type: id === 'date' ? 'Date' : 'Ratio', start, end },
    data: times.map(id === 'date' ? iso : (time) => world.bitview[id].at(time) ?? null),
  });
  return { body: ids.map(entry) };
}

function glassnode({ path, query, headers }, world) {
  if (headers['x-api-key'] !== world.key) return failure(401, `Unauthorized: ${headers['x-api-key']} is no key`);
  const rows = begun(world.glassnode[path.replace('/v1/metrics/', '')], world);
  if (!rows) return failure(403, '<html>Forbidden</html>');
  return {
    body: rows
      .filter(({ time }) => time >= 1000 * (query.s ?? 0))
      .map(({ time, ...rest }) => ({ t: time / 1000, ...rest })),
  };
}

function fearGreed({ query }, world) {
  const rows = begun(world.fearGreed, world).toReversed();
  const data = rows.slice(0, Number(query.limit ?? 1) || undefined).map(({ time, value }, i) => ({
    ...{ value: String(value), value_classification: 'Fear', timestamp: String(time / 1000) },
    ...(i === 0 ? { time_until_update: '100' } : {}),
  }));
  return { body: { name: 'Fear and Greed Index', data, metadata: { error: null } } };
}

function wikimedia({ path, headers }, world) {
  if (!headers['user-agent']?.includes('nopeek')) return failure(403, 'Please set a user agent');
  const [, article, from, to] =
    /^\/api\/rest_v1\/metrics\/pageviews\/per-article\/en.wikipedia\/all-access\/user\/([^/]+)\/daily\/(\d{8})\/(\d{8})$/.exec(
      path,
    );
  const items = (world.views[decodeURIComponent(article)] ?? [])
    .filter(({ time }) => time + DAY <= world.now)
    .map(({ time, value }) => ({ article, timestamp: `${iso(time).replaceAll('-', '')}00`, views: value }))
    .filter(({ timestamp }) => timestamp >= from && timestamp <= `${to}00`);
  return items.length > 0 ? { body: { items } } : failure(404, { detail: 'No data', status: 404, title: 'Not Found' });
}

function fred({ query }, world) {
  const rows = begun(world.fred[query.id], world)?.filter(({ time }) => iso(time) >= query.cosd);
  if (!rows) return NOT_FOUND;
  const lines = rows.map(({ time, value }, i) => `${iso(time)},${text(value) ?? (i % 2 ? '.' : '')}\n`);
  return { body: `observation_date,${query.id}\n${lines.join('')}` };
}

/** `world.vintages[id]` has rows `[date, vintage, value]`, by vintage. */
function fredApi({ path, query }, world) {
  const error = (message) => failure(400, { error_code: 400, error_message: `Bad Request. ${message}` });
  if (query.api_key !== world.key) return error(`The value ${query.api_key} for variable api_key is not registered.`);
  const rows = world.vintages[query.series_id]?.filter(([, vintage]) => vintage <= iso(world.now));
  if (!rows)
    return error(
      world.fred[query.series_id]
        ? 'The series does not exist in ALFRED but may exist in FRED.'
        : 'The series does not exist.',
    );
  const page = (name, all) => ({
    body: { count: all.length, [name]: all.slice(Number(query.offset ?? 0)).slice(0, world.pageSize ?? 100_000) },
  });
  const listing = path.endsWith('/vintagedates');
  const {
    realtime_start: start = listing ? '1776' : iso(world.now),
    realtime_end: end = listing ? '9999' : iso(world.now),
  } = query;
  const dates = [...new Set(rows.map(([, vintage]) => vintage))].filter((date) => date >= start && date <= end);
  if (listing) return page('vintage_dates', dates);
  if (dates.length > 2000) return error('This exceeds the maximum number of vintage dates.');
  const standing = new Map(
    rows.filter(([, vintage]) => vintage <= start).map(([date, , value]) => [date, [date, start, value]]),
  );
  const shown = [...standing.values(), ...rows.filter(([, vintage]) => vintage > start && vintage <= end)].sort();
  return page(
    'observations',
    shown.map(([date, vintage, value]) => ({ realtime_start: vintage, date, value: text(value) ?? '.' })),
  );
}

function yahoo({ path, query, headers }, world) {
  if (!headers['user-agent'].startsWith('Mozilla/5.0')) return failure(429, 'Too Many Requests');
  const chart = world.yahoo[decodeURIComponent(path.replace('/v8/finance/chart/', ''))];
  if (!chart)
    return failure(404, { chart: { result: null, error: { code: 'Not Found', description: 'No data found' } } });
  const rows = begun(chart.rows, world).filter(
    ({ time }) => time >= 1000 * query.period1 && time <= 1000 * query.period2,
  );
  const quote = Object.fromEntries(
    ['open', 'high', 'low', 'close', 'volume'].map((field) => [field, rows.map((row) => row[field] ?? null)]),
  );
  const result = {
    meta: { exchangeTimezoneName: chart.zone },
    ...(rows.length > 0 ? { timestamp: rows.map(({ time }) => time / 1000) } : {}),
    indicators: { quote: [rows.length > 0 ? quote : {}], adjclose: [{ adjclose: quote.close }] },
  };
  return { body: { chart: { result: [result], error: null } } };
}

export const MARKET_SERVICES = {
  ...{ binance, kraken, bitview, glassnode, wikimedia, fred, yahoo },
  ...{ 'coin-metrics': coinMetrics, 'fear-greed': fearGreed, 'fred-api': fredApi },
};
