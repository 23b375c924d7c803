import { InputError } from '../core/errors.ts';
import { some } from '../core/format.ts';
import { renderForecast } from '../report/pages/forecast.ts';
import { eachCoin } from '../study/coins.ts';
import { checkDate } from '../study/dates.ts';
import { type Forecast, type ForecastResult, forecastOf } from '../study/forecast/forecast.ts';
import { History } from '../study/history.ts';
import { writeWhole } from '../workspace/atomic.ts';
import { Workspace } from '../workspace/workspace.ts';
import { fetchingOf, type StudyOptions, settingsOf } from './options.ts';

type Unused = 'again' | 'target' | 'to';

export interface ForecastOptions extends Omit<StudyOptions, Unused> {
  /** Replays the forecast at this past bar's close. It is kept out of the live record. */
  readonly asOf?: string;
}

/** The next forecast, from each target's latest winner or else a baseline. It is logged once, and scored by later calls. */
export async function forecast(options: ForecastOptions = {}): Promise<ForecastResult> {
  const { dir, study: name, asOf, offline, network, signal, onProgress, ...keys } = options;
  const workspace = await Workspace.open(dir);
  const history = await History.read(workspace);
  const all = await settingsOf(name, keys, history);
  const moment = asOf === undefined ? { now: (network?.now ?? Date.now)() } : { asOf: checkDate('asOf', asOf) };
  const named = (name === undefined ? undefined : history.find(name))?.studies ?? [];
  const asked = { horizons: keys.horizon === undefined ? undefined : all.horizon, move: keys.move };
  const fetching = { ...fetchingOf(options), threads: all.threads };
  const forecasts: Forecast[] = [];
  const refusals: InputError[] = [];
  for (const settings of await eachCoin(all, fetching)) {
    try {
      forecasts.push(await forecastOf({ settings, named, moment, ...asked }, history, fetching));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      refusals.push(error);
    }
  }
  if (forecasts.length === 0) throw refusals[0];

  await workspace.write(async () => {
    const current = await History.read(workspace);
    for (const each of forecasts) {
      if (each.entry) await current.log(each.entry);
      for (const saved of each.saved) await saved.write(each.result.live);
      await writeWhole(each.result.report, await renderForecast(each));
    }
  });
  const results = forecasts.map(({ result }) => result);
  // A day that is not logged cannot be made up for, so one coin's trouble is raised only now.
  if (refusals.length > 0) {
    const done = `The forecast for ${some(results.map(({ coin }) => coin))} was made all the same.`;
    throw new InputError([...refusals.map(({ message }) => message), done].join('\n'));
  }
  return results.length > 1 ? { ...results[0], coins: results } : results[0];
}
