import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { init } from '../src/index.ts';
import { settingsSchema } from '../src/study/settings.ts';
import { readStudyFile, settingsFrom } from '../src/study/study-file.ts';
import { fileWith, folder } from './helpers.ts';

const read = (text) => readStudyFile(fileWith(text, 'study.yaml'));

test.each([
  ['horzon: 2', 'unknown key "horzon". Did you mean "horizon"?'],
  ['space: {cnn: {kernal: 3}}', 'unknown key "space.cnn.kernal". Did you mean "kernel"?'],
  [
    'with: [{file: a.csv, delay: 6h}]',
    'unknown key "with.delay". The keys there are file, lag, columns, coin, dates, decimal.',
  ],
  ['horizon: 1.5', '"horizon" is 1.5, but must be a whole number from 1 to 10000'],
  ['fee: 0.1', '"fee" is 0.1, but must be a number from 0 to 0.05 (0.001 is 0.1%)'],
  ['models: [linear, magic]', '"models" is "magic", but must be one of baseline, linear, boosting, forest, cnn'],
  ['models: []', '"models" is [], but must be a list with at least one item'],
  ['space: {cnn: {dropout: [1]}}', '"space.cnn.dropout" is 1, but must be a number from 0 to 0.95'],
  ['lag: 6', '"lag" is 6, but must be a duration with its unit'],
  ['lag: -1d', '"lag" is "-1d", but must be a duration'],
  ['from: 01/02/2024', '"from" is "01/02/2024", but must be a date such as 2024-01-31'],
  ['with: [{lag: 6h}]', '"with.file" is missing'],
  ['trials: [1', 'is not valid YAML'],
  ['date,close', 'is not a study file'],
])('%s is refused', async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

test('paths count from the file, blank keys are left out, and flags win', async () => {
  const file = fileWith('prices: a.csv\nwith: b.csv\nhorizon: 3\ntrials: 5\nfrom:\n', 'study.yaml');
  expect(settingsFrom(await readStudyFile(file), { horizon: 7, trials: undefined })).toMatchObject({
    prices: [join(dirname(file), 'a.csv')],
    with: [{ file: join(dirname(file), 'b.csv') }],
    horizon: [7],
    trials: 5,
    fee: 0.001,
  });
});

test('init writes the defaults, explains the keys, and never overwrites', async () => {
  const out = join(folder(), 'study.yaml');
  const prices = join(dirname(out), 'my #1: prices.csv');
  await init({ preset: 'eth', out, prices });
  expect(settingsFrom(await readStudyFile(out))).toEqual(settingsFrom({ prices, coin: 'ETH' }));
  const text = readFileSync(out, 'utf8');
  expect(Object.keys(settingsSchema.shape).filter((key) => !text.includes(`${key}: `))).toEqual(['simulated']);
  await expect(read(text.replace(/^# (\w+: )/gm, '$1'))).resolves.toMatchObject({ window: 730 });
  await expect(init({ out })).rejects.toThrow('already exists');
});
