// Expected values are from bench/peers/risk_expected.py (arch, statsmodels, scikit-learn, pandas), or worked by hand.

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { callsOf } from '../src/backtest/positions.ts';
import { backtestModel } from '../src/backtest/strategies.ts';
import { range } from '../src/core/arrays.ts';
import { formatTime } from '../src/core/time.ts';
import { marketCsv, simulateMarket } from '../src/data/simulate.ts';
import { conformalWidths, rangeScores } from '../src/evidence/ranges.ts';
import { confirmed } from '../src/evidence/verdict.ts';
import { labelsOf } from '../src/features/labels.ts';
import { run } from '../src/index.ts';
import { baseline } from '../src/models/baseline.ts';
import { linear } from '../src/models/linear.ts';
import { fitGarch } from '../src/stats/garch.ts';
import { LOSSES } from '../src/stats/loss.ts';
import { Random } from '../src/stats/random.ts';
import { settingsFrom } from '../src/study/study-file.ts';
import { barsAt, editLines, expected, fileWith, floats, simulatedStudy, tableOf, trialsOf } from './helpers.ts';

const reference = expected('risk');
const attempt = (params) => [{ params, random: new Random() }];

test('labels: squared log returns summed, with a floor; and moves above the size, either way', () => {
  const bars = barsAt([100, 105, 105, 94]);
  const values = (target) => [...labelsOf(bars, target).values];
  expect(values({ name: 'volatility', horizon: 1 })).toEqual([
    Math.log(1.05) ** 2,
    1e-10,
    Math.log(94 / 105) ** 2,
    NaN,
  ]);
  expect(values({ name: 'volatility', horizon: 3 })[0]).toBeCloseTo(Math.log(1.05) ** 2 + Math.log(94 / 105) ** 2, 12);
  expect(values({ name: 'big-move', horizon: 1 })).toEqual([0, 0, 1, NaN]);
  expect(values({ name: 'big-move', horizon: 1, move: 0.02 })).toEqual([1, 0, 1, NaN]);
  expect([LOSSES.variance.value(4, 2), LOSSES.variance.value(3, 3)]).toBeNear([1 - Math.LN2, 0]);
});

describe('baselines', () => {
  const closes = [100];
  for (const move of reference.moves) closes.push(closes.at(-1) * Math.exp(move));
  const rows = { names: [], values: new Float32Array(0), close: floats(...closes), at: range(0, closes.length) };

  test("GARCH has arch's parameters", () => {
    const fitted = fitGarch(floats(...reference.moves.map((move) => move ** 2)));
    for (const [name, value] of Object.entries(reference.garch)) expect(fitted[name] / value).toBeCloseTo(1, 2);
  });

  test.each(Object.entries(reference.week))(
    "%s gives the reference's variance for the next week",
    async (rule, variance) => {
      const [state] = await baseline.fit(
        rows,
        { kind: 'variance', risk: true, horizon: 7 },
        attempt({ rule }),
        () => {},
      );
      expect((await baseline.predict(state, rows)).at(-1) / variance).toBeCloseTo(1, rule === 'garch' ? 2 : 8);
    },
  );

  test('GARCH stays stationary and positive on any returns, none included', () => {
    const returns = fc.array(fc.oneof(fc.constant(0), fc.double({ min: -2, max: 2, noNaN: true })), { maxLength: 60 });
    const property = fc.property(returns, (moves) => {
      const { omega, alpha, beta } = fitGarch(floats(...moves.map((move) => move ** 2)));
      return omega > 0 && alpha >= 0 && beta >= 0 && alpha + beta <= 1 + 1e-12;
    });
    fc.assert(property, { seed: 1 });
  });
});

test("the linear model of a variance is scikit-learn's gamma regression", async () => {
  const { rows, outcomes } = tableOf(reference.gamma.x, reference.gamma.y, 'variance');
  const [state] = await linear.fit(rows, outcomes, attempt({ penalty: 0.1, intercept: 'free' }), () => {});
  const predictions = await linear.predict(state, rows);
  for (const [i, value] of reference.gamma.predictions.entries()) expect(predictions[i]).toBeCloseTo(value, 5);
});

describe('price ranges', () => {
  const random = new Random('ranges');
  // Fat tails, and a forecast that is far too calm from half way on.
  const moves = Float64Array.from({ length: 4000 }, (_, row) => (row < 2000 ? 0.01 : 0.025) * random.studentT(4));
  const record = { horizon: 1, moves, variances: moves.map(() => 1e-4) };

  test('hold what they promise when the forecast is wrong, where a normal interval does not', () => {
    for (const { coverage, covered, score, garch } of rangeScores(record, record.variances.subarray(2000))) {
      expect(Math.abs(covered - coverage)).toBeLessThan(0.025);
      expect([garch.covered < coverage - 0.15, score < garch.score]).toEqual([true, true]);
    }
  });

  test.each([1, 7])('at horizon %i, use no outcome that was still to come', (horizon) => {
    const upTo = (changed) =>
      conformalWidths(
        { ...record, horizon, moves: moves.map((move, row) => (row >= changed ? 1 : move)) },
        0.8,
      ).subarray(0, 101);
    expect(upTo(101 - horizon)).toEqual(upTo(Infinity));
    expect(upTo(90 - horizon)).not.toEqual(upTo(Infinity));
  });

  test('the interval score is the width, plus 2 / (1 - coverage) times a miss', () => {
    const [{ garch }] = rangeScores({ horizon: 1, moves: floats(0, 1), variances: floats(1, 1) }, floats(1, 1));
    expect([garch.covered, garch.score]).toBeNear([0.5, 2 * 0.6744897502 + (4 * (1 - 0.6744897502)) / 2]);
  });
});

describe('positions', () => {
  const bars = barsAt([100, 102, 100, 102]);
  const sizes = (kind, values, sizing, risk = false) =>
    callsOf({ kind, risk, horizon: 1, values: floats(...values) }, { position: 'long-short', ...sizing }, bars).sizes;

  test('stay flat when unsure', () => {
    expect(sizes('probability', [0.51, 0.55, 0.49, 0.4], { unsure: 0.02 })).toBeNear([0, 1, 0, -1]);
  });

  test('shrink to the target volatility, and never lever up', () => {
    const yearly = Math.log(1.02) * Math.sqrt(365);
    expect(sizes('probability', [0.6, 0.4], { targetVolatility: 0.2 })).toBeNear([0.2 / yearly, -0.2 / yearly]);
    expect(sizes('variance', [1 / 365, 0.01 / 365], {}, true)).toBeNear([0.5, 1]);
  });

  test('a short pays funding for the days that pass, and a long does not', () => {
    const flat = barsAt([100, 100, 100], [0, 1, 11]);
    const final = (chance) =>
      backtestModel(
        flat,
        { kind: 'probability', horizon: 1, times: flat.times, values: floats(chance, chance, chance) },
        { position: 'long-short', fee: 0, slippage: 0, riskFree: 0, funding: 0.365 },
      ).metrics.finalEquity;
    expect([final(0), final(1)]).toBeNear([989, 1000]);
  });

  test('that are searched count as tries, on the same forecasts', async () => {
    const space = {
      select: { by: 'correlation', keep: 3 },
      boosting: { trees: 20, rate: 0.05, leaves: 4, minLeaf: 20, l2: 1, rowShare: 0.5, featureShare: 1 },
    };
    const study = {
      ...simulatedStudy({ accuracy: 0.6 }),
      models: 'boosting',
      space,
      trials: 9,
      unsure: [0, 0.05],
      targetVolatility: [0, 0.3],
    };
    await expect(run(study)).rejects.toThrow('--objective sharpe');
    const { tries, strategies } = await run({ ...study, objective: 'sharpe' });
    const distinct = (key) => new Set(trialsOf(study).map((trial) => trial[key]));
    expect([tries.trials, distinct('loss').size, distinct('sharpe').size]).toEqual([4, 1, 4]);
    expect(strategies.model.sharpe).toBe(Math.max(...distinct('sharpe')));
  });
});

describe('studies of risk', () => {
  const network = { epochs: 10, lookback: 3, rate: 0.01 };
  const words = { size: 50 };

  test.each(['volatility', 'big-move'])(
    'every model forecasts %s, and real clustering is not suspect',
    async (target) => {
      const market = { days: 900, carrier: 'posts' };
      const models = [
        'baseline',
        'linear',
        'boosting',
        'forest',
        'cnn',
        'lstm',
        'bigru',
        'naive-bayes',
        'word-linear',
        'word-boosting',
      ];
      const space = {
        baseline: { rule: 'garch' },
        linear: { penalty: 0.5 },
        cnn: network,
        lstm: network,
        bigru: network,
        forest: { trees: 10 },
        boosting: { trees: 20 },
        'naive-bayes': words,
        'word-linear': words,
        'word-boosting': { ...words, trees: 10 },
      };
      const posts = fileWith(marketCsv(simulateMarket(market)).posts, 'posts.csv');
      const study = {
        ...simulatedStudy(market),
        target,
        move: 0.02,
        posts,
        models,
        space,
        trials: 10,
        refit: 250,
        seeds: 1,
      };
      const { verdict, validation } = await run(study);
      expect(
        trialsOf(study)
          .filter(({ skill }) => skill > -0.25)
          .map(({ model }) => model),
      ).toEqual(models);
      expect([verdict, Object.keys(validation.risk.baselines)]).toEqual([
        expect.stringMatching(/edge/),
        ['historical', 'ewma', 'garch', 'har'],
      ]);
      expect(validation.risk.auc).toBeGreaterThan(0.53);
    },
  );

  test("a column that holds the next move's size is named", async () => {
    const { times, close } = simulateMarket({ days: 700 }).bars;
    const rows = Array.from(
      times.subarray(0, -2),
      (time, day) => `${formatTime(time)},${Math.abs(close[day + 2] / close[day + 1] - 1)}`,
    );
    const { summary, findings } = await run({
      ...simulatedStudy(),
      with: fileWith(['date,size', ...rows].join('\n')),
      target: 'volatility',
    });
    expect([summary.headline, findings[0].message]).toEqual([
      expect.stringMatching(/^Suspect: the column "data.size"/),
      expect.stringMatching(/the size of the next bar/),
    ]);
  });

  test('closed days that repeat the close are too little data, not a leak', async () => {
    const study = simulatedStudy();
    let held = '';
    editLines(study.prices, (lines) =>
      lines.map((line, i) => {
        if (i % 7 < 5) held = line.slice(10);
        return line.slice(0, 10) + held;
      }),
    );
    const { verdict, findings } = await run({ ...study, target: 'volatility' });
    expect([verdict, findings[0].message]).toEqual(['too-little-data', expect.stringContaining('unchanged')]);
  });

  test('the holdout can only confirm an edge that validation showed', () => {
    const verdicts = [0.01, 0.2].map((pValue) => [
      confirmed('edge', { risk: {}, pValue }),
      confirmed('edge', { pValue }),
    ]);
    expect(verdicts).toEqual([
      ['edge', 'edge'],
      ['no-edge', 'edge'],
    ]);
  });

  test('too few big moves are too little data', async () => {
    const { verdict, summary } = await run({ ...simulatedStudy(), target: 'big-move', move: 0.5 });
    expect([verdict, summary.evidence]).toEqual(['too-little-data', expect.stringContaining('another --move')]);
  });

  test("another target takes its own defaults, and keeps the user's choices", () => {
    const direction = settingsFrom({ prices: 'x', models: 'forest', space: { linear: { penalty: 7 } } });
    const volatility = settingsFrom({
      prices: 'x',
      target: 'volatility',
      models: 'forest',
      space: { linear: { penalty: 7 } },
    });
    expect(volatility.features).toContain('risk');
    expect(settingsFrom(direction, { target: 'volatility' })).toEqual(volatility);
    expect(settingsFrom(volatility, { target: 'direction' })).toEqual(direction);
  });
});
