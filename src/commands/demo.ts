import { join } from 'node:path';
import { type Controls, labelled } from '../core/controls.ts';
import type { AutopsyResult } from '../leaks/autopsy.ts';
import type { StudyResult } from '../study/assessment.ts';
import type { StudyKeys } from '../study/settings.ts';
import { DEFAULT_DIR, Workspace } from '../workspace/workspace.ts';
import { autopsy } from './autopsy.ts';
import type { WorkspaceOptions } from './options.ts';
import { run } from './run.ts';
import { simulatedFiles } from './simulated.ts';

export interface DemoOptions extends WorkspaceOptions, Controls {
  /** Of the simulator. Default 1. */
  readonly seed?: number;
  /** How often the planted rule is right. Default 0.62. */
  readonly accuracy?: number;
}

export interface DemoMarket extends StudyResult {
  /** How often its rule is truly right: 0.5 where there is none. */
  readonly planted: number;
  readonly carrier: 'metric' | 'posts';
}

export interface DemoResult {
  readonly simulated: true;
  readonly markets: readonly DemoMarket[];
  /** A short one, of the market with no edge. */
  readonly autopsy: AutopsyResult;
}

const TRIALS = 24;
const WITH_POSTS: StudyKeys = { models: ['linear', 'naive-bayes'], trials: 12 };

/** Studies three simulated markets (noise, an edge in a metric, an edge in posts) in a workspace inside `dir`. */
export async function demo({
  dir = DEFAULT_DIR,
  seed = 1,
  accuracy = 0.62,
  onProgress,
  ...controls
}: DemoOptions = {}): Promise<DemoResult> {
  const workspace = await Workspace.open(join(dir, 'demo'));
  const results: DemoMarket[] = [];
  for (const [planted, carrier, kind] of [
    [0.5, 'metric', 'NOISE'],
    [accuracy, 'metric', 'RULE'],
    [accuracy, 'posts', 'TONE'],
  ] as const) {
    // Each market is a coin of its own, so that one demo does not spend the next one's holdout.
    const coin = `${planted === 0.5 && kind === 'RULE' ? 'NOISE' : kind}${planted === 0.5 ? '' : Number((100 * planted).toFixed(4))}${seed === 1 ? '' : `.${seed}`}`;
    const files = await simulatedFiles(workspace, coin, {
      seed: carrier === 'posts' ? -seed : seed,
      accuracy: planted,
      carrier,
    });
    const result = await run({
      ...controls,
      ...files,
      ...(carrier === 'posts' ? WITH_POSTS : { trials: TRIALS }),
      dir: workspace.dir,
      reveal: true,
      ...labelled(`Simulated ${coin}`, { onProgress }),
    });
    results.push({ ...result, planted, carrier });
  }
  const short = {
    study: results[0].study,
    models: 'boosting',
    seeds: 1,
    bugs: ['shuffled', 'label', 'smoothing'],
  } as const;
  return {
    simulated: true,
    markets: results,
    autopsy: await autopsy({ ...controls, ...short, dir: workspace.dir, onProgress }),
  };
}
