import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { reveal, run } from '../src/index.ts';
import { SEARCH_METHODS } from '../src/study/search/methods.ts';
import { pointKey } from '../src/study/search/space.ts';
import { readTable } from '../src/workspace/parquet.ts';
import { fileWith, folder, ledgerOf, nopeek, ROOT, simulatedStudy, trialsOf } from './helpers.ts';

const spaceWith = (model, ...lengths) => ({
  model,
  dimensions: Object.fromEntries(lengths.map((length, i) => [`d${i}`, [...Array(length).keys()]])),
  size: lengths.reduce((size, length) => size * length, 1),
});

function explore(method, spaces, count, cost, seed = 1) {
  const searcher = SEARCH_METHODS[method](spaces, seed);
  return Array.from({ length: count }, () => {
    const point = searcher.next();
    searcher.tell?.(point, cost(point));
    return point;
  });
}

test.each(Object.keys(SEARCH_METHODS))('%s search gives every point of any space exactly once', (method) => {
  const lengths = fc.array(fc.integer({ min: 1, max: 4 }), { maxLength: 3 });
  fc.assert(
    fc.property(lengths, lengths, (a, b) => {
      const spaces = [spaceWith('a', ...a), spaceWith('b', ...b)];
      const size = spaces[0].size + spaces[1].size;
      expect(new Set(explore(method, spaces, size, ({ params }) => params.d0 ?? 0).map(pointKey)).size).toBe(size);
    }),
  );
});

test('TPE gets closer to a minimum than random search does', () => {
  const cost = ({ model, params }) =>
    Object.values(params).reduce((total, value) => total + Math.abs(value - 2), model === 'a' ? 0 : 3);
  const spaces = ['a', 'b'].map((model) => spaceWith(model, 6, 6, 6, 6, 6));
  const [random, tpe] = ['random', 'tpe'].map((method) =>
    Array.from({ length: 20 }, (_, seed) => Math.min(...explore(method, spaces, 80, cost, seed).map(cost))).reduce(
      (a, b) => a + b,
    ),
  );
  expect(tpe).toBeLessThan(0.6 * random);
});

test('a grid runs whole, over preparation steps and horizons, on one set of dates', async () => {
  const space = {
    smooth: { window: [1, 5] },
    difference: { when: ['never', 'adf'] },
    select: { by: 'correlation', keep: 5, threshold: [0, 0.2] },
    linear: { penalty: 1, intercept: 'shrunk' },
  };
  const study = {
    ...simulatedStudy({ accuracy: 0.68, days: 1000 }),
    search: 'grid',
    trials: undefined,
    horizon: [5, 1],
    space,
  };
  const result = await run({ ...study, reveal: true });
  expect(result).toMatchObject({
    trials: 16,
    horizon: 1,
    tries: { pooled: 16 },
    validation: { n: 495 },
    holdout: { n: 199 },
  });
  expect(result.winner.params).toMatchObject({ horizon: 1, 'smooth.window': 1 });
  expect(result.winner.features[0]).toContain('whale_flow');
});

test('TPE gives the same trials on 1 and 2 threads', async () => {
  const studies = [1, 2].map((threads) => ({ ...simulatedStudy(), search: 'tpe', trials: 35, threads }));
  for (const study of studies) await run(study);
  expect(trialsOf(studies[0])).toHaveLength(35);
  expect(trialsOf(studies[1])).toEqual(trialsOf(studies[0]));
});

test('a time budget ends the search, and repeating the study adds nothing', async () => {
  const study = { ...simulatedStudy(), models: 'boosting', trials: undefined, budget: '1s' };
  const result = await run(study);
  expect(result.findings.map(({ code }) => code)).toContain('budget-spent');
  expect(result.trials).toBeGreaterThan(0);
  expect(await run(study)).toEqual(result);
});

test('the winner is fitted with other seeds, which are shown and not counted', async () => {
  const space = { select: { by: 'correlation', keep: 10 }, boosting: { trees: 10, rowShare: 0.5 } };
  const { winner, validation, trials, report } = await run({
    ...simulatedStudy(),
    models: 'boosting',
    seeds: 3,
    space,
  });
  expect([trials, winner.seeds[0].skill, new Set(winner.seeds.map(({ skill }) => skill)).size]).toEqual([
    4,
    validation.skill,
    3,
  ]);
  expect(readFileSync(report, 'utf8')).toContain('The winner with 3 seeds');
});

test('an average takes, in each fold, the trials that were best before it', async () => {
  const study = simulatedStudy({ accuracy: 0.6 });
  Object.assign(study, {
    models: ['linear', 'average'],
    trials: 9,
    refit: 200,
    space: { ...study.space, average: { best: 2 } },
  });
  const { study: id } = await run(study);
  const [trials, averages] = await Promise.all(
    ['trials-1', 'averages'].map((file) => readTable(join(study.dir, 'studies', id, `${file}.parquet`))),
  );
  const [, ...columns] = trials.values();
  const [, average] = averages.values();
  // Validation starts at row 210. The second fold starts 200 rows later, when 200 outcomes are known.
  const closes = readFileSync(study.prices, 'utf8')
    .split('\n')
    .slice(211)
    .map((line) => Number(line.split(',')[4]));
  const loss = (values) =>
    values.subarray(0, 200).reduce((total, p, i) => total - Math.log(closes[i + 1] > closes[i] ? p : 1 - p), 0);
  const [first, second] = columns.toSorted((a, b) => loss(a) - loss(b));
  expect(average).toBeNear(average.map((_, i) => (i < 200 ? columns[0][i] + columns[1][i] : first[i] + second[i]) / 2));
  const recorded = trialsOf(study);
  expect(recorded.at(-1).members).toEqual(
    recorded
      .slice(0, 8)
      .sort((a, b) => a.loss - b.loss)
      .slice(0, 2)
      .map((trial) => trial.id),
  );
});

test('the price target is scored beside the martingale, and finds a planted edge', async () => {
  const result = await run({ ...simulatedStudy({ accuracy: 0.66, days: 3000 }), target: 'price', reveal: true });
  expect(result).toMatchObject({ verdict: 'edge', target: 'price' });
  expect(result.holdout.price.model.mape).toBeLessThan(result.holdout.price.martingale.mape);
  expect((await run({ ...simulatedStudy({ days: 3000 }), target: 'price', horizon: 7 })).verdict).toBe('no-edge');
});

test('predictions that were not kept are made again, without new tries', async () => {
  const study = { ...simulatedStudy(), models: ['linear', 'average'], trials: 6 };
  const before = await run({ ...study, reveal: true });
  const entries = ledgerOf(study);
  for (const name of ['studies', 'data', 'reports']) rmSync(join(study.dir, name), { recursive: true });
  expect(await run(study)).toEqual(before);
  expect(ledgerOf(study)).toEqual(entries);
  rmSync(join(study.dir, 'studies'), { recursive: true });
  expect((await run({ ...study, seed: 2 })).tries).toMatchObject({ trials: 8, pooled: 4, families: 2 });
});

describe('your own parts', () => {
  const [feature, model] = ['overnight-gap.js', 'neighbours.js'].map((name) => join(ROOT, 'examples', name));

  test('the examples run on worker threads, from a study file, through to the holdout', async () => {
    const { dir, prices } = simulatedStudy();
    const file = fileWith(
      JSON.stringify({ prices, features: [feature], models: [model], trials: 4, threads: 2 }),
      'study.yaml',
    );
    const { winner } = await run({ dir, study: file });
    expect(winner).toMatchObject({ model: 'neighbours.js', features: ['streak'] });
    expect((await reveal({ dir })).holdout.n).toBe(139);
  });

  test("a model that reaches for the next bar's close finds none", async () => {
    const peeker = fileWith(
      'export default { fit() {}, predict: (_, { close, at: [bar] }) => (close[bar + 1] > close[bar] ? 0.9 : 0.4) };',
      'peeker.mjs',
    );
    const { validation } = await run({ ...simulatedStudy(), models: peeker });
    expect(validation.confusion.trueUp + validation.confusion.falseUp).toBe(0);
  });

  test('what a model remembers does not reach the next trial', async () => {
    const source =
      'let seen = 0; export default { fit: ({ at }) => { seen = Math.max(seen, at.length); return seen / 1000; }, predict: (state) => state };';
    const study = { ...simulatedStudy(), models: fileWith(source, 'memory.mjs') };
    await run(study);
    expect(new Set(trialsOf(study).map(({ loss }) => loss)).size).toBe(1);
  });

  test.each([
    ['price', '1e200', 'predicted 1e+200, not a return'],
    ['direction', '-0.3', 'not a probability'],
    ['direction', 'null', 'returned null, not a number'],
    ['direction', '[0.5]', 'returned [ 0.5 ], not a number'],
    ['direction', '\n\nnothing', 'nothing is not defined (line 3)'],
  ])('for %s, a prediction of %s fails its trial and earns no edge', async (target, value, message) => {
    const models = ['linear', fileWith(`export default { fit() {}, predict: () => ${value} };`, 'odd.mjs')];
    const { verdict, findings } = await run({ ...simulatedStudy(), target, models });
    expect([verdict, findings[0].message]).toEqual(['no-edge', expect.stringContaining(message)]);
  });

  test('a function in place of a module is refused', async () => {
    await expect(run({ ...simulatedStudy(), features: [() => ({})] })).rejects.toThrow(/a function, but must be.*path/);
  });

  test('what a module logs stays out of the JSON, and a second Ctrl-C ends one that never returns', async () => {
    const args = (source) => [
      'run',
      '--prices',
      simulatedStudy().prices,
      '--trials',
      '1',
      '--models',
      fileWith(source, 'm.mjs'),
      '--json',
    ];
    const { stdout } = await nopeek(
      args('console.log(1); export default { fit: () => console.log(2), predict: () => 0.5 };'),
    );
    expect(JSON.parse(stdout).trials).toBe(1);
    const onStart = (child) => child.stderr.on('data', () => sleep(1500).then(() => child.kill('SIGINT')));
    expect(await nopeek(args('export default { fit() { for (;;); }, predict() {} };'), { onStart })).toMatchObject({
      signal: 'SIGINT',
      stderr: expect.stringContaining('Ctrl-C again'),
    });
  });

  test('changed code is a new study, and cannot open the old one', async () => {
    const helper = fileWith('exports.chance = 0.5;', 'helper.js');
    const source = "const { chance } = require('./helper'); module.exports = { fit() {}, predict: () => chance };";
    const study = { ...simulatedStudy(), models: fileWith(source, 'model.cjs', dirname(helper)) };
    const first = await run(study);
    fileWith('exports.chance = 0.6;', 'helper.js', dirname(helper));
    await expect(reveal({ dir: study.dir })).rejects.toThrow('model.cjs has changed');
    expect((await run(study)).validation.loss).not.toBe(first.validation.loss);
  });

  test.each([
    ['models', 'export default {};', 'must export by default { fit, predict }'],
    ['models', 'syntax error', 'failed to load'],
    ['features', 'export default () => ({ a: () => nothing });', /part\.mjs failed: nothing is not defined/],
  ])('%s from %j are refused', async (key, source, message) => {
    const error = await run({ ...simulatedStudy(), [key]: fileWith(source, 'part.mjs') }).catch((thrown) => thrown);
    expect([error.name, error.message]).toEqual(['InputError', expect.stringMatching(message)]);
  });
});

test('after kill -9, no finished trial is lost or repeated', async () => {
  const log = fileWith('', 'log');
  const source = `import { appendFileSync } from 'node:fs';
    export default {
      space: { n: [...Array(40).keys()] },
      async fit(_rows, _outcomes, { n }, random) {
        await new Promise((resolve) => setTimeout(resolve, 30));
        appendFileSync(${JSON.stringify(log)}, n + '\\n');
        return random.uniform();
      },
      predict: (state) => state,
    };`;
  const { prices } = simulatedStudy();
  const keys = {
    prices,
    models: fileWith(source, 'slow.mjs'),
    refit: 1000,
    seeds: 1,
    threads: 1,
    space: { select: { by: 'correlation', keep: 1 } },
  };
  const [file, dir] = [fileWith(JSON.stringify(keys), 'study.yaml'), folder()];
  const fits = () => readFileSync(log, 'utf8').split('\n').length - 1;
  const kill = async (child) => {
    while (fits() < 20) await sleep(5);
    child.kill('SIGKILL');
  };
  expect((await nopeek(['run', file, '--dir', dir], { onStart: kill })).signal).toBe('SIGKILL');
  const [study] = readdirSync(join(dir, 'studies'));
  const pending = join(dir, 'studies', study, 'trials-1.pending');
  appendFileSync(pending, '\n{"id":"torn');
  await run({ study: file, dir });
  // The trial that was running at the kill had not finished. The leak check fits three times, and importance once.
  expect(fits()).toBeLessThanOrEqual(41 + 4);
  expect(existsSync(pending)).toBe(false);
  const unbroken = { dir: folder() };
  await run({ study: file, ...unbroken });
  expect(trialsOf({ dir })).toEqual(trialsOf(unbroken));
  expect(trialsOf({ dir })).toHaveLength(40);
});

test('a model that ends its thread fails only that trial', async () => {
  const source =
    'export default { space: { n: [1, 2, 3] }, fit: (_rows, _outcomes, { n }) => n === 2 && process.exit(3), predict: () => 0.5 };';
  const study = {
    ...simulatedStudy(),
    models: fileWith(source, 'exits.mjs'),
    search: 'grid',
    space: { select: { by: 'correlation', keep: 1 } },
  };
  await run(study);
  expect(trialsOf(study).map(({ error }) => error)).toEqual([
    undefined,
    expect.stringContaining('exits.mjs'),
    undefined,
  ]);
});
