import type { Controls } from '../core/controls.ts';
import { idOf } from '../core/hash.ts';
import { badOption, checkedThreads, wholeNumber } from '../core/options.ts';
import { renderCalibration } from '../report/pages/calibration.ts';
import { type CalibrationResult, measure, REDUCED_STUDY } from '../study/calibration/calibration.ts';
import type { StudyKeys } from '../study/settings.ts';
import { writeWhole } from '../workspace/atomic.ts';
import { Workspace } from '../workspace/workspace.ts';
import type { WorkspaceOptions } from './options.ts';

export interface CalibrateOptions extends WorkspaceOptions, Controls, Pick<StudyKeys, 'models' | 'trials' | 'target'> {
  /** For each row of the result. Default 100. */
  readonly markets?: number;
  /** In each market. Default 3,000. */
  readonly days?: number;
  /** Which markets are drawn. Default 1. */
  readonly seed?: number;
}

/** Measures how often the verdict is wrong, on simulated markets whose truth is known. */
export async function calibrate(options: CalibrateOptions = {}): Promise<CalibrationResult> {
  const { dir, markets = 100, days = 3000, seed = 1, threads, signal, onProgress, ...keys } = options;
  // A simulated market's ranges and volume do tell of its risk, so none is known to be without an edge there.
  if (keys.target !== undefined && !['direction', 'price'].includes(keys.target))
    throw badOption('target', keys.target, 'direction or price here');
  const workspace = await Workspace.open(dir);
  const plan = {
    markets: wholeNumber('markets', markets, 1, 10_000),
    days: wholeNumber('days', days, 300, 20_000),
    seed: wholeNumber('seed', seed, 0, 1e6),
    study: { ...REDUCED_STUDY, ...Object.fromEntries(Object.entries(keys).filter(([, value]) => value !== undefined)) },
  };
  const controls = { threads: checkedThreads(threads), signal, onProgress };
  const result = { report: workspace.report(`calibration-${idOf(plan)}`), ...plan, ...(await measure(plan, controls)) };
  await workspace.write(async () => writeWhole(result.report, await renderCalibration(result)));
  return result;
}
