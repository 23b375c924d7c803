import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { DAY } from '../src/core/time.ts';
import { barsFrom } from '../src/data/bars.ts';
import { postsOfBars } from '../src/data/post-words.ts';
import { marketCsv, simulateMarket } from '../src/data/simulate.ts';
import { labelsOf } from '../src/features/labels.ts';
import { run } from '../src/index.ts';
import { Corpus } from '../src/sentiment/words/corpus.ts';
import { Evaluator } from '../src/study/evaluate.ts';
import { trainingRows, walkForward } from '../src/study/folds.ts';
import { HONEST_PARTS } from '../src/study/parts.ts';
import { SEARCH_METHODS } from '../src/study/search/methods.ts';
import { planSearch } from '../src/study/search/plan.ts';
import { settingsFrom } from '../src/study/study-file.ts';
import { trialOf } from '../src/study/trial.ts';
import { barsAt, editLines, ledgerOf, simulatedStudy } from './helpers.ts';

const network = { epochs: 3, lookback: 5 };
const space = {
  select: { keep: 100 },
  cnn: network,
  lstm: network,
  bigru: network,
  forest: { trees: 10, minLeaf: 10 },
  boosting: { trees: 20, minLeaf: 10 },
  'word-boosting': { trees: 20, minLeaf: 10 },
};
const [DAYS, FIRST] = [330, 200];

/** One market up to and including row `cut`, and a wholly different one after it. */
function spliced(cut) {
  const [early, late] = [1, 2].map((seed) => simulateMarket({ seed, days: DAYS, accuracy: 0.9, carrier: 'posts' }));
  const corpus = new Corpus();
  const end = early.bars.times[0] + (cut + 1) * DAY;
  for (const market of [early, late]) {
    for (const [, time, text] of marketCsv(market).posts.matchAll(/^(.*Z),(.*)$/gm)) {
      if (market === early ? Date.parse(time) < end : Date.parse(time) >= end) corpus.add([Date.parse(time), text]);
    }
  }
  const join = (a, b) => a.map((value, row) => (row <= cut ? value : b[row]));
  return {
    ...barsFrom(DAY, (field) => join(early.bars[field], late.bars[field])),
    coin: 'X',
    posts: postsOfBars(corpus.words, early.bars.times, DAY),
    columns: Object.keys(early.metrics).map((name) => ({
      name,
      values: join(early.metrics[name], late.metrics[name]),
    })),
  };
}

function trialsFor(keys) {
  const settings = settingsFrom({ prices: 'x', ...keys });
  const { spaces, points } = planSearch(settings, HONEST_PARTS);
  const searcher = SEARCH_METHODS.random(spaces, 1);
  return Array.from({ length: points }, () => trialOf(settings, searcher.next()));
}

async function predictions(cut, keys, parts) {
  const trials = trialsFor({ space, ...keys });
  const results = await new Evaluator(spliced(cut), parts).evaluate(
    trials,
    walkForward(FIRST, DAYS, 65, keys.window),
    1,
  );
  return results.map(({ values }) => [...values]);
}

describe.each([
  { horizon: 1, space: { ...space, select: { keep: 100, by: 'correlation' } } },
  { horizon: 7, window: 150, space: { ...space, select: { keep: 10, by: 'splits' } } },
  { horizon: 2, target: 'volatility', space: { ...space, select: { keep: 100 } } },
  {
    horizon: 3,
    target: 'price',
    features: 'levels',
    space: { ...space, smooth: { window: 4 }, difference: { when: 'adf' }, select: { keep: 4, by: 'price' } },
  },
])('changing every value after a date, at horizon $horizon', (keys) => {
  test.each(Object.keys(HONEST_PARTS.models))('changes no earlier prediction of %s', async (model) => {
    const study = { ...keys, models: model, trials: model === 'baseline' ? 4 : 1 };
    const original = await predictions(DAYS, study);
    // The first row of a fold is where a missing gap would show.
    for (const cut of [FIRST, 231, 260]) {
      const changed = await predictions(cut, study);
      const upTo = (all) => all.map((values) => values.slice(0, cut + 1 - FIRST));
      expect(upTo(changed)).toEqual(upTo(original));
      expect(changed).not.toEqual(original);
    }
  });
});

test('that check does catch a fold without its gap', async () => {
  const leaky = { ...HONEST_PARTS, trainingRows: (_panel, _labels, { start }) => Int32Array.from(Array(start).keys()) };
  const study = { horizon: 7, models: 'linear', trials: 1 };
  const [[original], [changed]] = [await predictions(DAYS, study, leaky), await predictions(FIRST, study, leaky)];
  expect(changed[0]).not.toBe(original[0]);
});

test('training ends a horizon before the fold, and a rolling window starts late', () => {
  const bars = barsAt(Array(30).fill(1));
  const labels = labelsOf(bars, { name: 'direction', horizon: 3 });
  const [first, second] = walkForward(10, 25, 10, 8);
  expect([first.end, second.start, second.end]).toEqual([20, 20, 25]);
  expect([...trainingRows(bars, labels, second)]).toEqual([12, 13, 14, 15, 16, 17]);
  expect([...trainingRows(bars, labels, { start: 5 })]).toEqual([0, 1, 2]);
});

describe('whole studies', () => {
  const keys = {
    models: ['linear', 'boosting', 'forest', 'cnn', 'lstm', 'bigru', 'average'],
    seeds: 2,
    trials: 15,
    horizon: 2,
    space: { ...space, select: { keep: [3, 10] } },
  };

  async function record(study) {
    const { study: id, winner, validation, strategies } = await run(study);
    const generations = ledgerOf(study).filter(({ type }) => type === 'trials');
    const files = generations.map(({ file }) =>
      readFileSync(`${study.dir}/studies/${id}/${file}.parquet`).toString('hex'),
    );
    return { id, winner, validation, strategies, files, trials: generations.flatMap(({ trials }) => trials) };
  }
  const fresh = () => ({ ...simulatedStudy({ days: 400 }), ...keys });
  let first: Promise<object> | undefined;
  const reference = () => {
    first ??= record(fresh());
    return first;
  };

  test('multiplying the holdout by 1,000 changes no trial, and not the winner', async () => {
    const study = fresh();
    const inflate = (line) => line.replace(/,([^,]+)/g, (_, value) => `,${value * 1000}`);
    for (const file of [study.prices, study.with])
      editLines(file, (lines) => lines.map((line, i) => (i > 320 ? inflate(line) : line)));
    expect(await record(study)).toEqual(await reference());
  });

  test.each([2, 4])('%i threads give the same numbers as 1', async (threads) => {
    expect(await record({ ...fresh(), threads })).toEqual(await reference());
  });

  test('a search that is stopped and resumed equals an unbroken one', async () => {
    const study = { ...fresh(), trials: 20 };
    const controller = new AbortController();
    const onProgress = ({ done }) => done > 10 && controller.abort();
    await expect(run({ ...study, signal: controller.signal, onProgress })).rejects.toThrow('Interrupted');
    expect(ledgerOf(study).map(({ type }) => type)).toEqual(['study']);
    const resumed = await record(study);
    expect(resumed.trials).toHaveLength(20);
    expect(resumed).toEqual(await record({ ...fresh(), trials: 20, threads: 2 }));
  });
});

test('a trial that throws or diverges fails alone', async () => {
  const fragile = {
    fit: async (_rows, _outcomes, attempts) => attempts.map(({ params }) => params.penalty),
    async predict(penalty, { at }) {
      if (penalty === 1) throw new Error('no');
      return new Float64Array(at.length).fill(penalty === 2 ? NaN : 0.5);
    },
  };
  const narrow = { select: { by: 'correlation', keep: 1 }, linear: { penalty: [1, 2, 3], intercept: 'free' } };
  const trials = trialsFor({ models: 'linear', space: narrow });
  const evaluator = new Evaluator(spliced(DAYS), { ...HONEST_PARTS, models: { linear: fragile } });
  const results = await evaluator.evaluate(trials, walkForward(FIRST, DAYS, 65), 1);
  const errors = Object.fromEntries(trials.map(({ model }, i) => [model.params.penalty, results[i].error]));
  expect(errors).toEqual({ 1: 'no', 2: expect.stringContaining('diverged'), 3: undefined });
});
