import type { Metrics } from '../../backtest/metrics.ts';
import type { StrategyName } from '../../backtest/strategies.ts';
import { mapValues, presentIn } from '../../core/arrays.ts';
import { count } from '../../core/format.ts';
import { idOf } from '../../core/hash.ts';
import { formatDuration } from '../../core/time.ts';
import type { Finding } from '../../core/types.ts';
import { summarise } from '../../data/summary.ts';
import { type Luck, luckOf } from '../../evidence/luck/luck.ts';
import { implausibility, type Period, periodOf } from '../../evidence/period.ts';
import { type Reliability, reliabilityOf } from '../../evidence/reliability.ts';
import type { Scores } from '../../evidence/scores.ts';
import { type Summary, subjectOf, summaryOf } from '../../evidence/sentences.ts';
import { type Verdict, verdictOf } from '../../evidence/verdict.ts';
import { TARGETS } from '../../features/labels.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { type InputSummary, inputFindings, roundedPrices, summarisePrices, thinFindings } from '../coverage.ts';
import { studyCoin } from '../inputs.ts';
import { tradingOf } from '../search/recording.ts';
import { hindsightCard, hindsightScores } from './hindsight.ts';
import { type PredictionKind, readingOf } from './kinds.ts';
import type { AuditSettings } from './settings.ts';
import { callSigns, foresightSigns, lastPriceSigns, shiftSigns, spacingSigns, tradeSigns } from './signs.ts';
import type { AuditedTable } from './table.ts';

/** What `audit` returns, and prints with `--json`. Shares and returns are fractions. */
export interface AuditResult {
  readonly verdict: Verdict;
  readonly summary: Summary;
  /** What the verdict takes on trust, since a file does not show how it was made. */
  readonly assumes: readonly string[];
  /** The path of the HTML report. */
  readonly report: string;
  readonly findings: readonly Finding[];
  readonly audit: string;
  readonly coin: string;
  readonly prediction: {
    readonly file: string;
    readonly column: string;
    readonly kind: PredictionKind;
    readonly as: string;
  };
  readonly horizon: number;
  readonly bar: string;
  readonly trials: number;
  readonly scores: Scores;
  readonly strategies: Readonly<Record<StrategyName, Metrics>>;
  readonly luck: Luck;
  /** Empty for bare calls and positions. */
  readonly reliability: readonly Reliability[];
  readonly inputs: readonly InputSummary[];
}

export interface Audit {
  readonly result: AuditResult;
  readonly period: Period;
}

export async function judgeTable(table: AuditedTable, settings: AuditSettings, workspace: Workspace): Promise<Audit> {
  const { dataset, column, inputs, bars } = table;
  const { trials } = settings;
  const [horizon] = settings.horizon;
  const reading = readingOf(table, horizon, settings.kind);
  const coin = studyCoin(settings, inputs);
  const stated = presentIn(table.values);
  // The last call is traded to its outcome, if the prices reach that far.
  const [start, end] = [stated[0], Math.min(bars.times.length, stated[stated.length - 1] + horizon + 1)];
  const [times, values] = [bars.times.subarray(start, end), reading.values.subarray(start, end)];
  const predictions = {
    coin,
    kind: TARGETS[reading.target].kind,
    horizon,
    times,
    values,
    positions: reading.positions?.subarray(start, end),
  };
  const bare = reading.kind === 'call' || reading.kind === 'position';
  const card = await hindsightCard(bars, start, predictions, { name: reading.target, horizon }, bare);
  const scores = hindsightScores(card, values, trials);
  const trading = tradingOf(settings);
  const period = periodOf({ prices: bars, predictions, card, scores, trading });
  const luck = luckOf(period, { tries: trials });

  const shifts = shiftSigns(period, settings);
  const suspicions = shifts.suspicions.length > 0 ? shifts.suspicions : foresightSigns(period);
  const repeats = lastPriceSigns(period, reading, settings);
  const thin = roundedPrices(inputs, card, 'audited');
  const verdict = verdictOf('audit', scores, card.horizon, thin, suspicions);
  const strategies = mapValues(period.backtests, ({ metrics }) => metrics);
  const within = { from: times[0], to: times[times.length - 1] };
  const own = summarise(
    { ...dataset, traits: undefined, columns: new Map([...dataset.columns].filter(([name]) => name === column)) },
    {},
    within,
  );
  const summaries: InputSummary[] = [
    {
      ...own,
      role: 'predictions',
      used: [column],
      lag: timing(settings),
      findings: [...dataset.findings, ...table.findings],
    },
    ...inputs.prices.map((prices) => summarisePrices(prices, within)),
  ];
  const id = idOf([predictions, bars.close, trading, trials, settings.dated, dataset.name, column]);
  const subject = subjectOf(coin, reading.target, horizon * bars.bar);
  const result: AuditResult = {
    verdict,
    summary: summaryOf({
      ...strategies,
      verdict,
      basis: 'audit',
      suspicions,
      scores,
      horizon: card.horizon,
      subject,
      tries: trials,
    }),
    assumes: [
      `${timing(settings)}, and used nothing that was known only later, in training or otherwise`,
      trials === 1
        ? 'it is the only forecast that was tried on these dates (--trials counts more)'
        : `it is the best of ${count(trials, 'forecast')} tried on these dates`,
      'no dates were left out for their results',
    ],
    report: workspace.report(`audit-${id}`),
    findings: [
      ...suspicions.map(({ code, message }) => ({ code, message })),
      ...(verdict === 'edge' ? implausibility(period) : []),
      ...shifts.findings,
      ...repeats,
      ...spacingSigns(stated, horizon),
      ...(repeats.length > 0 ? [] : callSigns(period)),
      ...(verdict === 'edge' || verdict === 'suspect' ? [] : tradeSigns(period, luck)),
      ...thinFindings(thin),
      ...summaries.flatMap(inputFindings),
    ],
    audit: id,
    coin,
    prediction: { file: dataset.name, column, kind: reading.kind, as: reading.as },
    horizon,
    bar: formatDuration(bars.bar),
    trials,
    scores,
    strategies,
    luck,
    reliability: bare ? [] : reliabilityOf(card, values),
    inputs: summaries,
  };
  return { result, period };
}

function timing({ dated, horizon: [horizon] }: AuditSettings): string {
  return dated === 'target'
    ? `each call was made at the close ${count(horizon, 'bar')} before its row's`
    : `each call was made at its row's close, about the next ${horizon === 1 ? 'bar' : `${horizon} bars`}`;
}
