import type { Metrics } from '../backtest/metrics.ts';
import { type Backtest, backtestAll, type StrategyName } from '../backtest/strategies.ts';
import { mapValues } from '../core/arrays.ts';
import type { Controls } from '../core/controls.ts';
import { count } from '../core/format.ts';
import { DAY, formatDuration, HOUR, MINUTE } from '../core/time.ts';
import type { Finding, Params } from '../core/types.ts';
import { UNNAMED } from '../data/coin.ts';
import { describeGaps } from '../data/gaps.ts';
import type { Scores } from '../evidence/scores.ts';
import { type Summary, summaryOf } from '../evidence/sentences.ts';
import { type Basis, type Verdict, verdictOf } from '../evidence/verdict.ts';
import type { Device, Engine } from '../nn/engine.ts';
import { type InputSummary, summariseInputs, thinInputs } from './coverage.ts';
import type { StudyEntry, TrialScores } from './entries.ts';
import { LEADING_FEATURES } from './evaluate.ts';
import { dateFindings, leakFindings, ledgerFindings, searchFindings } from './findings.ts';
import type { StudyRecord } from './history.ts';
import { recordedHoldout } from './holdout.ts';
import type { Inputs } from './inputs.ts';
import type { Context } from './search/recording.ts';
import type { Study } from './study.ts';
import { horizonOf } from './trial.ts';
import { type Judged, judgeValidation, type Tries, triesOf, winnerOf } from './validation.ts';

/** What `run` and `reveal` return, and print with `--json`. Shares and returns are fractions. */
export interface StudyResult {
  readonly verdict: Verdict;
  /** Which dates decided. */
  readonly basis: Basis;
  readonly summary: Summary;
  /** The path of the HTML report. */
  readonly report: string;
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
  readonly inputs: readonly InputSummary[];
  readonly engine: Engine;
  readonly device: Device;
}

export interface Period {
  readonly scores: Scores;
  readonly times: Float64Array;
  readonly backtests: Readonly<Record<StrategyName, Backtest>>;
}

/** A result, with all that its report draws. */
export interface Assessment {
  readonly result: StudyResult;
  readonly study: Study;
  readonly record: StudyRecord;
  readonly periods: { readonly validation: Period; readonly holdout?: Period };
}

/** Judges a finished study by the ledger as it stands. Once the holdout is opened, it decides. */
export async function assess(context: Context, inputs: Inputs, controls: Controls): Promise<Assessment> {
  const { study, stage, record, history } = context;
  const { settings, development } = study;
  const winner = winnerOf(record);
  const horizon = horizonOf(settings, winner);
  const periodOf = ({ stage: { panel, times, predictions }, values, scores }: Judged): Period => ({
    scores,
    times,
    backtests: backtestAll(panel, predictions(horizon, values), settings),
  });
  const validation = await judgeValidation(context, controls);
  const holdout = await recordedHoldout(context);
  const periods = { validation: periodOf(validation), holdout: holdout && periodOf(holdout) };

  const basis = holdout ? 'holdout' : 'validation';
  const { scores, backtests } = periods.holdout ?? periods.validation;
  const thin = holdout?.thin ?? thinInputs(settings, inputs, stage.card(horizon), development, 'validation');
  const verdict = verdictOf(basis, scores, horizon, thin.length > 0);
  const strategies = mapValues(backtests, ({ metrics }) => metrics);
  const tries = triesOf(record, history);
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
      subject: subjectOf(study, horizon),
      tries: holdout?.opening.looks ?? tries.trials,
    }),
    report: history.workspace.report(study.id),
    findings: [
      ...leakFindings(study, holdout ?? validation, horizon),
      ...thin.map((message) => ({ code: 'thin-input', message })),
      ...(inputs.failures ?? []),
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
    inputs: summaries,
    engine: record.entry.engine,
    device: settings.device,
  };
  return { result, study, record, periods };
}

function inputFindings({ name, role, gaps, findings }: InputSummary): Finding[] {
  const message = `${describeGaps(gaps)}. A call whose outcome falls in a gap is not scored.`;
  const all = role === 'prices' && gaps.missing > 0 ? [{ code: 'gaps', message }, ...findings] : findings;
  return all.map((finding) => ({ ...finding, file: name, message: `${name}: ${finding.message}` }));
}

/** "BTC's direction 7 days ahead". */
function subjectOf({ development: { coin, bar }, settings }: Study, horizon: number): string {
  const ahead = horizon * bar;
  const [length, unit] = ahead % DAY === 0 ? [DAY, 'day'] : ahead % HOUR === 0 ? [HOUR, 'hour'] : [MINUTE, 'minute'];
  return `${coin === UNNAMED ? 'the' : `${coin}'s`} ${settings.target} ${count(ahead / length, unit)} ahead`;
}
