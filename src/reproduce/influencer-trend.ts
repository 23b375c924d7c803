import { count, some } from '../core/format.ts';
import { mean } from '../stats/moments.ts';
import { type CoinTrials, type Trend, trendsOf } from './horizons.ts';
import { columnsOf, type Figure, type FigureChart, type FigureTable, type Recipe, steps, type Unit } from './recipe.ts';

/** Each coin's best horizon, and the accuracy there. */
const CLAIMED: Record<string, { horizon: number; accuracy: number }> = {
  BTC: { horizon: 2, accuracy: 0.618 },
  ETH: { horizon: 8, accuracy: 0.67 },
  BNB: { horizon: 2, accuracy: 0.66 },
  SOL: { horizon: 2, accuracy: 0.64 },
  XRP: { horizon: 6, accuracy: 0.68 },
  MATIC: { horizon: 4, accuracy: 0.8 },
  SHIB: { horizon: 1, accuracy: 0.7 },
  AMP: { horizon: 9, accuracy: 0.66 },
};

export const influencerTrend: Recipe = {
  authors: 'Jahanbin and Zare Chahooki (International Journal of Intelligent Systems, 2025)',
  claim:
    "A recurrent network on prices and the sentiment of 70 influencers' tweets calls the trend of eight coins with an accuracy of 66.9%, each at its best horizon.",
  feeds: { prices: Object.keys(CLAIMED).map((coin) => `binance:${coin}`) },
  severalCoins: true,
  posts:
    "CrypTop12 (Garg, Shah, Jain and Sharma, on GitHub as am15h/CrypTop12) has tweets with their authors and likes. Or give the authors' daily scores, from doi:10.17632/8fbdhh72gs.5, with --with FILE.",
  dailyScore: 'compound',
  influencers: 70,
  scorer: { model: 'hdba', title: 'HDBA model', set: { aspect: 'paired' }, sample: 600 },
  study: () => ({
    horizon: steps(1, 10, 1),
    features: ['candles', 'levels'],
    postColumns: 'mean',
    models: 'bigru',
    search: 'grid',
    space: {
      select: { by: 'correlation', keep: 10_000 },
      bigru: { lookback: 7, units: 32, rate: 0.001, dropout: 0.2, batch: 32 },
    },
  }),

  async compare(...benches) {
    const coins: CoinTrials[] = [];
    for (const bench of benches) coins.push(await trendsOf(bench));
    const meanOf = (of: (coin: CoinTrials) => number): number => mean(coins.map(of));
    const both = (name: string, unit: Unit, claimed: number | null, of: (trend: Trend) => number): Figure => ({
      name,
      unit,
      claimed,
      asPublished: meanOf(({ published }) => of(best(published))),
      honest: meanOf(({ honest }) => of(honest)),
    });
    const figures = [
      both('Accuracy at the chosen horizon', 'share', 0.669, ({ accuracy }) => accuracy),
      both('Base rate there', 'share', null, ({ baseRate }) => baseRate),
      both('Chosen horizon, in days', 'ratio', 3.75, ({ horizon }) => horizon),
    ];
    const chosenEarlier = ({ inTime, honest }: CoinTrials): Trend =>
      inTime.find(({ horizon }) => horizon === honest.horizon) as Trend;
    const fromPosts = benches[0].inputs.posts !== undefined;
    const unweighted = coins.filter(({ weighted }) => !weighted).map(({ coin }) => coin);
    const early = coins.filter(({ startsEarly }) => startsEarly).map(({ coin }) => coin);
    return {
      test: best(coins[0].published).period,
      tries: coins[0].published.length,
      figures: [
        ...figures,
        ...(coins.length > 1 ? coins : []).map(
          ({ coin, published, honest }): Figure => ({
            name: `Accuracy for ${coin}`,
            unit: 'share',
            claimed: CLAIMED[coin]?.accuracy ?? null,
            asPublished: best(published).accuracy,
            honest: honest.accuracy,
          }),
        ),
      ],
      gap: {
        measure: 'mean accuracy on the test',
        unit: 'share',
        steps: [
          { change: 'The best horizon on the test, as published', value: figures[0].asPublished as number },
          {
            change: fromPosts
              ? 'Doing without the likes and followers that came later'
              : 'Waiting a day for each score, which may hold later likes',
            value: meanOf(({ inTime }) => best(inTime).accuracy),
          },
          { change: 'Choosing the horizon before the test', value: meanOf((coin) => chosenEarlier(coin).accuracy) },
          { change: 'Refitting as time goes on, on all earlier dates', value: figures[0].honest as number },
        ],
      },
      tables: [
        byHorizon(
          coins,
          'Accuracy by horizon',
          'The share of right calls on the test dates, by their protocol. Columns are days.',
          ({ accuracy }) => accuracy,
        ),
        byHorizon(
          coins,
          'Precision by horizon',
          'The share of the calls of "up" that were right. A dash means that there were none.',
          ({ precision }) => precision,
        ),
        bestHorizons(coins),
        withAndWithout(coins),
      ],
      charts: [
        chartOf(coins, 'Accuracy', 'share', ({ accuracy }) => accuracy, 0.5),
        chartOf(coins, 'Loss', 'ratio', ({ loss }) => loss, Math.LN2),
      ],
      substitutions: [
        fromPosts
          ? `The authors' tweets are not public. This run has other posts, for ${some(
              coins.map(({ coin }) => coin),
              8,
            )}. Their protocol drops the neutral ones and weighs the rest by their likes as they stand in the file; the honest side weighs all alike.`
          : "The sentiment is a ready score for each day, in place of HDBA's scores of the tweets. The prices are not taken from that file.",
        ...(fromPosts && unweighted.length > 0
          ? [`The posts of ${some(unweighted)} have no counts of likes, so both sides take their plain mean.`]
          : []),
        ...(early.length > 0
          ? [
              `The sentiment of ${some(early)} is too short for a study, so the honest side starts earlier, on prices alone.`,
            ]
          : []),
        'The paper gives neither the size of its network nor its split. Ours has 32 units over 7 days, and tests on the last fifth.',
        "Their means are over eight coins. Each coin's own figures are from their table by horizon, where the means come to 67.9% and 4.25 days.",
        ...(coins.length > 1 ? [`The trading and luck sections are for ${coins[0].coin}.`] : []),
      ],
    };
  },
};

/** By accuracy, and then by loss, as the authors weigh them. */
const ranked = (trends: readonly Trend[]): Trend[] =>
  trends.toSorted((a, b) => b.accuracy - a.accuracy || a.loss - b.loss);
const best = (trends: readonly Trend[]): Trend => ranked(trends)[0];

function byHorizon(
  coins: readonly CoinTrials[],
  title: string,
  note: string,
  of: (trend: Trend) => number | null,
): FigureTable {
  return {
    title,
    note,
    columns: coins[0].published.map(({ horizon }) => ({ name: String(horizon), unit: 'share' })),
    rows: coins.map(({ coin, published }) => ({ name: coin, values: published.map(of) })),
  };
}

function bestHorizons(coins: readonly CoinTrials[]): FigureTable {
  const pairs = coins.map(({ published }) => ranked(published).slice(0, 2));
  const days = mean(pairs.flat().map(({ horizon }) => horizon));
  return {
    title: 'The two best horizons',
    note: `In days, by their protocol; the mean of them all is ${days.toFixed(2)}. The scores are for the best one.`,
    columns: columnsOf({
      Theirs: 'whole',
      Best: 'whole',
      Second: 'whole',
      Accuracy: 'share',
      'Base rate': 'share',
      Recall: 'share',
      F1: 'share',
      AUC: 'ratio',
    }),
    rows: pairs.map(([{ horizon, accuracy, baseRate, recall, f1, auc }, second], i) => ({
      name: coins[i].coin,
      values: [
        CLAIMED[coins[i].coin]?.horizon ?? null,
        horizon,
        second?.horizon ?? null,
        accuracy,
        baseRate,
        recall,
        f1,
        auc,
      ],
    })),
  };
}

function withAndWithout(coins: readonly CoinTrials[]): FigureTable {
  return {
    title: 'With and without sentiment',
    note: `Accuracy at the best of ${count(coins[0].published.length, 'horizon')} on the test, with the sentiment as published, as it could be known, and left out. The last column is the skill that it adds to the honest winner in validation.`,
    columns: columnsOf({
      'As published': 'share',
      'As known': 'share',
      'Prices alone': 'share',
      'Skill added': 'skill',
    }),
    rows: coins.map(({ coin, published, inTime, without, added }) => ({
      name: coin,
      values: [...[published, inTime, without].map((trends) => best(trends).accuracy), added],
    })),
  };
}

function chartOf(
  coins: readonly CoinTrials[],
  name: string,
  unit: Unit,
  of: (trend: Trend) => number,
  chance: number,
): FigureChart {
  return {
    title: `${name} against the horizon`,
    note: 'On the test dates, by their protocol. The dashed line is a coin flip.',
    x: { name: 'Days ahead', unit: 'whole' },
    y: { name, unit },
    curves: coins.map(({ coin, published }) => ({
      name: coin,
      points: published.map((trend) => [trend.horizon, of(trend)]),
    })),
    chance: coins[0].published.map(({ horizon }) => [horizon, chance]),
  };
}
