import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { run } from '../src/index.ts';
import { settingsSchema } from '../src/study/settings.ts';
import { execute, fileWith, folder, ROOT, simulatedStudy } from './helpers.ts';

const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const example = (page, language) => new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 's').exec(read(page))[1];

test("the library's example prints what it says", async () => {
  const cwd = folder();
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/nopeek'), 'junction');
  const { stdout } = await execute(
    process.execPath,
    [fileWith(example('docs/commands.md', 'js'), 'example.mjs', cwd)],
    { cwd },
  );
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

test.each([
  'README.md',
  ...readdirSync(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
])('the links in %s lead somewhere', (page) => {
  const broken = [...read(page).matchAll(/\]\(([^)#]*)(?:#([^)]+))?\)/g)].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    if (!existsSync(join(ROOT, target))) return true;
    return anchor && !read(target).toLowerCase().replaceAll(' ', '-').includes(`#-${anchor}\n`);
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
