// Each test starts from a clone of the last commit, as a user would.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { marketCsv, simulateMarket } from '../../src/data/simulate.ts';
import { execute, fileWith, folder, ROOT, simulatedStudy } from '../helpers.ts';

// What the surrounding `npm run` set is not in a user's shell.
const inherited = Object.keys(process.env).filter((name) =>
  /^npm_(package|lifecycle|config_(local|global)_prefix|config_prefix)|^INIT_CWD/.test(name),
);
const env = { ...Object.fromEntries(inherited.map((name) => [name, undefined])), npm_config_prefer_offline: 'true' };
// Keeps the native engine's own installer from trying to download CUDA libraries.
const skip = { ONNXRUNTIME_NODE_INSTALL: 'skip' };

async function shell(cwd, command, args, more = {}) {
  const { status, stdout, stderr } = await execute(command, args, { cwd, env: { ...env, ...more } });
  expect(status, stderr + stdout).toBe(0);
  return stdout;
}

const clone = folder();
await shell(clone, 'git', ['clone', '--quiet', ROOT, '.']);

test('on a fresh clone, npm start runs the demo, and npm start -s -- any command', async () => {
  const output = await shell(clone, 'npm', ['start']);
  expect(output).toMatch(/Simulated market.*No edge:.*Simulated market.*Edge:.*nopeek run --prices .*\n$/s);
  const { markets } = JSON.parse(await shell(clone, 'npm', ['start', '-s', '--', 'demo', '--json']));
  expect(markets[0].engine).toBe('native');
  expect(JSON.parse(await shell(clone, 'npm', ['start', '-s', '--', 'ledger', '--json'])).studies).toEqual([]);
});

test('packed and installed into a project without the native engine, it trains a network, scores posts and has types', async () => {
  const project = folder();
  const packed = (await shell(clone, 'npm', ['pack', '--silent', '--pack-destination', project])).trim();
  writeFileSync(join(project, 'package.json'), '{"type": "module"}');
  await shell(project, 'npm', ['install', '--omit=optional', `./${packed}`]);
  const { prices, posts } = marketCsv(simulateMarket({ days: 700, accuracy: 0.7, carrier: 'posts' }));
  const files = ['--prices', fileWith(prices), '--posts', fileWith(posts)];
  const args = ['run', ...files, '--models', 'cnn,naive-bayes', '--trials', '2', '--seeds', '1', '--json'];
  const { verdict, engine, findings, report } = JSON.parse(
    await shell(project, join(project, 'node_modules/.bin/nopeek'), args),
  );
  expect([verdict, engine, existsSync(report)]).toEqual(['edge', 'wasm', true]);
  expect(findings.map(({ code }) => code)).not.toContain('failed-trials');

  const source = `import { run, type Verdict } from 'nopeek';
    const { verdict }: { verdict: Verdict } = await run({ prices: 'a.csv', with: ['b.csv', { file: 'c.csv', lag: '1d' }], models: ['cnn'] });
    // @ts-expect-error
    await run({ models: ['magic'] });
    console.log(verdict);`;
  writeFileSync(join(project, 'use.ts'), source);
  await shell(project, join(ROOT, 'node_modules/.bin/tsc'), ['--noEmit', '--strict', '--module', 'nodenext', 'use.ts']);
});

test('installed globally from a git URL, it trains a network on the native engine', async () => {
  const prefix = folder();
  await shell(prefix, 'npm', ['install', '--global', '--prefix', prefix, `git+${pathToFileURL(clone).href}`], skip);
  const args = [
    'run',
    '--prices',
    simulatedStudy().prices,
    '--models',
    'cnn',
    '--trials',
    '1',
    '--seeds',
    '1',
    '--json',
  ];
  const { engine, winner, report } = JSON.parse(await shell(folder(), join(prefix, 'bin/nopeek'), args));
  expect([engine, winner.model, existsSync(report)]).toEqual(['native', 'cnn', true]);
});
