import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize } from 'node:v8';
import { expect, test } from 'vitest';
import { run } from '../../dist/index.js';
import { entriesOf, execute, fileWith, folder, nopeek, ROOT, simulatedStudy, trialsOf } from '../helpers.ts';
import { freePort, redisServer, until, workerOn } from './redis.ts';

const elsewhere = (study) => ({ ...study, dir: `${study.dir}-local` });
const keysIn = (server) => server.ask((redis) => redis.keys('*'));

/** A model of the user's, which takes its time, throws for one setting, and logs each fit in the current folder. */
const SLOW = `import { appendFileSync } from 'node:fs';
  export default {
    space: { n: [...Array(40).keys()] },
    async fit(_rows, _outcomes, { n }, random) {
      if (process.env.IS_WORKER) {
        await new Promise((resolve) => setTimeout(resolve, 100));
        appendFileSync('fits', n + '\\n');
      }
      if (n === 7) throw new Error('seven');
      return random.uniform();
    },
    predict: (state) => state,
  };`;
const fitsOf = ({ cwd }) =>
  existsSync(join(cwd, 'fits')) ? readFileSync(join(cwd, 'fits'), 'utf8').split('\n').length - 1 : 0;
const slowWorker = (url) => workerOn(url, ['--module', fileWith(SLOW, 'slow.mjs')], { env: { IS_WORKER: '1' } });
const slowStudy = () => ({
  ...simulatedStudy(),
  models: fileWith(SLOW, 'slow.mjs'),
  trials: 40,
  refit: 1000,
  seeds: 1,
  space: { select: { by: 'correlation', keep: 1 } },
});

async function expectSameAsLocal(study) {
  await run(elsewhere(study));
  expect(entriesOf(study)).toEqual(entriesOf(elsewhere(study)));
}

test('two workers give the ledger of local threads, get the development data once, and leave nothing behind', async () => {
  const server = await redisServer();
  const workers = await Promise.all([workerOn(server.url), workerOn(server.url)]);
  const networks = { epochs: 3, lookback: 5, units: 8 };
  const space = { select: { by: 'correlation', keep: 5 }, cnn: networks, lstm: networks };
  const study = {
    ...simulatedStudy(),
    models: ['linear', 'boosting', 'cnn', 'lstm', 'average'],
    trials: 24,
    seeds: 2,
    space,
  };
  let sent = null;
  const onProgress = ({ done }) => {
    if (done > 0) sent ??= server.ask(async (redis) => redis.getBuffer((await redis.keys('*:data'))[0]));
  };
  const { dates } = await run({ ...study, redis: server.url, onProgress });
  expect(await keysIn(server)).toEqual([]);
  await expectSameAsLocal(study);

  // Views of longer arrays would bring the holdout along.
  const bytes = await sent;
  const lastClose = Number(readFileSync(study.prices, 'utf8').trim().split('\n').at(-1).split(',')[4]);
  const { times, close } = deserialize(bytes).panel;
  const holds = (price) => bytes.includes(Buffer.from(Float64Array.of(price).buffer));
  expect([times.at(-1) < Date.parse(dates.holdout), holds(close.at(-1)), holds(lastClose)]).toEqual([
    true,
    true,
    false,
  ]);

  await run({ ...study, seed: 2, redis: server.url });
  for (const worker of workers) {
    const { status, stdout } = await worker.stop();
    expect([
      status,
      JSON.parse(stdout).trials > 0,
      worker.log.match(/Received data/g),
      readdirSync(worker.cwd),
    ]).toEqual([0, true, ['Received data'], []]);
  }
  // Under another name its file is weighed again, which needs no worker.
  const renamed = fileWith(readFileSync(study.with), 'renamed.csv');
  expect((await run({ ...study, with: renamed, redis: server.url })).contributions[0].name).toContain('renamed');
});

test('workers may join late, leave or be killed, and a trial that throws is only recorded as failed', async () => {
  const [server, study] = [await redisServer(), slowStudy()];
  const running = run({ ...study, redis: server.url });
  for (const signal of ['SIGKILL', 'SIGINT']) {
    const worker = await slowWorker(server.url);
    await until(() => fitsOf(worker) >= 5);
    await worker.stop(signal);
  }
  await slowWorker(server.url);
  await running;
  expect(trialsOf(study).flatMap(({ error }) => error ?? [])).toEqual(['seven (line 9)']);
  await expectSameAsLocal(study);
  expect(await keysIn(server)).toEqual([]);
});

test('a search outlives a Redis that comes back empty, and then from an old snapshot', async () => {
  const [server, study] = [await redisServer(), slowStudy()];
  const worker = await slowWorker(server.url);
  const running = run({ ...study, redis: server.url });
  for (const [fits, saved] of [
    [5, false],
    [15, true],
  ]) {
    await until(() => fitsOf(worker) >= fits);
    if (saved) await server.ask((redis) => redis.save());
    await until(() => fitsOf(worker) >= fits + 3);
    await server.kill();
    await server.start();
  }
  await running;
  await expectSameAsLocal(study);
  expect([worker.log.includes('Lost Redis'), await keysIn(server)]).toEqual([true, []]);
});

test('a search ends with a message if Redis stays away, and then goes on without it', async () => {
  const [server, study] = [await redisServer(), slowStudy()];
  const worker = await slowWorker(server.url);
  const running = run({ ...study, redis: server.url, wait: '3s' });
  await until(() => fitsOf(worker) >= 5);
  await server.kill();
  await expect(running).rejects.toThrow('has not answered for 3 s');
  expect((await worker.stop()).status).toBe(0);
  await run(study);
  await expectSameAsLocal(study);
});

test('what a killed coordinator left is cleared once its lease is over', async () => {
  const [server, { prices }] = [await redisServer(), simulatedStudy()];
  const onStart = (child) =>
    until(async () => (await keysIn(server)).some((key) => key.endsWith('job-1'))).then(() => child.kill('SIGKILL'));
  await nopeek(['run', '--prices', prices, '--redis', server.url], { onStart });
  const [notice] = await server.ask((redis) => redis.keys('*:notice'));
  expect(await server.ask((redis) => redis.pexpire(notice, 1, 'XX'))).toBe(1);
  await workerOn(server.url);
  await expect.poll(() => keysIn(server), { timeout: 10_000 }).toEqual([]);
});

test('a worker is turned away for another build, a missing module or a changed one', async () => {
  const other = folder();
  for (const name of ['dist', 'package.json']) cpSync(join(ROOT, name), join(other, name), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(other, 'node_modules'));
  writeFileSync(join(other, 'dist/.built'), 'another1');
  const main = (args, options) => execute(process.execPath, [join(other, 'dist/cli/main.js'), ...args], options);
  const [server, study] = [await redisServer(), slowStudy()];
  const ran = join(folder(), 'ran');
  const changed = `${SLOW}\nappendFileSync(${JSON.stringify(ran)}, '');`;
  await Promise.all([
    workerOn(server.url, [], { main }),
    workerOn(server.url),
    workerOn(server.url, ['--module', fileWith(changed, 'slow.mjs')]),
  ]);
  const { name, message } = await run({ ...study, redis: server.url, wait: '3s' }).catch((error) => error);
  expect(name).toBe('InputError');
  for (const cause of ['No worker has served', 'build another1', '--module slow.mjs', "differs from the study's"])
    expect(message).toContain(cause);
  expect([existsSync(ran), trialsOf(study), await keysIn(server)]).toEqual([false, [], []]);

  await slowWorker(server.url);
  const { findings } = await run({ ...study, trials: 10, redis: server.url });
  expect(findings.filter(({ code }) => code === 'worker-turned-away')).toHaveLength(3);
});

test('a time budget and Ctrl-C end a search on workers', async () => {
  const [server, study] = [await redisServer(), slowStudy()];
  await slowWorker(server.url);
  const controller = new AbortController();
  const onProgress = ({ done }) => done > 0 && controller.abort();
  await expect(run({ ...study, redis: server.url, signal: controller.signal, onProgress })).rejects.toThrow(
    'Interrupted',
  );
  const { trials } = await run({ ...study, budget: '1s', redis: server.url });
  expect([trials > 0, trials < 40, await keysIn(server)]).toEqual([true, true, []]);
});

test('TLS and a password work through the URL, and the password is never shown or stored', async () => {
  const [key, certificate] = ['key.pem', 'certificate.pem'].map((name) => join(folder(), name));
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  await execute('openssl', [...request.split(' '), '-keyout', key, '-out', certificate]);
  const tls = ['--tls-cert-file', certificate, '--tls-key-file', key, '--tls-auth-clients', 'no'];
  const { port } = await redisServer((own) => ['--port', '0', '--tls-port', own, '--requirepass', 'hunter2/@', ...tls]);
  const url = `rediss://:hunter2%2F%40@127.0.0.1:${port}/3`;
  const { prices, dir } = simulatedStudy();
  const flags = ['run', '--prices', prices, '--dir', dir, '--models', 'linear', '--trials', '2', '--json'];
  const trusting = { NODE_EXTRA_CA_CERTS: certificate, NOPEEK_DEBUG: '1' };
  const worker = await workerOn(`rediss://127.0.0.1:${port}/3`, [], {
    env: { ...trusting, NOPEEK_REDIS_PASSWORD: 'hunter2/@' },
  });

  let shown = '';
  for (const [more, env, status, message] of [
    [['--redis', url], {}, 2, 'NODE_EXTRA_CA_CERTS'],
    [['--redis', url.replace('%40', '')], trusting, 2, 'WRONGPASS'],
    [['--redis', url.replace('rediss', 'redis')], trusting, 2, 'rediss:// if it uses TLS'],
    [['--redis', `redis://:hunter2@127.0.0.1:${await freePort()}`], trusting, 2, 'ECONNREFUSED'],
    [['--redis', url.replace('%2F', '/')], trusting, 2, 'USER:PASSWORD@HOST'],
    [[`--reds=${url}`], trusting, 2, 'Put it after --redis'],
    [['--wait', url], trusting, 2, 'Put it after --redis'],
    [[url], trusting, 2, 'Put it after --redis'],
    [['--redis', url], trusting, 0, 'Searching'],
  ]) {
    const result = await nopeek([...flags, ...more], { env });
    expect([result.status, result.stderr]).toEqual([status, expect.stringContaining(message)]);
    shown += result.stdout + result.stderr;
  }
  const files = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'));
  expect([shown, worker.log, ...stored].filter((text) => text.includes('hunter2'))).toEqual([]);
});

test('a trial that never returns keeps its worker neither from other searches nor from stopping', async () => {
  const server = await redisServer();
  const stuck = fileWith(
    "import { writeFileSync } from 'node:fs'; export default { fit() { writeFileSync('fits', '\\n'); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0); }, predict: () => 0.5 };",
    'stuck.mjs',
  );
  const [worker, controller] = [await workerOn(server.url, ['--module', stuck]), new AbortController()];
  const running = run({ ...simulatedStudy(), models: stuck, redis: server.url, signal: controller.signal });
  await until(() => fitsOf(worker) > 0);
  controller.abort();
  await expect(running).rejects.toThrow('Interrupted');
  expect((await run({ ...simulatedStudy(), redis: server.url })).trials).toBe(4);
  expect((await worker.stop()).status).toBe(0);
});

test('a hardened user will do, and one with too few rights is told so', async () => {
  const server = await redisServer();
  const as = async (name, ...denied) => {
    await server.ask((redis) =>
      redis.acl('SETUSER', name, 'on', '>secret', '~nopeek:*', '+@all', '-@dangerous', ...denied),
    );
    return server.url.replace('//', `//${name}:secret@`);
  };
  expect((await workerOn(await as('plain', '-@scripting'))).log).toMatch(/NOPERM.*Allow this user/);
  const mute = await workerOn(await as('mute', '-rpush'));
  await expect(run({ ...simulatedStudy(), redis: server.url, wait: '3s' })).rejects.toThrow(/NOPERM|ACL/);
  await mute.stop();
  const hardened = await as('hardened');
  await workerOn(hardened);
  expect((await run({ ...simulatedStudy(), redis: hardened })).trials).toBe(4);
});
