import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { onTestFinished } from 'vitest';
import { folder, nopeek } from '../helpers.ts';

export async function until(holds) {
  while (!(await holds())) await sleep(10);
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** A real server on loopback, until the test ends. It saves only when it is told to. */
export async function redisServer(flagsFor = (port) => ['--port', port]) {
  const [port, dir] = [await freePort(), folder()];
  const server = { port, url: `redis://127.0.0.1:${port}` };
  server.start = async () => {
    const flags = ['--bind', '127.0.0.1', '--save', '', '--dir', dir, ...flagsFor(String(port))];
    server.process = spawn('redis-server', flags);
    let log = '';
    server.process.stdout.on('data', (text) => {
      log += text;
    });
    await once(server.process, 'spawn');
    await until(() => /Ready to accept/.test(log));
  };
  server.kill = async () => {
    if (server.process.kill('SIGKILL')) await once(server.process, 'exit');
  };
  server.ask = async (question) => {
    const redis = new Redis(server.url);
    return question(redis).finally(() => redis.disconnect());
  };
  onTestFinished(server.kill);
  await server.start();
  return server;
}

/** A worker process with one thread, in an empty folder of its own. */
export async function workerOn(url, flags = [], { env, main = nopeek } = {}) {
  const worker = { log: '', cwd: folder() };
  const onStart = (child) => {
    worker.process = child;
    child.stderr.on('data', (text) => {
      worker.log += text;
    });
  };
  const ended = main(['worker', '--redis', url, '--threads', '1', '--json', ...flags], {
    cwd: worker.cwd,
    env,
    onStart,
  });
  worker.stop = (signal = 'SIGTERM') => {
    worker.process.kill(signal);
    return ended;
  };
  onTestFinished(() => worker.stop('SIGKILL'));
  await Promise.race([ended, until(() => worker.log.includes('Waiting') || worker.process.exitCode !== null)]);
  return worker;
}
