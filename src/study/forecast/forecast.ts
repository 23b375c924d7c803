import type { Controls } from '../../core/controls.ts';
import { InputError } from '../../core/errors.ts';
import { hashOf } from '../../core/hash.ts';
import { formatDuration, formatTime } from '../../core/time.ts';
import type { Bars, Finding } from '../../core/types.ts';
import type { FetchOptions } from '../../data/services/fetch.ts';
import { COVERAGES, conformalWidths, varianceRecord } from '../../evidence/ranges.ts';
import { BIG_MOVE, type Target } from '../../features/labels.ts';
import { sealedRows } from '../boundary.ts';
import type { ForecastEntry } from '../entries.ts';
import { type History, type StudyRecord, unlogged } from '../history.ts';
import { type Inputs, readInputs, studyCoin } from '../inputs.ts';
import { recordedSettings } from '../register.ts';
import { POST_KEYS, type Settings } from '../settings.ts';
import { baselineSeries } from './baselines.ts';
import { checkReplay, type Speaker, speakersFor } from './choice.ts';
import { barsUpTo, type Moment } from './freshness.ts';
import { liveRecordOf, priceDoubts } from './live-record.ts';
import { StaleData } from './needs.ts';
import type { Chance, LiveRecord, Outlook } from './outlook.ts';
import type { Saved } from './saved.ts';
import { type Series, winnerSeries } from './winner.ts';

const USUAL_HORIZONS = [1, 3, 7, 14];
const CHARTED_BARS = 45;
const DATA_KEYS = ['prices', 'with', 'coin', 'bar', 'from', 'lag', 'dates', 'decimal', ...POST_KEYS];

/** What `forecast` returns, and prints with `--json`. Chances and returns are fractions. */
export interface ForecastResult {
  readonly coin: string;
  readonly bar: string;
  /** The bar at whose close it is made. */
  readonly date: string;
  readonly close: number;
  /** False for a replay, which is kept out of the record. */
  readonly live: boolean;
  readonly simulated: boolean;
  readonly horizons: readonly Outlook[];
  readonly record: readonly LiveRecord[];
  readonly findings: readonly Finding[];
  /** The path of the HTML page with the fan chart. */
  readonly report: string;
  /** With several coins: each one's own. The rest is then the first's. */
  readonly coins?: readonly ForecastResult[];
}

export interface ForecastRequest {
  /** They name the data. */
  readonly settings: Settings;
  /** The studies that were asked for by name, which speak before later ones, and from this data. */
  readonly named: readonly StudyRecord[];
  readonly moment: Moment;
  readonly horizons?: readonly number[];
  readonly move?: number;
}

export interface Forecast {
  readonly result: ForecastResult;
  /** The closes before it that are in no sealed holdout, and its own. */
  readonly past: Pick<Bars, 'times' | 'close'>;
  /** The horizons that the log does not have yet. */
  readonly entry?: ForecastEntry;
  readonly saved: readonly Saved[];
}

const dataKeysOf = (settings: Settings): Partial<Settings> =>
  Object.fromEntries(DATA_KEYS.map((key) => [key, settings[key as keyof Settings]]));

export async function forecastOf(
  request: ForecastRequest,
  history: History,
  fetching: FetchOptions & Controls,
): Promise<Forecast> {
  const { settings, named, moment } = request;
  const reads = new Map<string, Promise<Inputs>>();
  const read = (own: Settings): Promise<Inputs> => {
    const key = hashOf([dataKeysOf(own), own.posts?.length && own.models]);
    if (!reads.has(key)) reads.set(key, readInputs({ ...own, to: undefined }, history.workspace, fetching));
    return reads.get(key) as Promise<Inputs>;
  };
  const inputs = await read(settings);
  const [coin, bars] = [studyCoin(settings, inputs), barsUpTo(moment, settings, inputs)];
  const [time, close] = [bars.times, bars.close].map((values) => values[values.length - 1]);

  const speakers = speakersFor(coin, bars, history, named).filter(
    ({ name, move }) => name !== 'big-move' || move === (request.move ?? move),
  );
  const speakerOf = (name: Target['name'], horizon: number): Speaker | undefined =>
    speakers.find((each) => each.name === name && each.horizon === horizon);
  const horizons = [
    ...new Set(request.horizons ?? [...USUAL_HORIZONS, ...speakers.map(({ horizon }) => horizon)]),
  ].sort((a, b) => a - b);
  const speaking = speakers.filter(
    (each) => horizons.includes(each.horizon) && each === speakerOf(each.name, each.horizon),
  );
  checkReplay(coin, bars, history, speaking);

  const findings = [...(inputs.failures ?? [])];
  const winners = new Map<Speaker | undefined, Series>();
  for (const speaker of speaking) {
    const { record, name, horizon } = speaker;
    const recorded = recordedSettings(record, history);
    const own = { ...recorded, device: settings.device, ...(named.includes(record) && dataKeysOf(settings)) };
    try {
      const data = await read(own);
      winners.set(speaker, await winnerSeries(record, own, data, barsUpTo(moment, own, data), history, fetching));
    } catch (error) {
      // One broken study must not stop the day's forecast, unless it was asked for, or the data that was asked for is stale.
      const isOwnData = hashOf(dataKeysOf(own)) === hashOf(dataKeysOf(settings));
      if (!(error instanceof InputError) || named.includes(record) || (isOwnData && error instanceof StaleData))
        throw error;
      findings.push({
        code: 'winner-unavailable',
        message: `A baseline stands in for study ${record.id} (${name}, horizon ${horizon}). ${error.message}`,
      });
    }
  }

  const outlooks: Outlook[] = [];
  for (const horizon of horizons) {
    const winner = (name: Target['name']): Series | undefined => winners.get(speakerOf(name, horizon));
    const size =
      request.move ??
      (speakerOf('big-move', horizon) ?? speakers.find(({ name }) => name === 'big-move'))?.move ??
      BIG_MOVE;
    const chance = async (name: Target['name']): Promise<Chance> => {
      const baseline = await baselineSeries(bars, { name, horizon, move: size });
      const series = winner(name) ?? baseline;
      return { probability: latest(series), baseline: latest(baseline), origin: series.origin };
    };
    const price = winner('price');
    outlooks.push({
      horizon,
      date: formatTime(time + horizon * bars.bar),
      rise: await chance('direction'),
      range: rangeOf(
        winner('volatility') ?? (await baselineSeries(bars, { name: 'volatility', horizon })),
        horizon,
        close,
      ),
      bigMove: { size, ...(await chance('big-move')) },
      ...(price && { price: { value: close * (1 + latest(price)), origin: price.origin } }),
    });
  }

  const [date, live] = [formatTime(time), 'now' in moment];
  const log = history.forecasts.filter((entry) => entry.coin === coin && entry.bar === bars.bar);
  const today = log.filter((entry) => entry.date === date).flatMap((entry) => entry.outlooks);
  const made = { type: 'forecast', coin, bar: bars.bar, date, close, outlooks } as const;
  const doubts = live ? priceDoubts(log, bars) : [];
  findings.push(...doubts);
  const entry = live && doubts.length === 0 ? { ...made, outlooks: unlogged(made, log) } : undefined;
  if (
    live &&
    today.some((logged) => outlooks.some((each) => each.horizon === logged.horizon && hashOf(each) !== hashOf(logged)))
  )
    findings.push({
      code: 'logged-earlier',
      message: `Another forecast was logged for ${date} before this one. The record keeps that first one.`,
    });

  const bar = formatDuration(bars.bar);
  const name = `forecast-${coin.replace(/\W/g, '_')}-${bar}${live ? '' : `-${date.replaceAll(':', '')}`}`;
  const record = entry ? liveRecordOf([...log, entry], bars) : [];
  const sealed = Math.min(...sealedRows(coin, bars, history));
  const shown = sealed < bars.times.length ? 1 : CHARTED_BARS;
  return {
    result: {
      coin,
      bar,
      date,
      close,
      live,
      simulated: settings.simulated,
      horizons: outlooks,
      record,
      findings,
      report: history.workspace.report(name),
    },
    past: { times: bars.times.subarray(-shown), close: bars.close.subarray(-shown) },
    entry,
    saved: [...winners.values()].flatMap(({ saved }) => (saved?.changed ? saved : [])),
  };
}

const latest = ({ values }: Series): number => values[values.length - 1];

function rangeOf(series: Series, horizon: number, close: number): Outlook['range'] {
  const record = varianceRecord(series.bars, series.values, horizon);
  // Each level learns for itself, so nothing else keeps them in order.
  const widths = Float64Array.from(COVERAGES, (coverage) => conformalWidths(record, coverage).at(-1) as number).sort();
  const intervals = COVERAGES.map((coverage, i) => ({
    coverage,
    low: close * Math.exp(-widths[i]),
    high: close * Math.exp(widths[i]),
  }));
  return { volatility: Math.sqrt(latest(series)), intervals, origin: series.origin };
}
