import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { InputError, Interrupted } from '../src/core/errors.ts';
import { readSafetensors, safetensorsBytes } from '../src/nn/safetensors.ts';
import { windowMasks } from '../src/nn/transformer/masks.ts';
import { openCheckpoint } from '../src/sentiment/transformer/checkpoint.ts';
import { classifierOf, openClassifier } from '../src/sentiment/transformer/classifier.ts';
import { mean } from '../src/stats/moments.ts';
import { Random } from '../src/stats/random.ts';
import { fileWith } from './helpers.ts';
import { folderWith, logitsOf, queries, reference, tinyCheckpoint, tinyFiles } from './transformers.ts';

afterEach(() => vi.unstubAllEnvs());

const posts = fc
  .array(fc.constantFrom('the', 'moon', 'fees', 'is', 'rekt', '🚀', '!'), { maxLength: 6 })
  .map((words) => ({ text: words.join(' ') }));

describe.each(Object.entries(reference.tiny))('%s', (family, { ids, logits }) => {
  const classifier = async (...options) => classifierOf(await openCheckpoint(tinyCheckpoint(family, ...options)));

  test('has the tokens and logits of transformers', async () => {
    const model = await classifier();
    expect(queries.map((query) => model.questionOf(query).ids)).toEqual(ids);
    expect(await logitsOf(model, queries)).toBeNear(logits.flat(), 1e-5);
    expect(await logitsOf(model, queries, 'int8')).toBeNear(logits.flat(), 0.06);
  });

  test('has them in WebAssembly too', async () => {
    vi.stubEnv('NOPEEK_ENGINE', 'wasm');
    const model = await classifier();
    expect(await logitsOf(model, queries)).toBeNear(logits.flat(), 1e-5);
    expect(await logitsOf(model, queries, 'int8')).toBeNear(logits.flat(), 0.06);
  });

  test('reads weights under their old names, and without a prefix', async () => {
    const rename = (name) =>
      name
        .replace(`${family}.`, '')
        .replace('LayerNorm.weight', 'LayerNorm.gamma')
        .replace('LayerNorm.bias', 'LayerNorm.beta');
    expect(await logitsOf(await classifier({}, rename), queries)).toBeNear(logits.flat(), 1e-5);
  });

  test.each(['int8', 'float32'])('scores a post in %s to the last bit as it does alone', async (precision) => {
    const { score } = await openClassifier(tinyCheckpoint(family), { precision });
    await fc.assert(
      fc.asyncProperty(fc.array(posts, { maxLength: 30, size: 'max' }), posts, async (others, post) => {
        expect((await score([...others, post], { threads: 1 })).at(-1)).toEqual((await score([post]))[0]);
      }),
      { numRuns: 15 },
    );
  });
});

describe('labels', () => {
  // By hand: the softmax of the reference's logits.
  const odds = reference.tiny.bert.logits[0].map(Math.exp);
  const [a, b, c] = odds.map((each) => each / (odds[0] + odds[1] + odds[2]));
  const named = (names, outputs) =>
    openClassifier(tinyCheckpoint('bert', { id2label: { ...names } }), { precision: 'float32', outputs });

  test.each([
    [['Bullish', 'Bearish', 'Neutral'], undefined, [b, c, a]],
    [['NEGATIVE', 'neutral', 'Positive'], undefined, [a, b, c]],
    [['LABEL_0', 'LABEL_1', 'LABEL_2'], 'neutral,positive,negative', [c, a, b]],
    [['1 star', '2 stars', '3 stars'], 'negative,negative,positive', [a + b, 0, c]],
    [['up', 'mixed', 'down'], undefined, [c / (a + c), 0, a / (a + c)]],
  ])('%j with --outputs %s', async (names, outputs, support) => {
    const [sentiment] = await (await named(names, outputs)).score(queries.slice(0, 1));
    expect([...sentiment.support, sentiment.score]).toBeNear([...support, support[2] - support[0]], 1e-5);
  });

  test.each([
    [['LABEL_0', 'LABEL_1', 'LABEL_2'], undefined, /LABEL_0.*--outputs/],
    [['joy', 'anger', 'fear'], undefined, /joy.*--outputs/],
    [['up', 'down', 'neutral'], 'negative,positive', /--outputs/],
    [['up', 'down', 'neutral'], 'skip,skip,positive', /--outputs/],
  ])('%j with --outputs %s is refused', (names, outputs, message) =>
    expect(named(names, outputs)).rejects.toThrow(message),
  );
});

describe('a scorer', () => {
  test('has an id that follows its content and precision, not its path', async () => {
    const idOf = async (precision, ...options) =>
      (await openClassifier(tinyCheckpoint('bert', ...options), { precision })).id;
    const swap = (name) => name.replace(/query|key/, (part) => (part === 'key' ? 'query' : 'key'));
    expect(await idOf('int8')).toBe(await idOf('int8'));
    expect(new Set([await idOf('int8'), await idOf('float32'), await idOf('int8', {}, swap)]).size).toBe(3);
  });

  test('shows progress, and stops when asked', async () => {
    const { score } = await openClassifier(tinyCheckpoint('bert'));
    const onProgress = vi.fn();
    await score(queries, { onProgress });
    expect(onProgress).toHaveBeenLastCalledWith({ task: 'Scoring', done: 5, total: 5 });
    await expect(score(queries, { signal: AbortSignal.abort() })).rejects.toThrow(Interrupted);
    expect(await score([])).toEqual([]);
  });
});

describe('a checkpoint is refused', () => {
  const bert = tinyFiles('bert');
  test.each([
    ['without weights', { ...bert, 'model.safetensors': null }, /has no model\.safetensors.*pytorch_model\.bin/],
    ['without a vocabulary', { ...bert, 'vocab.txt': null }, /has no vocab\.txt.*tokenizer\.json/],
    ['without merges', { ...tinyFiles('roberta'), 'merges.txt': null }, /has no merges\.txt/],
    ['with a broken config', { ...bert, 'config.json': '{' }, /config\.json is not JSON/],
    ['with a broken tokenizer', { ...bert, 'tokenizer.json': '{}' }, /tokenizer of .* cannot be read/],
    ['with a pointer for weights', { ...bert, 'model.safetensors': 'version 1\noid sha256:0' }, /Git LFS pointer/],
    ['of another type', tinyFiles('bert', { model_type: 'deberta-v2' }), /"deberta-v2".*bert, roberta, distilbert/],
    ['with another activation', tinyFiles('bert', { hidden_act: 'swish' }), /hidden_act/],
    ['with too many layers', tinyFiles('bert', { num_hidden_layers: 1e6 }), /num_hidden_layers/],
    ['with a foreign tokenizer', tinyFiles('bert', { vocab_size: 20 }), /does not fit its config/],
    ['with weights of another size', tinyFiles('bert', { intermediate_size: 8 }), /of shape \[32\], not \[8\]/],
    ['with a layer missing', tinyFiles('bert', { num_hidden_layers: 3 }), /has no floating-point encoder\.layer\.2/],
    ['without a classifier', tinyFiles('bert', {}, (name) => !name.startsWith('classifier') && name), /--encoder/],
  ])('%s', async (_, files, message) => {
    const error = await openClassifier(folderWith(files))
      .then(({ score }) => score(queries))
      .catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
  });
});

describe('safetensors', () => {
  const bytesOf = (tensors) => Buffer.concat(safetensorsBytes({ tensors, metadata: { note: 'é' } }));

  test('gives back what was written, and refuses any part of it', async () => {
    const file = fileWith('');
    await fc.assert(
      fc.asyncProperty(fc.array(fc.float32Array(), { maxLength: 4 }), fc.nat(), async (arrays, cut) => {
        const tensors = new Map(arrays.map((values, i) => [`w${i}`, { shape: [values.length], values }]));
        const bytes = bytesOf(tensors);
        writeFileSync(file, bytes);
        expect(await readSafetensors(file)).toEqual({ tensors, metadata: { note: 'é' } });
        writeFileSync(file, bytes.subarray(0, cut % bytes.length));
        await expect(readSafetensors(file)).rejects.toThrow(InputError);
      }),
    );
  });

  test('widens both 16-bit floats, and skips integers', async () => {
    const entry = (dtype, start) => ({ dtype, shape: [4], data_offsets: [start, start + 8] });
    const header = Buffer.from(
      JSON.stringify({ half: entry('F16', 0), brain: entry('BF16', 8), ids: entry('I16', 16) }),
    );
    // By hand, from IEEE 754.
    const bits = Uint16Array.of(0x3c00, 0xc100, 0x0001, 0x7bff, 0x3f80, 0xc020, 0x3e00, 0, 1, 2, 3, 4);
    const file = fileWith(
      Buffer.concat([
        new Uint8Array(BigUint64Array.of(BigInt(header.length)).buffer),
        header,
        new Uint8Array(bits.buffer),
      ]),
    );
    expect([...(await readSafetensors(file)).tensors].map(([name, { values }]) => [name, ...values])).toEqual([
      ['half', 1, -2.5, 2 ** -24, 65_504],
      ['brain', 1, -2.5, 0.125, 0],
    ]);
  });
});

test('dropout masks drop their share, keep the mean, and do not depend on earlier sizes', () => {
  const masks = () => windowMasks(1, () => new Random(2));
  const mask = masks()(0.2, 100_000);
  expect([mean(mask), mean(mask.map((factor) => factor === 0))]).toBeNear([1, 0.2], 0.005);
  const used = masks();
  used(0.2, 10);
  expect(used(0.2, 100_000).every((factor, i) => factor === mask[i])).toBe(true);
});
