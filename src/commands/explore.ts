import { setImmediate } from 'node:timers/promises';
import { indexFrom } from '../core/arrays.ts';
import type { Controls } from '../core/controls.ts';
import { Interrupted } from '../core/errors.ts';
import { some } from '../core/format.ts';
import { idOf } from '../core/hash.ts';
import { formatDuration, formatTime } from '../core/time.ts';
import { VERSION } from '../core/version.ts';
import { type Dataset, firstRows } from '../data/dataset.ts';
import { usualDelay } from '../data/delay.ts';
import { chosenColumns, type Panel } from '../data/panel.ts';
import { type Exploration, type ExploreSettings, exploring } from '../evidence/explore/exploration.ts';
import { findingsOf, summaryOf } from '../evidence/explore/sentences.ts';
import { renderExploration } from '../report/pages/explore/page.ts';
import type { ExploreResult, ExploreView } from '../report/pages/explore/result.ts';
import { oneCoin, readCoin } from '../study/coins.ts';
import { type InputSummary, inputFindings, summariseInputs } from '../study/coverage.ts';
import { timeOf } from '../study/dates.ts';
import { History } from '../study/history.ts';
import { type Inputs, usesOf } from '../study/inputs.ts';
import type { Settings } from '../study/settings.ts';
import { sharedDatesFindings } from '../study/shared-dates.ts';
import { planLook, type Study } from '../study/study.ts';
import { Workspace } from '../workspace/workspace.ts';
import { checkedMethod, fittedPeriods, givenPeriods, type MethodOptions } from './explore-options.ts';
import { fetchingOf, type StudyOptions, settingsOf } from './options.ts';
import { publishNoted } from './publish.ts';

export interface ExploreOptions extends Omit<StudyOptions, 'again' | keyof MethodOptions>, MethodOptions {}

/** Describes a study's data, and how each series relates to the price. It sees no holdout, and spends nothing. */
export async function explore(options: ExploreOptions = {}): Promise<ExploreResult> {
  const { dir, study: name, offline, network, signal, onProgress, ...rest } = options;
  const { cut, move, before, lags, swing, bull, bear, inversion, ...keys } = rest;
  // A slip in an option should cost no reading or fetching.
  checkedMethod(options);
  givenPeriods(options);
  const workspace = await Workspace.open(dir);
  const history = await History.read(workspace);
  const fetching = fetchingOf(options);
  const own = await oneCoin(await settingsOf(name, keys, history), 'explore', fetching);
  // Nothing is fitted, so the study's models should not load, nor its horizon ask for a longer history.
  const unfitted: Settings = { ...own, models: ['baseline'], features: ['returns'], window: undefined };
  const read = await readCoin(unfitted, history, fetching);
  const { study, inputs } = await planLook({ ...read.settings, horizon: [1] }, read.inputs, history);
  const view = await explorationOf(study, inputs, options, workspace, { signal, onProgress });
  const {
    exploration: id,
    coin,
    dates: { from, to },
    report,
  } = view.result;
  const subject = some(inputs.prices.map((prices) => prices.name));
  await publishNoted(
    workspace,
    { command: 'explore', id, coin, subject, scored: { from, to } },
    report,
    await renderExploration(view),
  );
  return view.result;
}

/** Of the study's development data. */
export async function explorationOf(
  study: Study,
  inputs: Inputs,
  options: ExploreOptions,
  workspace: Workspace,
  controls: Controls,
): Promise<ExploreView> {
  const [method, periods] = [checkedMethod(options), givenPeriods(options)];
  const { settings, development: panel } = study;
  const { coin, bar, times } = panel;

  const notes = fittedPeriods(periods, panel);
  const delays = usesOf(settings, inputs).flatMap(({ dataset, use }) =>
    chosenColumns(dataset, use).map((column) => usualDelay(panel, dataset, column, use.lag)),
  );
  const exploration = await stepThrough(
    panel,
    { ...method, move: options.move ?? settings.move, periods, delays },
    controls,
  );
  const { maps, values, ...figures } = exploration;

  const id = idOf([VERSION, panel, exploration.method, periods, delays]);
  const [from, to] = [times[0], times[times.length - 1]].map(formatTime);
  const summaries = inputsBeforeHoldout(study, inputs, to);
  const result: ExploreResult = {
    exploration: id,
    report: workspace.report(`explore-${id}`),
    summary: summaryOf(exploration),
    findings: [
      ...findingsOf(exploration),
      ...notes,
      ...sharedDatesFindings(settings, inputs),
      ...(inputs.failures ?? []),
      ...summaries.flatMap(inputFindings),
    ],
    coin,
    bar: formatDuration(bar),
    simulated: settings.simulated,
    dates: { from, to, holdout: study.dates.holdout },
    inputs: summaries,
    ...figures,
    maps: maps.map(({ levels, changes, ...map }) => map),
  };
  return { result, maps, values, times };
}

async function stepThrough(panel: Panel, settings: ExploreSettings, controls: Controls): Promise<Exploration> {
  const steps = exploring(panel, settings);
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value;
    controls.onProgress?.({ task: 'Exploring', ...step.value });
    // Ctrl-C is heard only between turns of the event loop.
    await setImmediate();
    if (controls.signal?.aborted) throw new Interrupted('Nothing was recorded.');
  }
}

/** Notes on a file can quote its values, so they too are made from the rows before the holdout. */
function inputsBeforeHoldout(study: Study, inputs: Inputs, last: string): InputSummary[] {
  const cut = (dataset: Dataset): Dataset => {
    const end = indexFrom(dataset.times, timeOf(study.dates.holdout));
    if (end > 0) return firstRows(dataset, end);
    // A file that starts later keeps one date, for its summary to name, and no value.
    const columns = new Map([...dataset.columns.keys()].map((name) => [name, Float64Array.of(NaN)]));
    return { ...firstRows(dataset, 1), columns };
  };
  return summariseInputs(
    { ...study, dates: { ...study.dates, last } },
    {
      prices: inputs.prices.filter(({ times }) => times[0] < timeOf(study.dates.holdout)).map(cut),
      with: inputs.with.map((dataset) => dataset && cut(dataset)),
      posts: inputs.posts && { series: cut(inputs.posts.series) },
    },
  );
}
