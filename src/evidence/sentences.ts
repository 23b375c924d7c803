// The verdict in plain words.

import { STARTING_EQUITY } from '../backtest/account.ts';
import type { Metrics } from '../backtest/metrics.ts';
import { count, fixed, percent, pValue, signedPercent } from '../core/format.ts';
import { describeSpan } from '../core/time.ts';
import { UNNAMED } from '../data/coin.ts';
import { TARGETS, type Target } from '../features/labels.ts';
import type { Scores } from './scores.ts';
import {
  callsNeeded,
  FEWEST_EVENTS,
  hasFewEvents,
  LEVELS,
  type Occasion,
  type Suspicion,
  type Verdict,
} from './verdict.ts';

export interface Summary {
  /** The verdict in one sentence. */
  readonly headline: string;
  /** The figures behind it. */
  readonly evidence: string;
  /** What trading it would have earned after costs. */
  readonly costs: string;
}

export interface Case {
  readonly verdict: Verdict;
  readonly basis: Occasion;
  readonly suspicions: readonly Suspicion[];
  readonly scores: Scores;
  readonly horizon: number;
  /** What is forecast: "BTC's direction 1 day ahead". */
  readonly subject: string;
  /** What the p-value is corrected for: trials, or looks at a holdout. */
  readonly tries: number;
  readonly coins?: number;
  readonly model: Metrics;
  readonly buyAndHold: Metrics;
}

/** "BTC's direction 7 days ahead". */
export function subjectOf(coin: string, target: Target['name'], ahead: number): string {
  return `${coin === UNNAMED ? 'the' : `${coin}'s`} ${TARGETS[target].noun} ${describeSpan(ahead)} ahead`;
}

export function summaryOf(judged: Case): Summary {
  return { headline: headline(judged), evidence: evidence(judged), costs: costs(judged) };
}

const BASELINE_NAMES: Record<string, string> = {
  majority: 'the majority class',
  'last-move': 'the odds after the last move',
  'coin-flip': 'a coin flip',
  martingale: 'the last price',
  drift: 'the mean return',
  historical: 'the historical average',
  ewma: 'EWMA',
  garch: 'GARCH',
  har: 'HAR',
};

export const baselineName = ({ baseline }: Pick<Scores, 'baseline'>): string => BASELINE_NAMES[baseline];

function performance(scores: Scores): string {
  const { price, risk, n, accuracy, baseRate, baselineAccuracy, confusion } = scores;
  if (risk?.measure === 'QLIKE')
    return `Its ${count(n, 'forecast')} had a QLIKE of ${fixed(scores.loss, 3)}, against ${fixed(scores.baselineLoss, 3)} for the best baseline, ${baselineName(scores)}.`;
  if (risk) {
    return (
      `Of its ${count(n, 'forecast')}, ${fixed(confusion.trueUp + confusion.falseDown, 0)} met a big move. It told them apart with an AUC of ` +
      `${fixed(risk.auc)}, against ${fixed(risk.baselineAuc)} for the best baseline, ${baselineName(scores)}.`
    );
  }
  if (price) {
    return (
      `Its ${count(n, 'forecast')} were off by ${percent(price.model.mape, 2)} on average, against ` +
      `${percent(price.martingale.mape, 2)} for the last price${scores.skill > 0 || price.model.mape < price.martingale.mape ? '' : ', so it is no better than the last price'}. ` +
      `The best baseline was ${baselineName(scores)}.`
    );
  }
  return (
    `It was right on ${percent(accuracy)} of ${count(n, 'call')}, against a base rate of ${percent(baseRate)} and ` +
    `${percent(baselineAccuracy)} for the best baseline, ${baselineName(scores)}.`
  );
}

const WHO: Record<Occasion, string> = {
  validation: 'in validation, the best model',
  holdout: 'on the holdout, the winning model',
  audit: 'if its calls were made as dated, this file',
};

function headline({ verdict, basis, subject, suspicions, scores }: Case): string {
  const who = basis === 'audit' && verdict !== 'edge' ? 'this file' : WHO[basis];
  const { cause = `${who} forecasts ${subject} too well to be true` } =
    suspicions.find(({ onlyEdge }) => !onlyEdge) ?? suspicions[0] ?? {};
  // Risk can be forecast by anyone, so there the question is only whether the textbook is beaten.
  const rival = scores.risk ? baselineName(scores) : undefined;
  return {
    edge: `Edge: ${who} forecasts ${subject} better than ${rival ? `${rival}, by more than luck explains` : 'luck explains'}.`,
    'no-edge': `No edge: ${who} forecasts ${subject} ${rival ? `no better than ${rival}, once luck is allowed for` : 'no better than luck explains'}.`,
    'too-little-data': `Too little data: the ${basis === 'audit' ? "file's" : basis} dates cannot tell whether ${subject} can be forecast.`,
    suspect: `Suspect: ${cause}.`,
  }[verdict];
}

function evidence({ verdict, basis, scores, horizon, tries, coins = 1 }: Case): string {
  if (hasFewEvents(scores)) {
    const step = scores.risk?.measure === 'QLIKE' ? 'Nearly all closes are unchanged' : 'Choose another --move';
    return `A verdict needs ${FEWEST_EVENTS} wild bars and ${FEWEST_EVENTS} calm ones, and these ${count(scores.n, 'bar')} do not have them. ${step}.`;
  }
  const counted = [
    ...(basis === 'validation' || tries > 1 ? [count(tries, basis === 'holdout' ? 'look' : 'trial')] : []),
    ...(coins > 1 ? [count(coins, 'coin')] : []),
  ];
  const corrected = counted.length > 0 ? ` after correcting for ${counted.join(' and ')}` : '';
  const loss = `${percent(Math.abs(scores.skill), 2)} ${scores.skill > 0 ? 'under' : 'over'}`;
  const p = `p ${pValue(scores.pValue, '= ')}${corrected}`;
  if (scores.risk && basis === 'holdout') {
    return (
      `${performance(scores)} Its loss was ${loss} that baseline's. As to whether it knows something that the baseline does not, ${p}. ` +
      `An edge needs that under ${LEVELS.holdout}, a lower loss, and an edge in validation too.`
    );
  }
  const needs = `an edge needs p < ${LEVELS[basis]}${basis === 'validation' ? '' : ' and a lower loss'}`;
  const figures = `${performance(scores)} Its loss was ${loss} that baseline's (${p}; ${needs}).`;
  if (verdict === 'no-edge' && scores.risk)
    return `${figures} This much data would usually show a skill of ${percent(scores.detectableEdge)}; a smaller one may go unseen.`;
  if (verdict === 'no-edge') {
    const points = count(Math.max(1, Math.round(100 * scores.detectableEdge)), 'point');
    return `${figures} This much data would usually show a lead of ${points} in calling the direction; a smaller one may go unseen.`;
  }
  if (scores.n < callsNeeded(horizon))
    return `${figures} A verdict needs at least ${count(callsNeeded(horizon), 'call')}.`;
  return verdict === 'edge' && basis === 'validation' ? `${figures} The holdout has yet to confirm it.` : figures;
}

function costs({ verdict, scores, model, buyAndHold }: Case): string {
  const figures = (metrics: Metrics): string =>
    `${signedPercent(metrics.totalReturn, 0)} (Sharpe ${fixed(metrics.sharpe)})`;
  if (scores.risk)
    return `It calls no side. After costs, holding less when it sees more risk returned ${figures(model)}, and buy and hold ${figures(buyAndHold)}.`;
  const comparison = `the signal returned ${figures(model)}, and buy and hold ${figures(buyAndHold)}`;
  const beatsHolding = (model.sharpe ?? -Infinity) > (buyAndHold.sharpe ?? -Infinity);
  if (verdict !== 'edge') {
    const lucky = beatsHolding && model.finalEquity > STARTING_EQUITY;
    return `After costs, ${comparison}.${lucky ? ' Without an edge behind it, that lead is no reason to trade.' : ''}`;
  }
  if (model.finalEquity <= STARTING_EQUITY) return `The edge does not survive costs: ${comparison}.`;
  return `The edge survives costs${beatsHolding ? '' : ', but does not beat holding'}: ${comparison}.`;
}
