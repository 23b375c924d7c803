import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { program } from '../src/cli/program.ts';
import { DAY, HOUR } from '../src/core/time.ts';
import { marketCsv, run, simulateMarket } from '../src/index.ts';
import { settingsSchema } from '../src/study/settings.ts';
import { execute, fileWith, folder, nopeek, ROOT, simulatedStudy } from './helpers.ts';

const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const example = (page, language) => new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 's').exec(read(page))[1];

test("the library's example prints what it says", async () => {
  const cwd = folder();
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/nopeek'), 'junction');
  const { stdout } = await execute(process.execPath, [fileWith(example('docs/library.md', 'js'), 'example.mjs', cwd)], {
    cwd,
  });
  expect(stdout).toBe('edge\n');
});

test('the example study runs, and every key and setting is documented', async () => {
  const { dir, prices } = simulatedStudy();
  expect(
    (await run({ dir, study: fileWith(example('docs/study-file.md', 'yaml'), 'study.yaml', dirname(prices)) })).trials,
  ).toBe(6);
  const missing = (keys, ...pages) => keys.filter((key) => !pages.map(read).join().includes(`\`${key}\``));
  expect(missing(Object.keys(settingsSchema.shape), 'docs/study-file.md')).toEqual([]);
  const { space } = settingsSchema.parse({ prices: 'x' });
  expect(
    missing(
      Object.entries(space).flatMap(([part, dimensions]) => [part, ...Object.keys(dimensions)]),
      'docs/models.md',
      'docs/posts.md',
    ),
  ).toEqual([]);
});

const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];

/** The arguments of each command in a page's shell examples. */
const commandsIn = (page) =>
  [...read(page).matchAll(/```sh\n(.*?)```/gs)]
    .flatMap(([, block]) => block.replaceAll('\\\n', '').split(/\n| && /))
    .filter((line) => line.startsWith('nopeek '))
    .map((line) =>
      [...line.replace(/ +# .*/, '').matchAll(/"([^"]*)"|'([^']*)'|\S+/g)]
        .slice(1)
        .map(([word, a, b]) => a ?? b ?? word),
    );

test('every command in the docs, and every example in the help, is one that the program takes', async () => {
  const leaves = (command) => (command.commands.length > 0 ? command.commands.flatMap(leaves) : [command]);
  const helped = leaves(program()).map((command) => {
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    return /Example:\n +nopeek (.*)/.exec(help)[1].split(' ');
  });
  const all = [...PAGES.flatMap(commandsIn), ...helped];
  let taken = 0;
  for (const args of all) {
    const nopeek = program();
    for (const command of leaves(nopeek)) command.action(() => void taken++);
    await nopeek.parseAsync(args, { from: 'user' });
  }
  expect([taken, taken > 50]).toEqual([all.length, true]);
});

test("the tutorial's commands run, in order", async () => {
  const cwd = folder();
  symlinkSync(join(ROOT, 'examples'), join(cwd, 'examples'), 'junction');
  const [btc, eth] = [1, 2].map((seed) => marketCsv(simulateMarket({ seed, days: 800 })));
  const upToNow = (csv, bar) =>
    csv.replace(/^\d{4}-\d\d-\d\d/gm, (day) =>
      new Date((Math.floor(Date.now() / bar) - 800 + (Date.parse(day) - Date.UTC(2016, 0, 1)) / DAY) * bar)
        .toISOString()
        .slice(0, bar === DAY ? 10 : 16),
    );
  const files = {
    btc: upToNow(btc.prices, DAY),
    metric: upToNow(btc.metrics, DAY),
    eth: eth.prices,
    tweets: eth.posts,
    calls: eth.prices.replace('volume', 'prediction').replace(/,[\d.]+(\d)$/gm, (_, digit) => `,${digit % 2}`),
    hourly: upToNow(marketCsv(simulateMarket({ seed: 3, days: 800 })).prices, HOUR),
  };
  for (const [name, text] of Object.entries(files)) fileWith(text, `${name}.csv`, cwd);
  for (const args of commandsIn('docs/tutorial.md')) {
    const fewer = /^(run|reveal)$/.test(args[0])
      ? ['--trials', args.includes('volatility') ? '5' : '2', '--seeds', '1']
      : [];
    const { status, stderr } = await nopeek([...args, ...fewer], { cwd });
    expect(status, `${args.join(' ')}\n${stderr}`).toBe(0);
  }
});

test('the schema that init names takes the examples, and refuses a wrong key or value', async () => {
  const cwd = folder();
  await nopeek(['init', 'btc'], { cwd });
  const written = readFileSync(join(cwd, 'study.yaml'), 'utf8');
  const schema = JSON.parse(readFileSync(join(cwd, /\$schema=(.*)/.exec(written)[1]), 'utf8'));
  const isValid = new Ajv({ strictTypes: false }).compile(schema);
  const examples = readdirSync(join(ROOT, 'examples')).flatMap((name) =>
    name.endsWith('.yaml') ? read(`examples/${name}`) : [],
  );
  for (const text of [written, example('docs/study-file.md', 'yaml'), ...examples])
    expect(isValid(parse(text)) || isValid.errors).toBe(true);
  for (const wrong of [
    { trails: 1 },
    { trials: 0 },
    { models: ['magic'] },
    { with: [{ path: 'a' }] },
    { space: { lstm: { units: 1.5 } } },
  ])
    expect([wrong, isValid(wrong)]).toEqual([wrong, false]);
  expect(schema.properties.fee).toMatchObject({ description: expect.stringContaining('each fill'), default: 0.001 });
});

test.each(PAGES)('the links in %s lead somewhere', (page) => {
  const broken = [...read(page).matchAll(/\]\(([^)#]*)(?:#([^)]+))?\)/g)].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    if (!existsSync(join(ROOT, target))) return true;
    return anchor && !read(target).toLowerCase().replaceAll(' ', '-').includes(`#-${anchor}\n`);
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
