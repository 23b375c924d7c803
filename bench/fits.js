// Whole fits of networks, through the same threads, packs and preparation steps as a search.
import { availableParallelism } from 'node:os';
import { simulateMarket } from '../dist/data/simulate.js';
import { labelsOf } from '../dist/features/labels.js';
import { FEATURE_SETS, featureRows } from '../dist/features/matrix.js';
import { Random } from '../dist/stats/random.js';
import { Evaluator } from '../dist/study/evaluate.js';
import { HONEST_PARTS } from '../dist/study/parts.js';
import { packs } from '../dist/study/search/generations.js';
import { SEARCH_METHODS } from '../dist/study/search/methods.js';
import { spaceOf } from '../dist/study/search/space.js';
import { settingsFrom } from '../dist/study/study-file.js';
import { trialOf } from '../dist/study/trial.js';
import { withWorkers } from '../dist/study/workers.js';
import { peerSeconds, shared } from './peer.js';

const cores = availableParallelism();
const steps = (count, first, step) => Array.from({ length: count }, (_, i) => Number((first + i * step).toFixed(2)));

/** A simulated market with metrics that follow its price, from closely to hardly at all. */
export function panelWith(days, metrics) {
  const { bars } = simulateMarket({ days });
  const random = new Random('metrics');
  const columns = Array.from({ length: metrics }, (_, i) => {
    let drift = 0;
    const values = bars.close.map((price) => {
      drift = 0.97 * drift + random.normal();
      return Math.log(price) + (0.1 * (i + 1) * drift) / metrics;
    });
    return { name: `metric${i}`, values };
  });
  return { ...bars, coin: 'SIM', columns };
}

/** Threads are started and warmed before the clock, as the peer's processes are. Loading graphs is timed. */
function ourSeconds(settings, panel, fold, trials) {
  return withWorkers({ ...settings, panel, folds: [fold] }, cores, {}, async ({ evaluate }) => {
    const [{ model }] = trials;
    const warmUp = { ...trials[0], model: { ...model, params: { ...model.params, epochs: 1, units: 3 } } };
    await Promise.all(Array.from({ length: cores }, () => evaluate([warmUp], 0)));
    const start = performance.now();
    const results = await Promise.all(packs(trials, HONEST_PARTS).map((pack) => evaluate(pack, 1)));
    const failed = results.flat().find(({ error }) => error);
    if (failed) throw new Error(failed.error);
    return (performance.now() - start) / 1000;
  });
}

/** `perCore` trials of one shape for each core, which differ in their learning rate: 1,600 rows to fit, 400 to predict. */
export async function againstPyTorch(model, shape, features, perCore, epochs) {
  const settings = settingsFrom({ prices: 'none', features: 'levels' });
  const panel = panelWith(2000, features - 1);
  const trials = Array.from({ length: perCore * cores }, (_, i) =>
    trialOf(settings, {
      model,
      params: { ...shape, epochs, rate: 0.001 * (1 + i / 10), dropout: 0.2, batch: 32, patience: 0 },
    }),
  );
  const x = shared(featureRows(panel, [FEATURE_SETS.levels]).values, features);
  const y = shared(labelsOf(panel, trials[0].target).values);
  const jobs = trials.map((trial) => ({ model, params: trial.model.params, x, y, train: 1600 }));
  return {
    ours: await ourSeconds(settings, panel, { start: 1600, end: 2000 }, trials),
    peer: peerSeconds('PyTorch', { cores, jobs }),
    count: trials.length,
  };
}

/** The 291,600 settings of Baroiu, Diaconita and Oprea. */
export const GRID = {
  target: 'price',
  features: 'levels',
  models: 'lstm',
  horizon: [1, 3, 5, 7, 10, 14],
  space: {
    smooth: { window: steps(30, 1, 1) },
    difference: { when: 'adf' },
    select: { by: 'price', keep: 100, threshold: steps(12, 0.4, 0.05) },
    lstm: {
      lookback: 1,
      units: [8, 16, 32, 64, 128],
      rate: [1e-4, 1e-3, 1e-2],
      dropout: steps(9, 0, 0.1),
      batch: 32,
      epochs: 100,
      patience: 0,
    },
  },
};

/** A seeded sample of that grid, on a year of 54 metrics. Keras is handed each trial's rows ready prepared. */
export async function againstKeras(perCore) {
  const settings = settingsFrom({ prices: 'none', ...GRID });
  const panel = panelWith(365, 54);
  const fold = { start: 256, end: 365 };
  const searcher = SEARCH_METHODS.random([spaceOf(settings, 'lstm', HONEST_PARTS)], 1);
  const trials = Array.from({ length: perCore * cores }, () => trialOf(settings, searcher.next()));

  const jobs = [];
  const exporter = {
    fit: async (_rows, outcomes, [{ params }]) => [{ params, y: shared(outcomes.values), train: fold.start }],
    async predict(job, rows) {
      jobs.push({ ...job, x: shared(rows.values, rows.names.length) });
      return new Float64Array(rows.at.length);
    },
  };
  const evaluator = new Evaluator(panel, { ...HONEST_PARTS, models: { lstm: exporter } });
  for (const trial of trials) await evaluator.evaluate([trial], [fold], 1);
  return {
    ours: await ourSeconds(settings, panel, fold, trials),
    peer: peerSeconds('Keras', { cores, jobs }),
    count: trials.length,
  };
}
