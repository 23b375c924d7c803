import { backtestModel } from '../backtest/strategies.ts';
import { minBy } from '../core/arrays.ts';
import { count } from '../core/format.ts';
import { sliceBars } from '../data/bars.ts';
import type { Panel } from '../data/panel.ts';
import type { Period } from '../evidence/period.ts';
import { withDissection } from '../leaks/autopsy.ts';
import { unpublishedPanel } from '../leaks/bugs.ts';
import { LIGHTGBM_DEFAULTS } from '../models/boosting.ts';
import { mean } from '../stats/moments.ts';
import type { ScoredTrial } from '../study/entries.ts';
import { walkForward } from '../study/folds.ts';
import { type Context, tradingOf } from '../study/search/recording.ts';
import { storedPredictions } from '../study/stored.ts';
import { horizonOf, type Point, paramsOf, trialOf } from '../study/trial.ts';
import { type Protocol, periodsBy, searchBy, wholePanel } from './protocol.ts';
import { type Bench, columnsOf, type Figure, type FigureTable, type Recipe, steps } from './recipe.ts';

const TRIALS = { sample: 10, published: 400 };
/** Validation runs from 60 to 80% of the dates, which is the last quarter of those before the test. */
const FIRST_FIT = 0.75;
const FOLDS = 3;
const MACRO = 'GC=F SI=F CL=F ZB=F ZN=F ZT=F ^GSPC ^DJI ^IXIC ^NYA ^XAX ^VIX ^TNX'.split(' ');

export const directionCnn: Recipe = {
  authors: 'Aldo Flores Mendoza (btc-direction-ml)',
  claim:
    "The best of 400 convolutional networks for Bitcoin's next day has a Sharpe ratio of 3.27 in validation and 1.29 on the test, where one trade is its whole edge. The author presents that fall as a warning.",
  dates: { from: '2019-01-09', to: '2025-09-23', holdoutFrom: '2024-07-18' },
  feeds: {
    prices: 'binance:BTC',
    with: [
      'coin-metrics:BTC',
      'bitview:BTC',
      ...MACRO.map((ticker) => ({ file: `yahoo:${ticker}`, columns: 'close' })),
    ],
  },
  study: (full) => ({
    features: ['indicators', 'zscores'],
    models: 'cnn',
    trials: full ? TRIALS.published : TRIALS.sample,
    slippage: 0,
    riskFree: 0.04,
    space: {
      select: { by: 'splits', keep: steps(20, 75, 5) },
      cnn: {
        lookback: steps(10, 80, 10),
        filters1: [32, 64, 128],
        filters2: [16, 32, 64],
        kernel: [3, 5],
        units: [64, 128, 256],
        dropout: [0.3, 0.5],
        rate: [0.001, 0.0005],
        batch: [32, 64],
        patience: [5, 10],
      },
    },
  }),

  async compare(bench) {
    const {
      context: { study },
      assessment: { periods },
      inputs,
    } = bench;
    const [end, { points }] = [study.development.times.length, study.plan];
    const whole = wholePanel(study, inputs);
    const early = unpublishedPanel(study.settings, inputs, whole);
    const start = Math.floor(FIRST_FIT * end);
    const published: Protocol = {
      name: 'As published',
      panel: unpublishedPanel(study.settings, inputs, sliceBars(whole, 0, end)),
      folds: walkForward(start, end, Math.ceil((end - start) / FOLDS)),
      flaws: ['stopping'],
      settings: { objective: 'sharpe' },
    };
    const searched = await foldSharpes(await searchBy(bench, published, points));
    const winner = minBy(searched, ({ sharpe }) => -sharpe);
    const onTest: Protocol = {
      ...published,
      name: 'Testing their winner',
      flaws: [],
      panel: early,
      folds: [{ start: end, end: whole.times.length }],
    };
    const [test] = await periodsBy(bench, onTest, [winner]);

    const some = Math.min(points, TRIALS.sample);
    const meanSharpe = (trials: readonly Ranked[]): number => mean(trials.slice(0, some).map(({ sharpe }) => sharpe));
    const meanWith = async (name: string, panel: Panel): Promise<number> =>
      meanSharpe(await foldSharpes(await searchBy(bench, { ...published, name, panel, flaws: [] }, some)));
    const stopped = await meanWith('Stopping on training rows', published.panel);
    const waited = await meanWith('Waiting for publication', study.development);
    return {
      test,
      figures: figuresOf(winner, test, periods.validation, periods.holdout as Period),
      gap: {
        measure: 'validation Sharpe ratio',
        unit: 'ratio',
        steps: [
          { change: `The best of ${points}, as published`, value: winner.sharpe },
          { change: `Taking the mean of ${some} trials, not the best`, value: meanSharpe(searched) },
          { change: 'Stopping early on training rows, not on those scored', value: stopped },
          { change: 'Waiting for each value to be published', value: waited },
        ],
      },
      tables: [await leakTable(bench, whole, winner)],
      substitutions: [
        `The author had 24 on-chain files from bitcoin-data.com, which may not be shared, and 13 macro closes from Yahoo. This run has ${count(whole.columns.length, 'series', 'series')} besides the prices.`,
        'The author scores the test once, so the fit for it stops early on its own training rows.',
        'Their validation is the mean of three folds from 60 to 80% of the dates; the honest one pools all from 30 to 80%. To stop early, an honest fit holds back the last fifth of its training rows.',
        "The author's own backtest of the test gives a Sharpe ratio of 1.44, and skips its first day. With that day, it ends at 1,920.",
        'All trials are scored on the same days, whatever their look-back.',
        ...(points < TRIALS.published
          ? [`It draws ${points} of the 400 trials, so picking flatters the winner less. --full draws them all.`]
          : []),
      ],
    };
  },
};

type Ranked = ScoredTrial & { readonly sharpe: number };

/** Each trial, with the mean of its folds' Sharpe ratios in place of that of them all. */
async function foldSharpes({ study, stage, record, history }: Context): Promise<Ranked[]> {
  const ranked: Ranked[] = [];
  for await (const { trial, values } of storedPredictions(record, history)) {
    const all = stage.predictions(horizonOf(study.settings, trial), values);
    const sharpes = stage.folds.map(({ start, end }) => {
      const part = (column: Float64Array): Float64Array =>
        column.subarray(start - stage.folds[0].start, end - stage.folds[0].start);
      const own = { ...all, times: part(all.times), values: part(all.values) };
      return backtestModel(stage.panel, own, tradingOf(study.settings, trial)).metrics.sharpe ?? 0;
    });
    ranked.push({ ...trial, sharpe: mean(sharpes) });
  }
  return ranked;
}

function figuresOf(winner: ScoredTrial, test: Period, validation: Period, holdout: Period): Figure[] {
  const sharpe = ({ backtests }: Period): number | null => backtests.model.metrics.sharpe;
  const tested = (
    name: string,
    unit: Figure['unit'],
    claimed: number,
    of: (period: Period) => number | null,
  ): Figure => ({
    name,
    unit,
    claimed,
    asPublished: of(test),
    honest: of(holdout),
  });
  return [
    {
      name: 'Validation Sharpe ratio',
      unit: 'ratio',
      claimed: 3.27,
      asPublished: winner.sharpe,
      honest: sharpe(validation),
    },
    tested('Test Sharpe ratio', 'ratio', 1.29, sharpe),
    {
      name: 'Validation accuracy',
      unit: 'share',
      claimed: 0.561,
      asPublished: winner.accuracy,
      honest: validation.scores.accuracy,
    },
    tested('Test accuracy', 'share', 0.522, ({ scores }) => scores.accuracy),
    tested('Test base rate', 'share', 0.515, ({ scores }) => scores.baseRate),
    tested('Final equity, from 1,000', 'whole', 1989.96, ({ backtests }) => backtests.model.metrics.finalEquity),
    tested('Buy and hold', 'whole', 1748.56, ({ backtests }) => backtests.buyAndHold.metrics.finalEquity),
    tested('Bollinger', 'whole', 1712.8, ({ backtests }) => backtests.bollinger.metrics.finalEquity),
    tested('Trades', 'whole', 2, ({ backtests }) => backtests.model.metrics.trades),
  ];
}

/** The winner's network and a booster with LightGBM's defaults, on the test dates. */
async function leakTable({ context: { study }, controls }: Bench, panel: Panel, winner: Point): Promise<FigureTable> {
  const { settings, development } = study;
  const selection = Object.entries(paramsOf('select', winner)).map(([name, value]) => [`select.${name}`, value]);
  const booster: Point = { model: 'boosting', params: { ...Object.fromEntries(selection), ...LIGHTGBM_DEFAULTS } };
  const arms = [
    ['Network, no bug', 0.5196, winner, []],
    ['Booster, no bug', 0.5403, booster, []],
    ['Network, scaler fitted on everything and shuffled split', 0.5093, winner, ['scaler', 'shuffled']],
    ['Network, label inside the window', 0.5339, winner, ['label']],
    ['Booster, label inside the window', 0.9746, booster, ['label']],
  ] as const;
  const folds = [{ start: development.times.length, end: panel.times.length }];
  const rows = await withDissection({ ...settings, panel, unpublished: panel, folds }, arms.length, controls, (claim) =>
    Promise.all(
      arms.map(async ([name, claimed, point, bugs]) => {
        const { accuracy } = await claim({ bugs, trials: [trialOf(settings, point)], seed: settings.seed });
        return { name, values: [claimed, accuracy] };
      }),
    ),
  );
  return {
    title: 'What a leak would have bought',
    note: "Accuracy on the test dates, with one bug planted. A network that averages over its window can hardly find a label in that window's last row.",
    columns: columnsOf({ 'Their figure': 'share', Here: 'share' }),
    rows,
  };
}
