import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { InputError, Interrupted, sentimentEval, sentimentScore, sentimentTrain } from '../src/index.ts';
import { split } from '../src/sentiment/labelled/split.ts';
import { fileWith, folder, nopeek } from './helpers.ts';

/** Invented words carry the label, so that only a trained model can know it. */
const EXAMPLES = Array.from({ length: 100 }, (_, i) => ({
  text: `${i % 2 ? 'zorp' : 'blag'} day ${i}`,
  polarity: i % 2 ? 'positive' : 'negative',
}));
const fileOf = (examples) =>
  fileWith(`text,label\n${examples.map(({ text, polarity }) => `${text},${polarity}\n`).join('')}`);
const files = fileOf(EXAMPLES);
const weightsIn = (model) => readFileSync(join(model, 'ngram.json'), 'utf8');

test('score prints each text with its coins, and cannot be made to control the terminal', async () => {
  const text = 'Bitcoin is rising, but Ethereum is falling';
  const { stdout } = await nopeek(['sentiment', 'score', '--text', text, '--text', '', '--json']);
  // By hand: one word rated 2 gives 2 / √(2² + 15). The whole is 2 / 2 - 2 × 1.5.
  const one = 2 / Math.sqrt(19);
  expect(JSON.parse(stdout)).toEqual([
    { text, score: -one, coins: { BTC: one, ETH: -one } },
    { text: '', score: 0, coins: {} },
  ]);
  const plain = await nopeek(['sentiment', 'score', '--text', '$WIF pumps \x1b[2J', '--add-coin', 'WIF']);
  expect(plain.stdout).toMatch(/\+0\.46 +WIF \+0\.46 +\$WIF pumps \uFFFD\[2J/);
});

test('train, then score and evaluate by name, from the command line', async () => {
  const cwd = folder();
  const trained = await nopeek(['sentiment', 'train', files, '--name', 'mine', '--set', 'c=1,8'], { cwd });
  expect(trained.stdout).toMatch(/c 8 \(the best of 2\).*mine +100\.0%/s);
  expect(trained.stderr).toMatch(/^Training/);
  const [{ score, coins }] = await sentimentScore({ dir: join(cwd, '.nopeek'), scorer: 'mine', text: 'BTC zorp' });
  expect(score).toBeGreaterThan(0.5);
  expect(coins).toEqual({ BTC: score });
  const { stdout } = await nopeek(['sentiment', 'eval', files, '--scorer', 'mine,vader'], { cwd });
  expect(stdout).toMatch(/mine less vader +\+100\.0% +< 0\.001 +< 0\.001/);
  expect(stdout).toMatch(/mine was trained on the text of 84 examples/);
});

test('a rare class is called as readily as a common one', async () => {
  // By hand: "zorp" is in all 20 negative texts and in 40 of 380 neutral ones, so it is ten times likelier in a negative one.
  const rows = Array.from({ length: 400 }, (_, i) => ({
    text: `${i < 60 ? 'zorp' : 'blag'} ${i}`,
    polarity: i < 20 ? 'negative' : 'neutral',
  }));
  const { scorer } = await sentimentTrain({ files: fileOf(rows), out: join(folder(), 'model'), set: { letters: 0 } });
  const [zorp, blag] = await sentimentScore({ scorer, text: ['zorp', 'blag'] });
  expect([zorp.score < -0.75, blag.score > -0.25]).toEqual([true, true]);
});

test('test examples shape nothing, and a seed repeats', async () => {
  const held = new Set(split(EXAMPLES, 0.15, ['test', 1]).held);
  const changed = EXAMPLES.map((each) => (held.has(each) ? { ...each, text: `blag zorp ${each.text}` } : each));
  const [first, second] = [
    await sentimentTrain({ dir: folder(), files }),
    await sentimentTrain({ dir: folder(), files: fileOf(changed) }),
  ];
  expect(first.examples).toEqual({ train: 72, validation: 12, test: held.size, seen: 0 });
  expect(second.trials).toEqual(first.trials);
  expect(weightsIn(second.folder)).toBe(weightsIn(first.folder));
});

test('a model is caught on its own texts, however they are dressed', async () => {
  const { scorer, test: tested } = await sentimentTrain({ files, out: join(folder(), 'model'), test: 0 });
  expect(tested).toBeNull();
  const dressed = EXAMPLES.map((each) => ({ ...each, text: `RT @ann: ${each.text.toUpperCase()}!` }));
  await expect(sentimentEval({ files: fileOf(dressed), scorer })).rejects.toThrow(/trained on every text/);
  const mixed = { files: fileOf([...dressed, { text: 'zorp anew', polarity: 'positive' }]), scorer: ['vader', scorer] };
  expect(await sentimentEval(mixed)).toMatchObject({ sets: [{ n: 1 }], findings: [{ code: 'trained-on' }] });
  expect(await sentimentEval({ ...mixed, keepSeen: true })).toMatchObject({
    sets: [{ n: 101 }],
    findings: [{ message: expect.stringMatching(/too high/) }],
  });
});

test('an interrupted run leaves the earlier model, and a finished one replaces it', async () => {
  const parent = folder();
  const out = join(parent, 'model');
  await sentimentTrain({ files, out, set: { c: 1 } });
  const before = weightsIn(out);
  await expect(sentimentTrain({ files, out, signal: AbortSignal.abort() })).rejects.toThrow(Interrupted);
  expect(weightsIn(out)).toBe(before);
  await sentimentTrain({ files, out });
  expect(weightsIn(out)).not.toBe(before);
  expect(readdirSync(parent)).toEqual(['model']);
});

test('a damaged model, or one from a newer release, is refused', async () => {
  const { folder: scorer } = await sentimentTrain({ dir: folder(), files, set: { c: 1 } });
  writeFileSync(join(scorer, 'ngram.json'), weightsIn(scorer).replace('"terms":[', '"terms":["extra",'));
  await expect(sentimentScore({ scorer, text: 'a' })).rejects.toThrow(/ngram\.json is missing or damaged/);
  writeFileSync(join(scorer, 'nopeek-model.json'), '{"format":3}');
  await expect(sentimentScore({ scorer, text: 'a' })).rejects.toThrow(/format 3, from a newer nopeek/);
});

test.each([
  [{ model: 'oracle' }, /"oracle" is not a kind of model/],
  [{ name: '../up' }, /cannot be named/],
  [{ name: 'vader' }, /cannot be named/],
  [{ set: { depth: 2 } }, /"depth" is not a setting/],
  [{ set: { words: 1.5 } }, /"words" is 1.5.*whole number from 1 to 4/],
  [{ set: { minCount: Array.from({ length: 200 }, (_, i) => i + 1) } }, /over 1,000 combinations/],
  [{ test: 15 }, /"test" is 15/],
  [{ labels: ['auto', 'auto'] }, /2 times for 1 file/],
  [{ files: fileOf(EXAMPLES.filter((_, i) => i % 2)) }, /two classes/],
  [{ out: join(files, '..') }, /is not a model, so it is not replaced/],
])('train refuses %j', async (options, message) => {
  const dir = join(folder(), 'workspace');
  const error = await sentimentTrain({ dir, files, ...options }).catch((error) => error);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
  expect(existsSync(dir)).toBe(false);
});

test.each([
  [['score'], /--text/],
  [['score', '--text', 'a', '--scorer', 'oracle'], /"oracle" is not a scorer/],
  [['eval', 'absent.csv'], /no such file/],
  [['train', files, '--set', 'c'], /c=1,2,4/],
])('sentiment %j exits with status 2', async (args, message) => {
  expect(await nopeek(['sentiment', ...args])).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});
