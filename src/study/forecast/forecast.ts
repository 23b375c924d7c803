import type { Controls } from '../../core/controls.ts';
import { Busy, InputError } from '../../core/errors.ts';
import { noted } from '../../core/format.ts';
import { hashOf } from '../../core/hash.ts';
import { Memo } from '../../core/memo.ts';
import { formatDuration, formatTime } from '../../core/time.ts';
import type { Bars, Finding } from '../../core/types.ts';
import type { FetchOptions } from '../../data/services/fetch.ts';
import { BIG_MOVE, type Target } from '../../features/labels.ts';
import { sealedRows } from '../boundary.ts';
import type { ForecastEntry } from '../entries.ts';
import { type History, unlogged } from '../history.ts';
import { type Inputs, readInputs, studyCoin } from '../inputs.ts';
import type { StudyRecord } from '../record.ts';
import { recordedSettings } from '../register.ts';
import { POST_KEYS, type Settings } from '../settings.ts';
import { outlookOf } from './casting.ts';
import { checkReplay, type Speaker, speakersFor } from './choice.ts';
import { barsUpTo, type Moment } from './freshness.ts';
import { liveRecordOf, priceDoubts } from './live-record.ts';
import { StaleData } from './needs.ts';
import type { LiveRecord, Outlook } from './outlook.ts';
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
  const read = readerOf(history, fetching);
  const inputs = await read(settings);
  const [coin, bars] = [studyCoin(settings, inputs), barsUpTo(moment, settings, inputs)];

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
    const heard = await hear(speaker, request, bars, { read, history, controls: fetching });
    if ('code' in heard) findings.push(heard);
    else winners.set(speaker, heard);
  }
  const outlooks: Outlook[] = [];
  for (const horizon of horizons) {
    const mover = speakerOf('big-move', horizon) ?? speakers.find(({ name }) => name === 'big-move');
    const size = request.move ?? mover?.move ?? BIG_MOVE;
    outlooks.push(await outlookOf(bars, horizon, size, (name) => winners.get(speakerOf(name, horizon))));
  }

  const [time, close] = [bars.times, bars.close].map((values) => values[values.length - 1]);
  const [date, live, bar] = [formatTime(time), 'now' in moment, formatDuration(bars.bar)];
  const made = { type: 'forecast', coin, bar: bars.bar, date, close, outlooks } as const;
  const { entry, record = [], notes = [] } = live ? logging(made, bars, history) : {};
  const name = `forecast-${coin.replace(/\W/g, '_')}-${bar}${live ? '' : `-${date.replaceAll(':', '')}`}`;
  const shown = Math.min(...sealedRows(coin, bars, history)) < bars.times.length ? 1 : CHARTED_BARS;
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
      findings: [...findings, ...notes],
      report: history.workspace.report(name),
    },
    past: { times: bars.times.subarray(-shown), close: bars.close.subarray(-shown) },
    entry,
    saved: [...winners.values()].flatMap(({ saved }) => (saved?.changed ? saved : [])),
  };
}

/** Reads the data that settings name, to its end, and once for all that name the same. */
function readerOf({ workspace }: History, fetching: FetchOptions): (settings: Settings) => Promise<Inputs> {
  const reads = new Memo<History['workspace'], Promise<Inputs>>();
  return (own) =>
    reads.get(workspace, hashOf([dataKeysOf(own), own.posts?.length && own.models]), () =>
      readInputs({ ...own, to: undefined }, workspace, fetching),
    );
}

/** A winner's forecasts up to the last of the bars, or why a baseline stands in for it. */
async function hear(
  { record, name, horizon }: Speaker,
  { settings, named, moment }: ForecastRequest,
  { times }: Bars,
  { read, history, controls }: { read: ReturnType<typeof readerOf>; history: History; controls: Controls },
): Promise<Series | Finding> {
  const recorded = recordedSettings(record, history);
  // The start that short inputs gave a study is not among the settings that were asked for.
  const asked = dataKeysOf({ ...settings, from: settings.from ?? (record.entry.data.short && recorded.from) });
  const own = { ...recorded, device: settings.device, ...(named.includes(record) && asked) };
  try {
    const data = await read(own);
    const bars = barsUpTo(moment, own, data);
    const [last, wanted] = [bars.times, times].map((all) => formatTime(all[all.length - 1]));
    if (last !== wanted) throw new InputError(`Its prices end at ${last}, not at ${wanted}. Give it the same bars.`);
    return await winnerSeries(record, own, data, bars, history, controls);
  } catch (error) {
    // One broken study must not stop the day's forecast, unless it was asked for, or the data that was asked for is stale.
    const isOwnData = hashOf(dataKeysOf(own)) === hashOf(asked);
    if (
      !(error instanceof InputError) ||
      error instanceof Busy ||
      named.includes(record) ||
      (isOwnData && error instanceof StaleData)
    )
      throw error;
    const message = `A baseline stands in for study ${record.id} (${name}, horizon ${horizon}). ${error.message}`;
    return { code: 'winner-unavailable', message };
  }
}

/** What a live forecast adds to the log, and the record with it. Doubtful prices add nothing. */
function logging(
  made: ForecastEntry,
  bars: Bars,
  history: History,
): { entry?: ForecastEntry; record: LiveRecord[]; notes: Finding[] } {
  const log = history.forecasts.filter(({ coin, bar }) => coin === made.coin && bar === made.bar);
  const doubts = priceDoubts(log, bars);
  const entry = doubts.length === 0 ? { ...made, outlooks: unlogged(made, log) } : undefined;
  const differing = log
    .flatMap(({ date, outlooks }) => (date === made.date ? outlooks : []))
    .filter((logged) =>
      made.outlooks.some((each) => each.horizon === logged.horizon && hashOf(each) !== hashOf(logged)),
    );
  const message = `Another forecast was logged for ${made.date} before this one. The record keeps that first one.`;
  return {
    entry,
    record: entry ? liveRecordOf([...log, entry], bars) : [],
    notes: [...doubts, ...noted('logged-earlier', differing.length, message), ...newSpeakers(made, log.at(-1))],
  };
}

/** The latest study speaks, so an experiment changes a scheduled forecast. */
function newSpeakers({ outlooks }: ForecastEntry, last: ForecastEntry | undefined): Finding[] {
  const changes = outlooks.flatMap((outlook) =>
    (['rise', 'range', 'bigMove'] as const).flatMap((figure) => {
      const before = last?.outlooks.find(({ horizon }) => horizon === outlook.horizon)?.[figure].origin.study;
      const now = outlook[figure].origin.study;
      return before && now && before !== now
        ? `Study ${now} has taken over from ${before}. To keep that one, use \`nopeek forecast ${before}\`.`
        : [];
    }),
  );
  return [...new Set(changes)].map((message) => ({ code: 'new-forecaster', message }));
}
