// The protocol of Jahanbin and Zare Chahooki: one split, and one network for each horizon, all scored on the test.
import { indexFrom, pick } from '../core/arrays.ts';
import type { Panel } from '../data/panel.ts';
import type { Period } from '../evidence/period.ts';
import { unpublishedPanel } from '../leaks/bugs.ts';
import { rocAuc } from '../stats/ranks.ts';
import { usesOf } from '../study/inputs.ts';
import { periodsBy, wholePanel } from './protocol.ts';
import type { Bench } from './recipe.ts';

/** One horizon's calls on the test dates. "Up" is the positive class. */
export interface Trend {
  readonly period: Period;
  readonly horizon: number;
  readonly accuracy: number;
  readonly baseRate: number;
  readonly loss: number;
  readonly precision: number | null;
  readonly recall: number | null;
  readonly f1: number | null;
  readonly auc: number | null;
}

export interface CoinTrials {
  readonly coin: string;
  /** With authors chosen and posts weighted by counts that came later, or with a ready score on its own day. */
  readonly published: readonly Trend[];
  /** With the sentiment as it could be known. */
  readonly inTime: readonly Trend[];
  readonly without: readonly Trend[];
  readonly honest: Trend;
  /** The skill that the sentiment adds to the honest winner. */
  readonly added: number | null;
  readonly weighted: boolean;
  /** The honest study starts before the sentiment does. */
  readonly startsEarly: boolean;
}

export async function trendsOf(bench: Bench): Promise<CoinTrials> {
  const { study, record } = bench.context;
  const { result, periods } = bench.assessment;
  const { settings, development } = study;
  const whole = wholePanel(study, bench.inputs);
  const scraped = bench.inputs.posts ? await bench.inputsWith({ settled: '0' }) : bench.inputs;
  const weighted = scraped.posts?.series.columns.has('weighted') ?? false;
  const theirs = unpublishedPanel({ ...settings, postColumns: [weighted ? 'weighted' : 'mean'] }, scraped, whole);

  const sentiment = usesOf(settings, bench.inputs).at(-1)?.dataset;
  const [first, start] = [indexFrom(whole.times, sentiment?.times[0] ?? 0), development.times.length];
  const folds = [{ start, end: whole.times.length, window: start - first }];
  const tested = async (name: string, panel: Panel): Promise<Trend[]> =>
    (await periodsBy(bench, { name, panel, folds, flaws: [], ownDates: true }, record.scored)).map(trendOf);
  return {
    coin: result.coin,
    published: await tested('As published', theirs),
    inTime: await tested('With the sentiment as known', whole),
    without: await tested('Without the sentiment', { ...whole, columns: [] }),
    honest: trendOf(periods.holdout as Period),
    added: result.contributions.at(-1)?.gain ?? null,
    weighted,
    startsEarly: first > 0,
  };
}

function trendOf(period: Period): Trend {
  const { card, predictions, scores } = period;
  const { trueUp, falseUp, falseDown } = scores.confusion;
  const share = (part: number, all: number): number | null => (all > 0 ? part / all : null);
  return {
    period,
    horizon: card.horizon,
    accuracy: scores.accuracy,
    baseRate: scores.baseRate,
    loss: scores.loss,
    precision: share(trueUp, trueUp + falseUp),
    recall: share(trueUp, trueUp + falseDown),
    f1: share(2 * trueUp, 2 * trueUp + falseUp + falseDown),
    auc: rocAuc(pick(predictions.values, card.rows), (i) => card.outcomes[i] > 0),
  };
}
