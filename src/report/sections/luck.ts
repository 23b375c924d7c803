import { count, fixed, percent, pValue, signedPercent } from '../../core/format.ts';
import type { Luck } from '../../evidence/luck/luck.ts';
import type { Crowd } from '../../evidence/luck/rivals.ts';
import { SLICE_DAYS, type Stretch, TREND_DAYS } from '../../evidence/luck/stretches.ts';
import type { Interval } from '../../stats/bootstrap.ts';
import { figure } from '../figure.ts';
import { type Content, type Html, html, table, term } from '../html.ts';
import type { NamedPeriod } from './periods.ts';

const NONE = fixed(null);

/** A test, what it asks in one sentence, its answer, and the figures behind that. */
const row = (name: string, meaning: string, result: string, detail = ''): Content[] => [
  term(name, meaning),
  term(result, detail),
];

export function luckSection(luck: Luck, period: NamedPeriod): Html {
  // A forecast of risk calls no side, so the tests of calls and of trades say nothing about it.
  const { risk = false } = period.card;
  const picked = period.name === 'Validation' || (period.name === 'Their test' && (luck.sharpe?.tries ?? 1) > 1);
  const rows = risk
    ? [skillRow(luck), ...overfittingRows(luck)]
    : [...callRows(luck, period), ...sharpeRows(luck), ...overfittingRows(luck), ...fragilityRows(luck, period)];
  return html`
<section>
  <h2>Could it be luck?</h2>
  <p>Other ways to ask, on ${period.name === 'Their test' ? '' : 'the '}${period.name.toLowerCase()} dates. They inform, and do not decide.
  ${picked && 'The winner was picked on these dates, which flatters it in any test that does not count the tries.'}</p>
  <div class="tests">${table([['Test', 'Result'], ...rows])}</div>
  ${!risk && rivalsBlock(luck, period)}
  ${stretchesBlock(luck, risk)}
</section>`;
}

const between = (interval: Interval | null, format: (value: number) => string): string =>
  interval ? `${format(interval.low)} to ${format(interval.high)}` : NONE;

const skillRow = ({ intervals }: Luck): Content[] =>
  row(
    'Skill interval',
    'Where the skill falls in 95% of histories redrawn from blocks of these dates; the baseline has 0.',
    between(intervals.skill, (value) => signedPercent(value, 2)),
  );

function callRows(luck: Luck, { card }: NamedPeriod): Content[][] {
  const { binomial, pesaranTimmermann, intervals } = luck;
  const apart = card.horizon > 1 ? `, of one call in ${card.horizon}` : '';
  return [
    row(
      'Exact binomial',
      'How often a coin that is right at the base rate gets this many calls right.',
      `p ${pValue(binomial.pValue, '= ')}`,
      `${fixed(binomial.right, 0)} of ${fixed(binomial.calls, 0)}${apart}`,
    ),
    row(
      'Pesaran-Timmermann',
      'How often calls with the same lean, but no link to the market, agree with it this well.',
      pesaranTimmermann ? `p ${pValue(pesaranTimmermann.pValue, '= ')}` : NONE,
      pesaranTimmermann ? `z = ${fixed(pesaranTimmermann.statistic)}` : 'calls or outcomes never change',
    ),
    skillRow(luck),
    row('Accuracy interval', 'The same for the accuracy.', between(intervals.accuracy, percent)),
    row('Sharpe interval', 'The same for the Sharpe ratio after costs.', between(intervals.sharpe, fixed)),
  ];
}

function sharpeRows({ sharpe }: Luck): Content[][] {
  return [
    row(
      'Probabilistic Sharpe',
      'The confidence that the true Sharpe ratio is above 0, given how few, skewed and fat-tailed the returns are.',
      percent(sharpe?.probabilistic ?? null, 0),
    ),
    row(
      'Deflated Sharpe',
      'The confidence that it is above what the luckiest of this many worthless tries would show; 95% is the usual bar.',
      percent(sharpe?.deflated ?? null, 0),
      sharpe ? `luckiest of ${count(sharpe.tries, 'try', 'tries')}: ${fixed(sharpe.luckiest)}` : '',
    ),
  ];
}

function overfittingRows({ overfitting }: Luck): Content[][] {
  if (!overfitting) return [];
  const meaning =
    'How often the best trial on one half of the validation dates is in the worse half of the trials on the other.';
  return [
    row(
      'Chance of overfitting',
      meaning,
      percent(overfitting.probability, 0),
      `under the baseline there: ${percent(overfitting.loss, 0)}`,
    ),
  ];
}

function fragilityRows(
  { bestTrade, bestDeparture, breakEven }: Luck,
  { backtests, trading }: NamedPeriod,
): Content[][] {
  const cost = (value: number | null): string =>
    value === null ? 'over 5%' : value === 0 ? 'behind even for free' : percent(value, 3);
  const paid = `it pays ${percent(trading.fee + trading.slippage, 3)}`;
  return [
    row(
      'Best trade',
      'The share of the net profit that its single best trade made.',
      bestTrade?.share ? percent(bestTrade.share, 0) : 'no net profit',
      bestTrade ? `${bestTrade.side}, ${bestTrade.from} to ${bestTrade.to}` : '',
    ),
    row(
      'Without its best call',
      `Where it ends if its best stretch short or out is held long instead; buy and hold ends at ${fixed(backtests.buyAndHold.metrics.finalEquity, 0)}.`,
      bestDeparture ? fixed(bestDeparture.without, 0) : 'always long',
      bestDeparture
        ? bestDeparture.wholeEdge
          ? 'one trade is the whole lead'
          : `${bestDeparture.from} to ${bestDeparture.to}`
        : '',
    ),
    row(
      'Cost that ends the profit',
      'The fee and slippage per fill at which it only breaks even.',
      cost(breakEven.profit),
      paid,
    ),
    row(
      'Cost that ends the lead',
      'The same, at which it does no better than buy and hold.',
      cost(breakEven.lead),
      paid,
    ),
  ];
}

function rivalsBlock({ random, flipSweep }: Luck, { backtests }: NamedPeriod): Html {
  const own = backtests.model.metrics.finalEquity;
  const crowds: [string, string, Crowd][] = [
    ['Coin flip', 'Calls up or down at random.', random.coinFlip],
    ['Same long share', 'Calls at random, but is long as often as the model.', random.sameShare],
    [
      'Same turnover too',
      "Makes the model's own calls, moved to other dates, and so pays the same costs.",
      random.sameTurnover,
    ],
    [
      'Flip sweep',
      `Calls down until some date, and up ever after; ${fixed(flipSweep.beatingAlwaysLong, 0)} of these beat always long, at ${fixed(flipSweep.alwaysLong, 0)}.`,
      flipSweep,
    ],
  ];
  const rows = crowds.map(([name, , { low, median, high }]) => ({ name, value: median, low, high }));
  return html`
  <h3>Against strategies that know nothing</h3>
  ${figure({ type: 'ranges', rows, format: ',.0f', mark: { name: 'model', value: own } }, html`<b>Final equity</b>: the median, and the middle 90%`)}
  <div class="tests">${table([
    ['', 'Strategies', 'Median', 'As good as the model'],
    ...crowds.map(([name, meaning, { strategies, median, asGood }]) => [
      term(name, meaning),
      fixed(strategies, 0),
      fixed(median, 0),
      percent(asGood),
    ]),
  ])}</div>`;
}

function stretchesBlock({ regimes, slices }: Luck, risk: boolean): Html {
  const heading = ['', 'Calls', ...(risk ? [] : ['Accuracy', 'Base rate']), 'Skill', 'Model', 'Buy and hold'];
  const line = (name: Content, { calls, accuracy, baseRate, skill, model, buyAndHold }: Stretch): Content[] => [
    name,
    fixed(calls, 0),
    ...(risk ? [] : [percent(accuracy), percent(baseRate)]),
    signedPercent(skill, 2),
    signedPercent(model),
    signedPercent(buyAndHold),
  ];
  const bars = slices.map(({ from, to, skill, model, buyAndHold }) => ({
    from: Date.parse(from),
    to: Date.parse(to),
    value: risk ? (skill ?? 0) : model - buyAndHold,
  }));
  const ahead = bars.filter(({ value }) => value > 0.001).length;
  return html`
  <h3>When it worked</h3>
  <p>A real edge shows in most stretches and in both kinds of market. This one was ahead of ${risk ? 'the baseline' : 'buy and hold'} in ${ahead} of ${count(slices.length, 'slice')} of ${SLICE_DAYS} days.</p>
  ${figure({ type: 'slices', bars }, html`<b>${risk ? 'Skill' : "Return less buy and hold's"}</b> in each slice`)}
  <details><summary>Every slice</summary>${table([heading, ...slices.map((slice) => line(`${slice.from} to ${slice.to}`, slice))])}</details>
  ${table([heading, line(term('Bull', `above the ${TREND_DAYS}-day mean`), regimes.bull), line(term('Bear', 'at or under it'), regimes.bear)])}`;
}
