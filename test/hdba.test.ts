import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { sha256 } from '../src/core/hash.ts';
import { InputError, Interrupted, sentimentEval, sentimentTrain } from '../src/index.ts';
import { loadTuner } from '../src/nn/transformer/tuner.ts';
import { POLARITIES } from '../src/sentiment/scorer.ts';
import { openModel } from '../src/sentiment/scorers.ts';
import { openCheckpoint } from '../src/sentiment/transformer/checkpoint.ts';
import { cleaned } from '../src/sentiment/transformer/clean.ts';
import { hdba, isHeadWeight } from '../src/sentiment/transformer/hdba.ts';
import { publicSets } from '../src/sentiment/transformer/public-sets.ts';
import { similarities } from '../src/sentiment/transformer/similarity.ts';
import { Random } from '../src/stats/random.ts';
import { fileWith, folder, nopeek } from './helpers.ts';
import { logitsOf, mockHub, reference, serve, tinyCheckpoint, tinyFiles, weightsNamed } from './transformers.ts';

afterEach(() => vi.unstubAllEnvs());

const pairs = reference.pairs.map(([text, aspect]) => ({ text, aspect }));

async function tinyHdba(family, head, paired = true) {
  const encoder = await openCheckpoint(tinyCheckpoint(family));
  const own = {};
  const weights = (name, shape) => {
    own[name] ??= isHeadWeight(name) ? weightsNamed(name, shape) : encoder.weights(name, shape);
    return own[name];
  };
  return hdba(encoder, weights, {
    head,
    units: 4,
    dropout: 0,
    tokens: 40,
    readsAspect: true,
    paired,
    classes: POLARITIES,
  });
}

describe('against PyTorch', () => {
  const cases = Object.entries(reference.tiny).flatMap(([family, { hdba: heads }]) =>
    Object.entries(heads).map(([head, results]) => [family, head, results]),
  );

  test.each(cases)('%s with the head %s: logits, losses, and logits after four steps', async (family, head, torch) => {
    const model = await tinyHdba(family, head);
    expect(await logitsOf(model, pairs)).toBeNear(torch.before.flat(), 1e-5);
    const lessonOf = (label, batch) => ({
      question: model.questionOf(pairs[label]),
      target: [1, 2, 0.5].map((weight, i) => (i === label ? weight / batch : 0)),
    });
    const tuner = await loadTuner(model, [0, 1, 2].map(lessonOf), 1, 1);
    const losses = [];
    for (const rows of ['012', '12', '20', '012']) {
      losses.push(
        await tuner.step(
          losses.length + 1,
          [...rows].map((row) => lessonOf(Number(row), rows.length)),
          () => 0.003,
        ),
      );
    }
    expect(losses).toBeNear(torch.losses, 1e-4);
    expect(await logitsOf(model, pairs)).toBeNear(torch.after.flat(), 1e-4);
  });
});

test('questions that share a pass teach just what they would in passes of their own', async () => {
  const asked = ['moon', 'fees', 'moon', undefined].map((aspect) => ({ text: 'the moon is but fees are', aspect }));
  const after = async (secondOf) => {
    const model = await tinyHdba('distilbert', 'attention', false);
    // DistilBERT has no token types, so another `second` only makes it another sequence.
    const lessons = asked.map((query, i) => ({
      question: { ...model.questionOf(query), second: secondOf(i) },
      target: [0.1 * i, 0.3, 0.2 / (1 + i)],
    }));
    const tuner = await loadTuner(model, lessons, 1, 1);
    const losses = [await tuner.step(1, lessons, () => 0.003), await tuner.step(2, lessons, () => 0.003)];
    return [...losses, ...(await logitsOf(model, asked))];
  };
  expect(await after(() => 0)).toBeNear(await after((i) => i), 1e-4);
});

describe('tokens', () => {
  test('the focus is the aspect as a word of its own, or else the second text', async () => {
    const { tokenise } = await openCheckpoint(tinyCheckpoint('bert'));
    // By hand: [CLS] moon ##s the moon [SEP] moon [SEP].
    const [paired, alone] = [true, false].map((pair) => tokenise({ text: 'moons the Moon', aspect: 'moon' }, 40, pair));
    expect([paired, paired.ids.length]).toMatchObject([{ second: 6, focus: [4, 5] }, 8]);
    expect(alone).toEqual({ ...paired, ids: paired.ids.slice(0, 6) });
    expect(tokenise({ text: 'the fees', aspect: 'moon' }, 40)).toMatchObject({ second: 4, focus: [4, 6] });
    expect(tokenise({ text: 'the fees' }, 40)).toMatchObject({ second: 4, focus: [0, 4] });
  });

  test.each(['bert', 'roberta'])('%s keeps any query within its limit, with a focus', async (family) => {
    const { tokenise } = await openCheckpoint(tinyCheckpoint(family));
    const words = fc.string({ unit: 'grapheme', maxLength: 30 });
    fc.assert(
      fc.property(words, words, words, fc.integer({ min: 8, max: 60 }), (before, aspect, after, most) => {
        const { ids, focus } = tokenise({ text: before + aspect + after, aspect }, most);
        expect(ids.length).toBeLessThanOrEqual(Math.min(most, 40));
        expect(ids.every(Number.isInteger) && focus[0] >= 0 && focus[0] < focus[1] && focus[1] <= ids.length).toBe(
          true,
        );
      }),
    );
  });

  test('a long text is cut around its aspect', async () => {
    const { tokenise } = await openCheckpoint(tinyCheckpoint('bert'));
    fc.assert(
      fc.property(fc.nat(60), fc.nat(60), (before, after) => {
        const { ids, second, focus } = tokenise(
          { text: `${'the '.repeat(before)}moon${' is'.repeat(after)}`, aspect: 'moon' },
          16,
          true,
        );
        expect([ids.slice(...focus), focus[1] < second]).toEqual([[ids[second]], true]);
      }),
    );
  });

  test('cleaning drops links, names emoji and keeps negation', () => {
    expect(cleaned('NOT selling🚀🚀 🚀 👍🏽 &amp; ❤️ https://t.co/x')).toBe('NOT selling rocket thumbs up & red heart');
  });
});

/** Each text has one coin that rises and one that falls, so only the aspect tells the label. */
function clauses(count, seed = 1) {
  const random = new Random(seed);
  const filler = () => Array.from({ length: 3 }, () => random.choice([...'abcdefgh'])).join(' ');
  const rows = Array.from({ length: count }, () => {
    const coins = random.choice([
      ['moon', 'fees'],
      ['fees', 'moon'],
    ]);
    const ways = random.choice([
      ['positive', 'negative'],
      ['negative', 'positive'],
    ]);
    const text = `${coins.map((coin, i) => `${coin} ${ways[i] === 'positive' ? 'is' : 'are'}`).join(' but ')} ${filler()}`;
    return coins.map((coin, i) => `${text},${coin},${ways[i]}\n`);
  });
  return `text,aspect,label\n${rows.flat().join('')}`;
}

const job = (set = {}) => ({
  dir: folder(),
  files: fileWith(clauses(100)),
  model: 'hdba',
  encoder: tinyCheckpoint('distilbert', { dropout: 0.1, attention_dropout: 0.1 }),
  threads: 1,
  set: { units: 8, epochs: 2, ...set },
});
const weightsOf = ({ folder: dir }) => sha256(readFileSync(join(dir, 'model.safetensors')));

describe('training', () => {
  const thorough = { epochs: 25, rate: 0.01, headRate: 0.01 };

  test('learns what only the aspect tells, and its baseline cannot', async () => {
    const accuracy = async (set) => (await sentimentTrain(job({ ...thorough, ...set }))).test.scorers[0].accuracy;
    expect(await accuracy({})).toBe(1);
    expect(await accuracy({ head: 'gru', aspect: 'no', epochs: 2 })).toBe(0.5);
  });

  test('epochs and rate follow from the examples and the depth, unless they are set', async () => {
    const { params, trials } = await sentimentTrain({ ...job(), set: { units: 2 } });
    expect([params.epochs, params.rate, trials]).toEqual([4, 0.0001, []]);
  });

  test('a grid keeps the setting that does best on validation', async () => {
    const { params, trials } = await sentimentTrain(job({ ...thorough, epochs: [1, 25] }));
    expect([params.epochs, trials.map(({ loss }) => loss < 0.05)]).toEqual([25, [false, true]]);
  });

  test('ends the same on any threads, and however often it is stopped', async () => {
    const options = job({ rate: [0.001, 0.01] });
    const whole = await sentimentTrain({ ...options, dir: folder(), threads: 2 });
    const steps = [];
    const attempt = () => {
      const stopper = new AbortController();
      const first = steps.length;
      const onProgress = ({ task, done }) =>
        task !== 'Scoring' && steps.push(`${task} ${done}`) > first + 7 && stopper.abort();
      return sentimentTrain({ ...options, signal: stopper.signal, onProgress });
    };
    let stops = 0;
    let resumed = await attempt().catch((error) => error);
    for (; resumed instanceof Interrupted; stops++) resumed = await attempt().catch((error) => error);
    expect(stops).toBeGreaterThan(2);
    // Only the step at which it stopped is announced twice.
    expect(steps.length - new Set(steps).size).toBe(stops);
    expect([resumed.trials, weightsOf(resumed)]).toEqual([whole.trials, weightsOf(whole)]);
    expect(readdirSync(resumed.folder)).toEqual([
      'config.json',
      'model.safetensors',
      'nopeek-model.json',
      'seen.txt',
      'tokenizer.json',
    ]);
    expect(weightsOf(await sentimentTrain({ ...options, seed: 2 }))).not.toBe(weightsOf(whole));
  });

  test.each(['int8', 'float32'])('a model in %s scores a query to the last bit as it does alone', async (precision) => {
    const { score } = await openModel((await sentimentTrain(job())).folder, { precision });
    const queries = ['moon is', 'fees are', 'the moon', 'moon is but fees are'].flatMap((text) =>
      [undefined, ...text.split(' '), 'moon'].map((aspect) => ({ text, aspect })),
    );
    const together = await score([...queries, ...queries]);
    for (const [i, query] of queries.entries()) expect(await score([query])).toEqual([together[i]]);
  });

  test('a model goes on from another, and counts its texts as seen', async () => {
    const options = job();
    const first = await sentimentTrain({ ...options, name: 'first', test: 0 });
    const frozen = { ...options.set, rate: 1e-60, headRate: 0 };
    const second = await sentimentTrain({ ...options, files: fileWith(clauses(30, 2)), encoder: 'first', set: frozen });
    expect(weightsOf(second)).toBe(weightsOf(first));
    await expect(sentimentEval({ ...options, scorer: 'hdba' })).rejects.toThrow(/trained on every text/);
  });

  test('a teacher passes on what the few labels cannot, and what it has seen is no test', async () => {
    const options = job(thorough);
    await sentimentTrain({ ...options, name: 'teacher' });
    // Labels for one coin in one place say nothing of the other.
    const few = clauses(200, 3)
      .split('\n')
      .filter((row, i) => i === 0 || /^moon .*,moon,/.test(row));
    const pupil = { ...options, files: fileWith(few.slice(0, 25).join('\n')), test: 0 };
    await sentimentTrain({ ...pupil, name: 'alone' });
    await sentimentTrain({ ...pupil, name: 'taught', teacher: 'teacher', unlabelled: fileWith(clauses(100, 4)) });
    const { sets } = await sentimentEval({ ...options, files: fileWith(clauses(60, 5)), scorer: ['alone', 'taught'] });
    expect(sets[0].scorers.map(({ accuracy }) => accuracy > 0.9)).toEqual([false, true]);
    const again = await sentimentTrain({ ...job(), dir: options.dir, teacher: 'teacher', seed: 2 });
    expect([again.examples.test < 15, again.examples.test + again.examples.seen]).toEqual([true, 30]);
    const neutral = fileWith(
      `${clauses(40)}${[...'abcdefghijklmnop'].map((letter) => `${letter},moon,neutral\n`).join('')}`,
    );
    for (const [change, message] of [
      [{ name: 'teacher' }, /replace its teacher/],
      [{ set: { aspect: 'paired' } }, /needs aspect=yes/],
      [{ files: neutral }, /never says neutral/],
    ])
      await expect(sentimentTrain({ ...options, teacher: 'teacher', ...change })).rejects.toThrow(message);
  });

  test('texts of the test part reach the model neither unlabelled nor through its teacher', async () => {
    const options = { ...job(), teacher: tinyCheckpoint('bert') };
    const [without, withAll] = [
      await sentimentTrain({ ...options, name: 'a' }),
      await sentimentTrain({ ...options, unlabelled: options.files }),
    ];
    expect([withAll.examples.test, weightsOf(withAll)]).toEqual([30, weightsOf(without)]);
  });

  test('a model of format 1 still pairs a text with its aspect', async () => {
    const { folder: dir } = await sentimentTrain(job({ aspect: 'paired' }));
    const scores = async () => (await openModel(dir)).score([{ text: 'moon is', aspect: 'moon' }]);
    const before = await scores();
    const config = JSON.parse(readFileSync(join(dir, 'config.json'), 'utf8'));
    const scoresIf = (paired) => {
      writeFileSync(join(dir, 'config.json'), JSON.stringify({ ...config, hdba: { ...config.hdba, paired } }));
      return scores();
    };
    expect(await scoresIf(undefined)).toEqual(before);
    expect(await scoresIf(false)).not.toEqual(before);
  });

  test.each([
    [{ teacher: 'vader' }, /cannot teach/],
    [{ unlabelled: 'posts.csv' }, /needs --teacher/],
    [{ model: 'ngram', set: {} }, /has no encoder/],
    [{ encoder: 'nowhere' }, /neither a folder nor/],
    [{ top: 1 }, /--top needs --like/],
    [{ like: fileWith('time,close\n1,2\n') }, /has no texts/],
    [{ set: { batch: 128, tokens: 512 } }, /over 16,384/],
    [{ threads: 0 }, /"threads" is 0/],
    [{ set: { batch: 4096 } }, /"batch" is 4096/],
  ])('refuses %j', async (change, message) => {
    const error = await sentimentTrain({ ...job(), ...change }).catch((thrown) => thrown);
    expect([error instanceof InputError, error.message]).toEqual([true, expect.stringMatching(message)]);
  });
});

describe('the mix of sets', () => {
  test('similarity is the cosine of TF-IDF vectors', () => {
    // By hand: of 4 texts, 3 have "moon", 2 have "up" and 1 has "fees".
    const [moon, up, fees] = [3, 2, 1].map((texts) => Math.log(4 / texts));
    const half = moon ** 2 / Math.hypot(moon, up) / Math.hypot(moon, fees);
    expect(similarities([['Moon up, up'], ['moon fees @up'], ['42']], ['moon up'])).toBeNear([1, half, 0]);
  });

  test('keeps the sets that are most like the posts, and samples them', async () => {
    const options = job();
    const files = [fileWith('text,label\ngood soup,positive\nbad soup,negative\n', 'food.csv'), options.files];
    const like = fileWith('{"text":"the moon is near"}\n{"text":"fees are high"}\n', 'posts.jsonl');
    const { ranking, sets, examples } = await sentimentTrain({ ...options, files, like, top: 1, sample: 120 });
    expect(ranking.map(({ name, used }) => [name, used])).toEqual([
      ['data.csv', true],
      ['food.csv', false],
    ]);
    expect([sets.length, examples.train + examples.validation + examples.test]).toEqual([1, 120]);
  });

  test('with no files, downloads the public sets once', async () => {
    const rows = [...'abcdefghijklmnopqrst'];
    const content = {
      seg: rows.map((letter, i) => `the $T$ is ${letter}\nmoon\n${(i % 3) - 1}\n`).join(''),
      csv: `S No.,Title,Decisions,Words\n${rows.map((letter, i) => `${i},fees are ${letter},{'fees': 'negative'},3\n`).join('')}`,
      xlsx: await writeWorkbook([['text', 'label'], ...rows.map((letter, i) => [`rekt ${letter}`, i % 3])]).toBuffer(),
    };
    const asked = [];
    vi.stubEnv(
      'NOPEEK_GITHUB_URL',
      await serve(({ url }, reply) => asked.push(url) && reply.end(content[url.split('.').at(-1)])),
    );
    const options = { ...job(), files: [] };
    await sentimentTrain(options);
    const { sets } = await sentimentTrain(options);
    expect(asked).toHaveLength(3);
    expect(sets.map(({ classes }) => Object.values(classes))).toEqual([
      [7, 7, 6],
      [20, 0, 0],
      [7, 0, 6],
    ]);
  });

  test('names a public set that cannot be had', async () => {
    vi.stubEnv('NOPEEK_GITHUB_URL', await serve((_, reply) => reply.writeHead(404).end()));
    const dir = folder();
    await expect(publicSets(dir, {})).rejects.toThrow(/answered 404 for semeval-laptop\.seg/);
    expect(readdirSync(dir)).toEqual([]);
  });
});

test('the commands train from the Hub, then score and judge with the model and a ready classifier', async () => {
  const { env } = await mockHub(tinyFiles('roberta'));
  const cwd = folder();
  const run = async (...args) => {
    const { status, stdout, stderr } = await nopeek(['sentiment', ...args, '--json'], { cwd, env });
    expect(status, stderr).toBe(0);
    return JSON.parse(stdout);
  };
  await run('train', fileWith(clauses(40)), '--model', 'hdba', '--encoder', 'acme/tiny', '--set', 'units=4');
  const text = ['--text', 'Bitcoin is, ETH are'];
  const [[own], [ready]] = [
    await run('score', ...text, '--scorer', 'hdba'),
    await run('score', ...text, '--scorer', 'acme/tiny'),
  ];
  expect(new Set([own.score, own.coins.BTC, own.coins.ETH]).size).toBe(3);
  expect(ready.coins).toEqual({ BTC: ready.score, ETH: ready.score });
  const { sets } = await run('eval', fileWith(clauses(20, 2)), '--scorer', 'hdba,acme/tiny', '--precision', 'float32');
  expect(sets[0].scorers.map(({ name }) => name)).toEqual(['hdba', 'acme/tiny']);
  expect(sets[0].scorers[1].accuracy).toBe(0.5);
});
