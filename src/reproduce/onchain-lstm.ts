import { groupBy, minBy } from '../core/arrays.ts';
import { count, fixed, some } from '../core/format.ts';
import { withSignsDrawn } from '../data/mirror.ts';
import type { PriceScores } from '../evidence/prices.ts';
import { Random } from '../stats/random.ts';
import type { StudyResult } from '../study/assessment.ts';
import { stageOf } from '../study/stage.ts';
import { horizonOf, type Point } from '../study/trial.ts';
import { meanSaved, type Picked, picks, saved, type Tested, TRAINING } from './picking.ts';
import { type Protocol, periodOn, periodsBy, wholePanel } from './protocol.ts';
import { columnsOf, type FigureTable, type Recipe, steps } from './recipe.ts';

const TRIALS = { sample: 180, honest: 1800, published: 291_600, history: [12, 60] };
const RANDOM_WALKS = 3;
const FOREST = { trees: 100, leaves: 64, minLeaf: 5, featureShare: 0.5, bins: 63 };

export const onchainLstm: Recipe = {
  authors: 'Baroiu, Diaconita and Oprea (PeerJ Computer Science, 2023)',
  claim:
    "The best of 291,600 LSTMs on on-chain metrics forecasts Bitcoin's price with 9.3% less percentage error than the last price does, and 60% less at 14 days.",
  dates: { from: '2021-07-01', to: '2022-06-30', holdoutFrom: '2022-05-07' },
  periods: { bull: '..2021-11-08', bear: '2021-11-09..', inversion: '2021-10-09..2021-12-08' },
  feeds: { prices: 'binance:BTC', with: ['coin-metrics:BTC', 'bitview:BTC', 'wikimedia:Bitcoin', 'fear-greed:BTC'] },
  simulatedDays: 365,
  honestTrials: TRIALS.honest,
  scorer: {
    model: 'ngram',
    title: 'logistic regression',
    sample: 30_000,
    sets: "The ROC curves of the authors' two scorers need labelled tweets. Give --labelled the training file of Sentiment140 (Go, Bhayani and Huang), which is on the Hugging Face Hub as stanfordnlp/sentiment140.",
    claimedAuc: [0.83, 0.67],
  },
  study: (full) => ({
    target: 'price',
    horizon: [1, 3, 5, 7, 10, 14],
    features: 'levels',
    models: 'lstm',
    trials: full ? TRIALS.published : TRIALS.sample,
    refit: 100,
    space: {
      smooth: { window: steps(1, 30, 1) },
      difference: { when: 'adf' },
      select: { by: 'price', keep: 10_000, threshold: steps(40, 95, 5).map((percent) => percent / 100) },
      lstm: {
        lookback: 1,
        units: [8, 16, 32, 64, 128],
        rate: [0.0001, 0.001, 0.01],
        dropout: steps(0, 8, 1).map((tenths) => tenths / 10),
        batch: 32,
        epochs: 100,
        patience: 0,
      },
    },
  }),

  async compare(bench) {
    const { study, record } = bench.context;
    const { settings, plan, development } = study;
    const budget = Math.min(bench.trials, plan.spaces[0].size);
    const panel = wholePanel(study, bench.inputs);
    const [start, end] = [development.times.length, panel.times.length];
    const sizes = [...new Set([TRIALS.sample, TRIALS.honest, TRIALS.published / 10, plan.points, budget])]
      .filter((size) => size <= budget)
      .sort((a, b) => a - b);
    const picked = await picks(bench, 'As published', panel, sizes);
    const { onTest } = picked[picked.length - 1];
    const walks: Picked[][] = [];
    for (let walk = 1; walk <= RANDOM_WALKS; walk++) {
      const random = new Random(settings.seed, 'walk', walk);
      const prices = withSignsDrawn(panel, random);
      const fewer = sizes.filter((size) => size <= plan.points);
      walks.push(await picks(bench, `Random walk ${walk}`, { ...panel, ...prices }, fewer));
    }

    const testing: Protocol = { name: 'Testing', panel, folds: [{ start, end }], flaws: [] };
    const leaders = groupBy(record.ranked, (trial) => String(horizonOf(settings, trial))).map(([best]) => best);
    const honest = (await periodsBy(bench, testing, leaders)).map(({ scores, predictions }, i) => ({
      trial: leaders[i],
      values: predictions.values,
      price: scores.price as PriceScores,
    }));
    const theirs: Protocol = {
      ...testing,
      name: 'Fitting the forests',
      flaws: ['preparing'],
      trainedUpTo: Math.floor(TRAINING * end),
    };
    const forests = await periodsBy(
      bench,
      theirs,
      onTest.map(({ trial }) => asForest(trial)),
    );
    const best = minBy(onTest, ({ price }) => -saved(price));
    const test = periodOn(await stageOf(settings, panel, testing.folds), settings, best.trial, best.values);
    const history = await bench.honestly({
      from: undefined,
      to: undefined,
      holdoutFrom: undefined,
      refit: undefined,
      trials: Math.min(plan.points, TRIALS.history[Number(budget > TRIALS.sample)]),
    });

    const at = (all: readonly Tested[], horizon: number): number | null => {
      const found = all.find(({ trial }) => horizonOf(settings, trial) === horizon);
      return found ? saved(found.price) : null;
    };
    const alike = picked.find(({ trials }) => trials === plan.points) as Picked;
    return {
      test,
      tries: budget,
      figures: [
        {
          name: 'Error saved, mean of the horizons',
          unit: 'skill',
          claimed: 0.093,
          asPublished: meanSaved(onTest),
          honest: meanSaved(honest),
        },
        ...settings.horizon.map((horizon) => ({
          name: `At ${count(horizon, 'day')}`,
          unit: 'skill' as const,
          claimed: horizon === 14 ? 0.6 : null,
          asPublished: at(onTest, horizon),
          honest: at(honest, horizon),
        })),
      ],
      gap: {
        measure: 'error saved on the test',
        unit: 'skill',
        steps: [
          { change: `The best of ${fixed(budget, 0)} on the test, as published`, value: meanSaved(onTest) },
          ...(alike.trials < budget
            ? [{ change: `Trying only the first ${fixed(alike.trials, 0)}`, value: meanSaved(alike.onTest) }]
            : []),
          { change: 'Picking on the dates before the test', value: meanSaved(alike.onValidation) },
          { change: 'Selecting and differencing inside each fold, walking forward', value: meanSaved(honest) },
        ],
      },
      tables: [
        winnersTable(
          onTest,
          forests.map(({ scores }) => scores.price as PriceScores),
        ),
        walksTable(picked, walks),
        historyTable(history),
      ],
      substitutions: [
        `The authors had 54 Glassnode metrics, and the volume and sentiment of tweets. This run has ${count(panel.columns.length, 'series', 'series')} besides the price, each used once it was published.`,
        'The paper gives the size of its grid but not all its values, so the thresholds, units, rates and dropouts are ours.',
        'The network forecasts the return, which is then scored as a price, and is scaled on its training rows. The forest is ours, on the same metrics.',
        `The tables score all horizons on the same ${count(test.scores.n, 'test day')}. The honest verdict is on all those of its own horizon.`,
        ...(onTest.length < settings.horizon.length
          ? [`The trials drawn cover only ${count(onTest.length, 'horizon')}.`]
          : []),
        ...(budget < TRIALS.published
          ? [
              `It draws ${fixed(budget, 0)} of the 291,600 trials, so picking saves less than it would. --full draws them all.`,
            ]
          : []),
        ...(plan.points < budget
          ? [
              `The honest side and the random walks stop at ${count(plan.points, 'trial')}: one year cannot tell even those apart.`,
            ]
          : []),
      ],
    };
  },
};

function asForest({ params }: Point): Point {
  const shared = Object.entries(params).filter(([name]) => name === 'horizon' || name.includes('.'));
  return { model: 'forest', params: { ...Object.fromEntries(shared), ...FOREST } };
}

function winnersTable(winners: readonly Tested[], forests: readonly PriceScores[]): FigureTable {
  const metrics = [
    ...new Set(winners.flatMap(({ trial }) => trial.features.map((name) => name.replace(/\.differenced$/, '')))),
  ];
  return {
    title: 'Their winner at each horizon',
    note: `Errors on the test dates; the last two columns are the MAPE of the martingale and of a random forest. The metrics closest to the price were ${some(metrics, 8)}.`,
    columns: columnsOf({
      Threshold: 'ratio',
      Smoothing: 'whole',
      RMSE: 'whole',
      MAE: 'whole',
      MAPE: 'share',
      'Last price': 'share',
      Forest: 'share',
    }),
    rows: winners.map(({ trial: { params }, price: { model, martingale } }, i) => ({
      name: count(Number(params.horizon), 'day'),
      values: [
        Number(params['select.threshold']),
        Number(params['smooth.window']),
        model.rmse,
        model.mae,
        model.mape,
        martingale.mape,
        forests[i].model.mape,
      ],
    })),
  };
}

function walksTable(real: readonly Picked[], walks: readonly (readonly Picked[])[]): FigureTable {
  return {
    title: 'The same protocol on random walks',
    note: 'The error saved by the best of so many trials, as a mean of the horizons. In a walk, each day of the price is turned upside down at random, so nothing forecasts it: whatever is saved there, picking made.',
    columns: real.map(({ trials }) => ({ name: count(trials, 'trial'), unit: 'skill' })),
    rows: [real, ...walks].map((own, walk) => ({
      name: walk === 0 ? 'The price' : `Walk ${walk}`,
      values: real.map((_, size) => (own[size] ? meanSaved(own[size].onTest) : null)),
    })),
  };
}

function historyTable({ trials, holdout, horizon, dates, verdict, findings }: StudyResult): FigureTable {
  const thin = findings.filter(({ code }) => code === 'thin-input').map(({ message }) => ` ${message}`);
  return {
    title: 'Done honestly on the whole history',
    note: `${count(trials, 'trial')} from ${dates.first}, with the holdout from ${dates.holdout}. The verdict is ${verdict}.${thin.join('')}`,
    columns: columnsOf({ Calls: 'whole', 'Error saved': 'skill', p: 'ratio' }),
    rows: holdout?.price
      ? [{ name: `Winner, at ${count(horizon, 'day')}`, values: [holdout.n, saved(holdout.price), holdout.pValue] }]
      : [],
  };
}
