import { amount, fixed, percent, pValue, signedPercent } from '../../core/format.ts';
import type { Period } from '../../evidence/period.ts';
import type { PriceErrors } from '../../evidence/prices.ts';
import type { RiskScores, Scores } from '../../evidence/scores.ts';
import { baselineName } from '../../evidence/sentences.ts';
import type { Assessment } from '../../study/assessment.ts';
import { figure, legend } from '../figure.ts';
import { type Content, type Html, html, table, term } from '../html.ts';
import { type NamedPeriod, periodsOf } from './periods.ts';

type Row = readonly [Content, (scores: Scores) => Content];

const errorRow = (name: string, meaning: string, key: keyof PriceErrors, format: (value: number) => string): Row => [
  term(name, meaning),
  ({ price }) => price && term(format(price.model[key]), `last price ${format(price.martingale[key])}`),
];

const PRICE_ROWS: readonly Row[] = [
  errorRow('RMSE', 'the root mean square error of the price', 'rmse', amount),
  errorRow('MAE', 'its mean absolute error', 'mae', amount),
  errorRow('MAPE', 'that error as a share of the price', 'mape', (value) => percent(value, 2)),
  [
    term('Diebold-Mariano p-value', 'how often luck beats the last price by as much, before any correction'),
    ({ price }) => price && pValue(price.dieboldMariano.pValue),
  ],
  [term('Best baseline', 'the simple rule with the lowest squared error of the return'), baselineName],
];

const DIRECTION_ROWS: readonly Row[] = [
  [term('Best baseline', 'the simple rule with the lowest loss on these dates'), baselineName],
  [term("Baseline's accuracy", 'on the same calls'), ({ baselineAccuracy }) => percent(baselineAccuracy)],
];

const PROBABILITY_ROWS: readonly Row[] = [
  [term('Log loss', 'the error of the probabilities; a coin flip has 0.6931'), ({ loss }) => fixed(loss, 4)],
  [term("Baseline's log loss", 'what the model has to beat'), ({ baselineLoss }) => fixed(baselineLoss, 4)],
];

const CALL_ROWS: readonly Row[] = [
  [term('Accuracy', 'calls of the direction that were right'), ({ accuracy }) => percent(accuracy)],
  [term('Base rate', 'the accuracy of always calling the more common outcome'), ({ baseRate }) => percent(baseRate)],
];

function riskRows({ measure, baselines }: RiskScores): Row[] {
  const [loss, event] =
    measure === 'QLIKE'
      ? [term('QLIKE', 'the error of the variance, which punishes too calm a forecast most'), 'a wilder bar than most']
      : [term('Log loss', 'the error of the probabilities'), 'a big move'];
  return [
    [loss, (scores) => fixed(scores.loss, 4)],
    ...Object.keys(baselines).map(
      (baseline): Row => [
        `Against ${baselineName({ baseline })}`,
        ({ risk, loss: own }) =>
          risk &&
          term(fixed(risk.baselines[baseline], 4), `${signedPercent(1 - own / risk.baselines[baseline])} saved`),
      ],
    ),
    [
      term('AUC', `how often ${event} had a higher forecast than another bar`),
      ({ risk }) => risk && term(fixed(risk.auc, 3), `best baseline ${fixed(risk.baselineAuc, 3)}`),
    ],
  ];
}

const rowsFor = ({ scores: { price, risk }, card: { bare } }: Period): readonly Row[] => [
  [term('Calls', 'with a known outcome'), ({ n }) => fixed(n, 0)],
  ...(risk
    ? riskRows(risk)
    : [...CALL_ROWS, ...(price ? PRICE_ROWS : DIRECTION_ROWS), ...(price || bare ? [] : PROBABILITY_ROWS)]),
  [term('Skill', "the share of the best baseline's loss that the model saves"), ({ skill }) => signedPercent(skill, 2)],
  [term('Corrected p-value', 'how often luck does as well, given every try'), (scores) => pValue(scores.pValue)],
  [
    term(
      'Smallest visible edge',
      `the least ${risk ? 'skill' : 'lead in accuracy over the baseline'} that this many calls would show four times in five`,
    ),
    ({ detectableEdge }) => (risk ? percent(detectableEdge) : `${fixed(100 * detectableEdge, 1)} points`),
  ],
];

export function scoresSection(assessment: Assessment): Html {
  const { validation, holdout, study } = assessment.result;
  const sealed = html`<span class="muted">sealed</span>`;
  const rows = rowsFor(assessment.periods.validation).map(([name, cell]) => [
    name,
    cell(validation),
    holdout ? cell(holdout) : sealed,
  ]);
  return html`
<section>
  <h2>Validation against holdout</h2>
  <p>The winner was picked on the validation dates, so its figures there are flattered.
  ${holdout ? 'The holdout played no part in that choice, which makes it the fair test.' : html`The holdout is the fair test. It is still sealed, and <code>nopeek reveal ${study}</code> opens it.`}</p>
  ${timeline(assessment)}
  ${table([['', 'Validation', 'Holdout'], ...rows])}
  ${accuracyFigure(periodsOf(assessment))}
</section>`;
}

export function auditScoresSection(period: NamedPeriod): Html {
  return html`
<section>
  <h2>The scores</h2>
  ${table([['', period.name], ...rowsFor(period).map(([name, cell]) => [name, cell(period.scores)])])}
  ${accuracyFigure([period])}
</section>`;
}

function accuracyFigure(periods: readonly NamedPeriod[]): Html {
  if (periods[0].scores.risk) {
    const rows = periods.map(({ name, scores, intervals }) => ({ name, value: scores.skill, ...intervals.skill }));
    return figure(
      { type: 'ranges', rows, format: '.1~%', mark: { name: 'best baseline', value: 0 } },
      html`<b>Skill</b> with its 95% interval, before any correction for tries`,
    );
  }
  const estimates = periods.map(({ name, scores: { accuracy, baseRate, baselineAccuracy }, intervals }) => ({
    name,
    accuracy,
    baseRate,
    baselineAccuracy,
    ...intervals.accuracy,
  }));
  return figure(
    { type: 'accuracy', estimates },
    html`<b>Accuracy</b> with its 95% interval, before any correction for tries${legend([], '◆ Base rate', '○ Best baseline')}`,
  );
}

function timeline({ result: { dates, holdout, validation } }: Assessment): Html {
  const stages = [
    { name: 'First fit', from: dates.first, to: validation.from, style: 'fit' },
    { name: 'Validation', from: validation.from, to: dates.holdout, style: 'validation' },
    {
      name: holdout ? 'Holdout' : 'Sealed',
      from: dates.holdout,
      to: dates.last,
      style: holdout ? 'holdout' : 'sealed',
    },
  ];
  return html`<div class="timeline">${stages.map(
    ({ name, from, to, style }) =>
      html`<div class="${style}" style="flex-grow: ${(Date.parse(to) - Date.parse(from)) / 1e6}">${term(name, html`from <time>${from.slice(0, 10)}</time>`)}</div>`,
  )}</div>`;
}
