import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { dataFetch, dataList, init, reveal, run } from '../dist/index.js';
import { DAY } from '../src/core/time.ts';
import { Client } from '../src/data/services/http.ts';
import { folder, nopeek, simulatedStudy } from './helpers.ts';
import { mockServices } from './mocks/server.ts';
import { NOWHERE } from './mocks/variables.ts';
import { simulatedWorld } from './mocks/world.ts';

const QUICK = { models: ['linear'], trials: 2, seeds: 1, threads: 1, space: { select: { by: 'correlation' } } };

async function setUp(keys) {
  const mock = await mockServices(simulatedWorld(), keys);
  return { mock, options: { dir: join(folder(), 'workspace'), network: mock.network } };
}

const contentOf = (dir) =>
  readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => [name, readFileSync(join(parentPath, name), 'latin1')]);

describe('a call', () => {
  const ENDPOINT = { variable: 'NOPEEK_FEAR_GREED_URL', interval: 0, timeout: 300 };
  /** The outcome of a call that meets these replies first. */
  async function meeting(replies, call) {
    const { mock } = await setUp();
    mock.interfere = () => replies[mock.calls.length - 1];
    const client = new Client({ env: mock.env });
    const ask = () =>
      client.json(ENDPOINT, '/fng/', call).then(
        ({ name }) => name,
        ({ message }) => message,
      );
    return { said: await ask(), ask, calls: mock.calls };
  }

  test.each([
    ['Retry-After', () => ({ 'retry-after': '2' })],
    ['a date in Retry-After', () => ({ 'retry-after': new Date(Date.now() + 3200).toUTCString() })],
    ['the time of a reset', () => ({ 'x-rate-limit-reset': String(Math.ceil(Date.now() / 1000) + 3) })],
  ])('waits for %s', async (_, headers) => {
    const { said, calls } = await meeting([{ status: 429, headers: headers(), body: '' }]);
    expect([said, calls[1].at - calls[0].at >= 1500]).toEqual(['Fear and Greed Index', true]);
  });

  test('is repeated after a server error or a reply that breaks off', async () => {
    const broken = { handle: (response) => response.writeHead(200).write('{"na', () => response.destroy()) };
    expect((await meeting([{ status: 502, body: '<html>' }, broken])).said).toBe('Fear and Greed Index');
  });

  test.each([
    ['a long wait', { status: 429, headers: { 'retry-after': '3600' }, body: '' }, /limiting calls.*in 60 min/],
    ['a ban', { status: 418, headers: { 'retry-after': '1' }, body: '' }, /HTTP 418/],
    ['silence', { handle() {} }, /did not answer within 0.3 s/],
    ['a body that stalls', { handle: (response) => response.writeHead(200).write('{') }, /did not answer/],
  ])('gives up at %s, and the service is then left alone', async (_, reply, message) => {
    const { said, ask, calls } = await meeting([reply]);
    expect([said, await ask(), calls.length]).toEqual([expect.stringMatching(message), said, 1]);
  });

  test('a web page in place of the data is an error, and a key follows no redirect', async () => {
    expect((await meeting([{ body: '<html>Checking your browser</html>' }])).said).toMatch(/other than JSON$/);
    const moved = await meeting([{ status: 302, headers: { location: '/fear-greed/fng/' }, body: '' }], {
      secret: 'k',
    });
    expect([moved.said, moved.calls.length]).toEqual(['it answered HTTP 302', 1]);
  });
});

describe('a preset', () => {
  test('fetches, runs and reveals, and new days or revisions leave the study as it was', async () => {
    const { mock, options } = await setUp();
    const first = await run({ study: 'btc', ...options, ...QUICK });
    expect(first.inputs.map(({ name }) => name)).toEqual([
      ...['binance:BTC', 'coin-metrics:BTC', 'bitview:BTC', 'wikimedia:Bitcoin', 'fear-greed:BTC'],
      ...['fred:DGS10', 'fred:VIXCLS', 'fred:SP500', 'fred:DTWEXBGS', 'fred:M2SL'],
    ]);
    expect([first.coin, first.verdict, first.inputs[1].used.includes('exchange_inflow')]).toEqual([
      'BTC',
      'no-edge',
      false,
    ]);

    mock.world.now += 3 * DAY;
    mock.world.coinMetrics.btc[500].CapMVRVCur = 1;
    await dataFetch({ ...options, feeds: ['coin-metrics:btc'], full: true });
    const second = await run({ study: 'btc', ...options, ...QUICK });
    expect([second.study, second.dates.last > first.dates.last]).toEqual([first.study, true]);
    expect((await dataList(options)).length).toBe(10);

    mock.calls.length = 0;
    expect((await run({ ...options, offline: true })).study).toBe(first.study);
    expect((await reveal({ study: 'btc', ...options, ...QUICK })).basis).toBe('holdout');
    expect(mock.calls).toEqual([]);
  });

  test('goes on without a source that fails, and the report names it, also after a reveal', async () => {
    const { mock, options } = await setUp();
    mock.interfere = ({ service }) =>
      service === 'bitview' ? { status: 403, body: '<script>alert(1)</script>' } : undefined;
    mock.env.NOPEEK_FRED_URL = NOWHERE;
    const { findings, inputs } = await run({ study: 'btc', ...options, ...QUICK });
    const failed = findings.filter(({ code }) => code === 'source-failed');
    expect([failed.length, inputs.length]).toEqual([6, 4]);
    expect(failed[0].message).toBe('bitview:BTC is left out: it answered HTTP 403.');
    expect(readFileSync((await reveal(options)).report, 'utf8')).toContain(
      'fred:M2SL is left out: 127.0.0.1:2 cannot be reached',
    );
  });

  test("takes Kraken's prices where Binance is blocked, but not where it only fails", async () => {
    const { mock, options } = await setUp();
    const binanceSays = (status) => {
      mock.interfere = ({ service }) => (service === 'binance' ? { status, body: { msg: 'Not here' } } : undefined);
      return run({ ...options, ...QUICK, prices: 'binance:BTC' });
    };
    await expect(binanceSays(501)).rejects.toThrow('Cannot get binance:BTC: it answered HTTP 501');
    mock.interfere = ({ query }) => (query.startTime > 0 ? { handle: (response) => response.destroy() } : undefined);
    await expect(run({ ...options, ...QUICK, prices: 'binance:BTC' })).rejects.toThrow('the connection to');
    expect([existsSync(options.dir), mock.calls.splice(0).at(-1).service]).toEqual([false, 'binance']);
    const { inputs, findings } = await binanceSays(451);
    expect([inputs[0].name, mock.callsTo('binance').length]).toEqual(['kraken:BTC', 1]);
    expect(findings).toContainEqual(
      expect.objectContaining({ message: expect.stringMatching(/451.*kraken:BTC stands in/) }),
    );
  });

  test('fetches nothing when it is given prices, and `init` writes its feeds', async () => {
    const { mock, options } = await setUp();
    expect((await run({ study: 'eth', ...simulatedStudy(), network: mock.network })).coin).toBe('ETH');
    expect(mock.calls).toEqual([]);
    const { file } = await init({ preset: 'amp', bar: '12h', out: join(folder(), 'study.yaml') });
    mock.world.candles['AMP 4h'] = mock.world.candles['BTC 1d'].map((bar, n) => ({
      ...bar,
      time: bar.time + 800 * DAY - (n * DAY * 5) / 6,
    }));
    const { inputs, bar } = await run({ study: file, ...options, ...QUICK });
    expect([inputs[0].name, bar, inputs.length]).toEqual(['binance:AMP:4h', '12h', 7]);
  });

  test('without a network, says so and names the way out; a stored copy stands in', async () => {
    const { status, stderr } = await nopeek(['run', 'btc']);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/cannot be reached.*nopeek demo.*--prices FILE\.\n$/)]);

    const { mock, options } = await setUp();
    await dataFetch({ ...options, feeds: ['binance:BTC'] });
    mock.env.NOPEEK_BINANCE_URL = NOWHERE;
    mock.world.now += 2 * DAY;
    const { findings } = await run({ ...options, ...QUICK, prices: 'binance:BTC' });
    expect(findings.find(({ code }) => code === 'source-failed').message).toContain(
      'the stored copy, to 2024-01-05, stands in',
    );
  });
});

test('a fetch that fails or is interrupted half way leaves the store as it was', async () => {
  const { mock, options } = await setUp();
  await dataFetch({ ...options, feeds: ['binance:BTC', 'fear-greed:BTC'] });
  const before = contentOf(options.dir);
  mock.world.now += 50 * DAY;
  const secondPage = () => mock.calls.at(-1).service === 'binance' && mock.callsTo('binance').length % 2 === 1;

  mock.interfere = () => (secondPage() ? { body: [['nonsense']] } : undefined);
  await expect(dataFetch({ ...options, feeds: ['binance:BTC'] })).rejects.toThrow('a form that nopeek does not know');
  const controller = new AbortController();
  mock.interfere = () => (secondPage() ? { handle: () => controller.abort() } : undefined);
  await expect(dataFetch({ ...options, signal: controller.signal })).rejects.toMatchObject({ name: 'AbortError' });
  expect(contentOf(options.dir)).toEqual(before);
});

test('no key is printed or stored, even when a service repeats it', async () => {
  const keys = { FRED_API_KEY: 'wrong+fred', GLASSNODE_API_KEY: 'wrong-glassnode' };
  const { mock, options } = await setUp(keys);
  mock.env.NOPEEK_FEAR_GREED_URL = mock.env.NOPEEK_FEAR_GREED_URL.replace('//', '//me:wrong-fred@');
  const feeds = ['fred:DGS10', 'glassnode:btc', 'fear-greed:btc'];
  const { status, stdout, stderr } = await nopeek(['data', 'fetch', ...feeds, '--dir', options.dir], { env: mock.env });
  expect([status, stdout.match(/\[key\]/g).length]).toEqual([0, 2]);
  expect(mock.callsTo('fear-greed')[0].headers.authorization).toBe(`Basic ${btoa('me:wrong-fred')}`);
  const { report } = await run({ ...options, ...QUICK, prices: 'binance:BTC', with: feeds });
  expect(readFileSync(report, 'utf8')).toContain('[key] is no key');
  expect(JSON.stringify([stdout, stderr, contentOf(options.dir)])).not.toMatch(/wrong.{1,3}(fred|glassnode)/);
});
