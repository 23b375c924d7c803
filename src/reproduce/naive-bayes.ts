import { minBy, pick } from '../core/arrays.ts';
import type { Period } from '../evidence/period.ts';
import { mean } from '../stats/moments.ts';
import { walkForward } from '../study/folds.ts';
import type { Point } from '../study/trial.ts';
import { winnerOf } from '../study/validation.ts';
import { type Protocol, periodsBy, wholePanel } from './protocol.ts';
import { columnsOf, type Figure, type Recipe, type Unit } from './recipe.ts';

/** A middle class gives exactly even odds, and the strategy trades only the extremes. */
const EVEN = 1e-9;
const SURE = 0.99;

const sure = ({ card, predictions }: Period): number =>
  mean(pick(predictions.values, card.rows).map((chance) => Number(Math.max(chance, 1 - chance) > SURE)));

const nameOf = ({ params: { event, classes, size } }: Point): string =>
  `${event === 'bernoulli' ? 'Bernoulli' : 'Multinomial'}, ${classes === 2 ? 'up or down' : `${classes} quantiles`}${size ? `, ${size} words` : ''}`;

export const naiveBayes: Recipe = {
  authors: 'the Bernoulli sentiment strategy, a trading recipe',
  claim: "Naive Bayes on the words of a day's tweets gives a signal to buy or sell Bitcoin. It reports no result.",
  feeds: { prices: 'binance:BTC' },
  posts:
    'CrypTop12 (Garg, Shah, Jain and Sharma, on GitHub as am15h/CrypTop12) has 226,043 Bitcoin tweets from 2017 to 2021.',
  study: (full) => ({
    models: 'naive-bayes',
    search: 'grid',
    unsure: EVEN,
    space: {
      'naive-bayes': {
        size: full ? [100, 500, 2000, 10_000] : 2000,
        stem: 'yes',
        classes: full ? [2, 3, 5, 10] : [2, 5],
      },
    },
  }),

  async compare(bench) {
    const {
      context: { study, record },
      assessment,
    } = bench;
    const published: Protocol = {
      name: 'As published',
      panel: study.development,
      folds: study.folds,
      flaws: ['posterior'],
    };
    const variants = record.scored;
    const raw = await periodsBy(bench, published, variants);
    // With no rule given for choosing a variant, the one that earned most is what a trader would take.
    const best = raw.indexOf(minBy(raw, ({ backtests }) => -backtests.model.metrics.finalEquity));
    const panel = wholePanel(study, bench.inputs);
    const folds = walkForward(study.development.times.length, panel.times.length, study.refit, study.settings.window);
    const [test] = await periodsBy(bench, { ...published, name: 'Testing their best', panel, folds }, [variants[best]]);

    const { validation, holdout } = assessment.periods as Required<typeof assessment.periods>;
    const both = (name: string, unit: Unit, of: (period: Period) => number | null): Figure[] => [
      { name: `Validation ${name}`, unit, claimed: null, asPublished: of(raw[best]), honest: of(validation) },
      { name: `Test ${name}`, unit, claimed: null, asPublished: of(test), honest: of(holdout) },
    ];
    return {
      test,
      figures: [
        ...both('accuracy', 'share', ({ scores }) => scores.accuracy),
        ...both('base rate', 'share', ({ scores }) => scores.baseRate),
        ...both('days over 99% sure', 'share', sure),
        ...both('equity, from 1,000', 'whole', ({ backtests }) => backtests.model.metrics.finalEquity),
        ...both('equity of holding', 'whole', ({ backtests }) => backtests.buyAndHold.metrics.finalEquity),
      ],
      gap: {
        measure: 'validation skill',
        unit: 'skill',
        steps: [
          { change: `${nameOf(variants[best])}, as published`, value: raw[best].scores.skill },
          { change: 'Calibrating its odds on days that it did not learn from', value: variants[best].skill },
          { change: 'Choosing the variant by its loss, not its profit', value: winnerOf(record).skill },
        ],
      },
      tables: [
        {
          title: 'Each variant',
          note: 'On the validation dates. The first four columns multiply the odds of all the posts of a day, as published. A day on which a middle quantile leads is spent out of the market, and counts as a call of "up".',
          columns: columnsOf({
            Accuracy: 'share',
            'Over 99% sure': 'share',
            Skill: 'skill',
            'Final equity': 'whole',
            'Calibrated accuracy': 'share',
            'Calibrated skill': 'skill',
          }),
          rows: raw.map(({ scores, backtests }, i) => ({
            name: nameOf(variants[i]),
            values: [
              scores.accuracy,
              sure(raw[i]),
              scores.skill,
              backtests.model.metrics.finalEquity,
              variants[i].accuracy,
              variants[i].skill,
            ],
          })),
        },
      ],
      substitutions: [
        'The strategy names no data, dates or split, so both protocols walk forward over the same folds.',
        study.settings.keywords === undefined
          ? "It asks for a list of keywords, and gives none. Each fold takes its training posts' commonest stems; --keywords names a list."
          : 'The keywords are your own.',
      ],
    };
  },
};
