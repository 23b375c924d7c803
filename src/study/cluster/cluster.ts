import type { Controls } from '../../core/controls.ts';
import { Interrupted } from '../../core/errors.ts';
import type { Finding } from '../../core/types.ts';
import type { FittingSetup } from '../fitting.ts';
import { partName } from '../modules.ts';
import { moduleHashes } from '../parts.ts';
import type { Workers } from '../workers.ts';
import { connect } from './connection.ts';
import { Dispatcher } from './dispatcher.ts';

/** Other machines that fit trials. */
export interface Cluster {
  /** Lends `use` the workers. Jobs on other data than the setup's stay with the `local` threads. */
  lend<Result>(
    setup: FittingSetup,
    local: Workers,
    controls: Controls,
    use: (workers: Workers) => Promise<Result>,
  ): Promise<Result>;
  /** The workers that were turned away. */
  findings(): Finding[];
  close(): void;
}

/** `patience` is how many milliseconds to wait for a worker, or for Redis to come back. */
export async function openCluster(url: string, patience: number): Promise<Cluster> {
  const server = await connect(url);
  const refusals = new Set<string>();
  return {
    async lend({ panel, folds, device, features, models }, local, controls, use) {
      const modules = await moduleHashes({ features, models });
      const data = { panel, folds, device, features: features.map(partName), models: models.map(partName), modules };
      const dispatcher = new Dispatcher(server, data, patience, controls);
      const interrupt = (): void => dispatcher.fail(new Interrupted());
      controls.signal?.addEventListener('abort', interrupt);
      if (controls.signal?.aborted) interrupt();
      try {
        return await use({
          run: local.run,
          get threads() {
            return Math.max(local.threads, dispatcher.crew.threads);
          },
          evaluate: (trials, seed, ground) =>
            ground ? local.evaluate(trials, seed, ground) : dispatcher.evaluate({ trials, seed }),
          callOff() {
            local.callOff();
            dispatcher.callOff();
          },
        });
      } finally {
        controls.signal?.removeEventListener('abort', interrupt);
        await dispatcher.close();
        for (const refusal of dispatcher.refusals) refusals.add(refusal);
      }
    },
    findings: () => [...refusals].map((message) => ({ code: 'worker-turned-away', message })),
    close: () => server.redis.disconnect(),
  };
}
