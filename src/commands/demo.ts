import { join } from 'node:path';
import type { Controls } from '../core/controls.ts';
import { marketCsv, simulateMarket } from '../data/simulate.ts';
import type { StudyResult } from '../study/assessment.ts';
import { writeWhole } from '../workspace/atomic.ts';
import { DEFAULT_DIR, Workspace } from '../workspace/workspace.ts';
import type { WorkspaceOptions } from './options.ts';
import { run } from './run.ts';

export interface DemoOptions extends WorkspaceOptions, Controls {
  /** Of the simulator. Default 1. */
  readonly seed?: number;
  /** How often the planted rule is right. Default 0.62. */
  readonly accuracy?: number;
}

export interface DemoResult {
  readonly simulated: true;
  /** Each market's study, with how often its rule is truly right: 0.5 where there is none. */
  readonly markets: readonly (StudyResult & { readonly planted: number })[];
}

const TRIALS = 24;

/** Studies two simulated markets, one of noise and one with a planted edge, in a workspace inside `dir`. */
export async function demo({
  dir = DEFAULT_DIR,
  seed = 1,
  accuracy = 0.62,
  onProgress,
  ...controls
}: DemoOptions = {}): Promise<DemoResult> {
  const workspace = await Workspace.open(join(dir, 'demo'));
  // Each market is a coin of its own, so that one demo does not spend the next one's holdout.
  const markets = [0.5, accuracy].map((planted) => ({
    planted,
    coin: `${planted === 0.5 ? 'NOISE' : `RULE${Number((100 * planted).toFixed(4))}`}${seed === 1 ? '' : `.${seed}`}`,
    csv: marketCsv(simulateMarket({ seed, accuracy: planted })),
  }));
  const results: (StudyResult & { planted: number })[] = [];
  for (const { planted, coin, csv } of markets) {
    const [prices, metrics] = ['prices', 'metrics'].map((name) => join(workspace.dir, 'markets', coin, `${name}.csv`));
    await workspace.write(() => Promise.all([writeWhole(prices, csv.prices), writeWhole(metrics, csv.metrics)]));
    const result = await run({
      ...controls,
      dir: workspace.dir,
      prices,
      with: metrics,
      coin,
      trials: TRIALS,
      simulated: true,
      reveal: true,
      onProgress: (progress) =>
        onProgress?.({ ...progress, task: `Simulated ${coin}: ${progress.task.toLowerCase()}` }),
    });
    results.push({ ...result, planted });
  }
  return { simulated: true, markets: results };
}
