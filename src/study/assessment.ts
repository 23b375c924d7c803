import type { Metrics } from '../backtest/metrics.ts';
import type { StrategyName } from '../backtest/strategies.ts';
import { groupBy, mapValues, minBy } from '../core/arrays.ts';
import type { Controls } from '../core/controls.ts';
import { formatDuration } from '../core/time.ts';
import type { Finding, Params, Predictions } from '../core/types.ts';
import { type Luck, luckOf } from '../evidence/luck/luck.ts';
import { overfittingOf } from '../evidence/luck/overfitting.ts';
import { implausibility, type Period, periodOf } from '../evidence/period.ts';
import { type RangeScores, rangeScores, varianceRecord } from '../evidence/ranges.ts';
import { type Reliability, reliabilityOf } from '../evidence/reliability.ts';
import type { Scores } from '../evidence/scores.ts';
import { type Summary, subjectOf, summaryOf } from '../evidence/sentences.ts';
import type { Basis, Verdict } from '../evidence/verdict.ts';
import type { Device, Engine } from '../nn/engine.ts';
import { decide } from './conduct.ts';
import { type InputSummary, inputFindings, summariseInputs, thinFindings } from './coverage.ts';
import type { StudyEntry, TrialScores } from './entries.ts';
import { LEADING_FEATURES } from './evaluate.ts';
import { dateFindings, ledgerFindings, searchFindings } from './findings.ts';
import type { Inputs } from './inputs.ts';
import { type Answer, answersOf } from './probes/answers.ts';
import type { ControlRun, Importance, LeakCheck, Probes } from './probes/results.ts';
import type { StudyRecord } from './record.ts';
import { type Context, tradingOf } from './search/recording.ts';
import { sharedDatesFindings } from './shared-dates.ts';
import type { Study } from './study.ts';
import { horizonOf } from './trial.ts';
import { type Judged, type Tries, triesOf, winnerOf } from './validation.ts';

/** What `run` and `reveal` return, and print with `--json`. Shares and returns are fractions. */
export interface StudyResult {
  readonly verdict: Verdict;
  /** Which dates decided. */
  readonly basis: Basis;
  readonly summary: Summary;
  /** The path of the HTML report. */
  readonly report: string;
  /** The path of the winner's predictions, as CSV. */
  readonly predictions: string;
  readonly findings: readonly Finding[];
  readonly study: string;
  readonly coin: string;
  readonly target: string;
  /** The winner's. */
  readonly horizon: number;
  readonly bar: string;
  readonly simulated: boolean;
  readonly dates: StudyEntry['dates'];
  /** In this study. */
  readonly trials: number;
  readonly tries: Tries;
  readonly winner: {
    readonly id: string;
    readonly model: string;
    readonly params: Params;
    /** The features, up to five, that its last fit in validation ranked highest. */
    readonly features: readonly string[];
    /** Its validation scores with its own seed, and then with others. */
    readonly seeds: readonly TrialScores[];
  };
  readonly validation: Scores;
  readonly holdout: Scores | null;
  /** On the dates that decided. */
  readonly strategies: Readonly<Record<StrategyName, Metrics>>;
  /** On the dates that decided. */
  readonly luck: Luck;
  /** For the volatility target: how its price ranges did. */
  readonly ranges?: Readonly<Partial<Record<Basis, readonly RangeScores[]>>>;
  /** The best validation skill at each horizon that was tried. */
  readonly horizons: readonly { readonly horizon: number; readonly skill: number }[];
  readonly leakCheck: LeakCheck;
  /** Whether each file and family of feeds helps. This and the next two are from the validation dates. */
  readonly contributions: readonly Answer[];
  readonly importance: readonly Importance[];
  readonly reliability: readonly Reliability[];
  /** Empty until they are asked for. */
  readonly controls: readonly ControlRun[];
  readonly inputs: readonly InputSummary[];
  readonly engine: Engine;
  readonly device: Device;
  /** With several coins: each one's own result, by skill. The rest is then that of the coin that leads. */
  readonly coins?: readonly StudyResult[];
}

/** A result, with all that its report draws. */
export interface Assessment {
  readonly result: StudyResult;
  readonly study: Study;
  readonly record: StudyRecord;
  readonly periods: { readonly validation: Period; readonly holdout?: Period };
}

export async function assess(context: Context, inputs: Inputs, controls: Controls): Promise<Assessment> {
  const { study, record, history } = context;
  const { settings, development } = study;
  const winner = winnerOf(record);
  const { verdict, basis, horizon, validation, holdout, thin, suspicions } = await decide(context, inputs, controls);
  const traded = ({ stage, values, scores }: Judged): Period =>
    periodOf({
      prices: stage.panel,
      predictions: stage.predictions(horizon, values),
      card: stage.card(horizon),
      scores,
      trading: tradingOf(settings, winner),
    });
  const periods = { validation: traded(validation), holdout: holdout && traded(holdout) };
  const deciding = periods.holdout ?? periods.validation;
  const { scores, backtests } = deciding;
  const { leakCheck, contributions, importance } = record.probes as Probes;
  const strategies = mapValues(backtests, ({ metrics }) => metrics);
  const tries = triesOf(record, history);
  const choice = holdout
    ? { tries: holdout.opening.looks }
    : { tries: tries.trials, sharpes: record.scored.flatMap(({ sharpe }) => sharpe ?? []) };
  const summaries = summariseInputs(study, inputs);
  const result: StudyResult = {
    verdict,
    basis,
    summary: summaryOf({
      ...strategies,
      verdict,
      basis,
      scores,
      horizon,
      suspicions,
      subject: subjectOf(development.coin, settings.target, horizon * development.bar),
      tries: choice.tries,
      coins: tries.coins,
    }),
    report: history.workspace.report(study.id),
    predictions: history.workspace.report(study.id, 'csv'),
    findings: [
      ...suspicions.map(({ code, message }) => ({ code, message })),
      ...(verdict === 'edge' && !settings.simulated ? implausibility(deciding) : []),
      ...thinFindings(thin),
      ...(inputs.failures ?? []),
      ...sharedDatesFindings(settings, inputs),
      ...ledgerFindings(record, history),
      ...dateFindings(context, horizon),
      ...searchFindings(context),
      ...summaries.flatMap(inputFindings),
    ],
    study: study.id,
    coin: development.coin,
    target: settings.target,
    horizon,
    bar: formatDuration(development.bar),
    simulated: settings.simulated,
    dates: study.dates,
    trials: record.trials.length,
    tries,
    winner: {
      id: winner.id,
      model: winner.model,
      params: winner.params,
      features: winner.features.slice(0, LEADING_FEATURES),
      seeds: [winner, ...(record.seeds ?? [])].map(({ loss, skill, accuracy, sharpe }) => ({
        loss,
        skill,
        accuracy,
        sharpe,
      })),
    },
    validation: validation.scores,
    holdout: holdout?.scores ?? null,
    strategies,
    luck: luckOf(deciding, { ...choice, overfitting: overfittingOf(validation.blocks) }),
    ...(settings.target === 'volatility' && { ranges: rangesOf(periods) }),
    horizons: groupBy(record.scored, (trial) => String(horizonOf(settings, trial)))
      .map((trials) => ({ horizon: horizonOf(settings, trials[0]), skill: minBy(trials, ({ skill }) => -skill).skill }))
      .sort((a, b) => a.horizon - b.horizon),
    leakCheck,
    contributions: answersOf(contributions, validation.scores, verdict === 'suspect'),
    importance,
    reliability: reliabilityOf(periods.validation.card, validation.values),
    controls: record.controls,
    inputs: summaries,
    engine: record.entry.engine,
    device: settings.device,
  };
  return { result, study, record, periods };
}

/** The holdout's ranges go on from what validation had learnt. */
function rangesOf({ validation, holdout }: Assessment['periods']): StudyResult['ranges'] {
  const scored = ({ prices, card, predictions }: Period, earlier: Iterable<number> = []): RangeScores[] => {
    const record = varianceRecord(prices, Float64Array.from([...earlier, ...predictions.values]), card.horizon);
    return rangeScores(record, (card.baselines.get('garch') as Predictions).values);
  };
  return { validation: scored(validation), holdout: holdout && scored(holdout, validation.predictions.values) };
}
