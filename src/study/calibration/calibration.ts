import type { Controls } from '../../core/controls.ts';
import type { PlantedRule } from '../../data/simulate.ts';
import { withPool } from '../pool.ts';
import type { StudyKeys } from '../settings.ts';
import { settingsFrom } from '../study-file.ts';
import type markets from './markets.ts';
import type { MarketVerdicts } from './markets.ts';

/** The default study without its network, and with the quick half of its other choices. */
export const REDUCED_STUDY: StudyKeys = {
  models: ['linear', 'boosting'],
  trials: 30,
  space: {
    select: { by: 'correlation', keep: [1, 3, 10] },
    boosting: { trees: [25, 50], rate: [0.02, 0.05], leaves: [2, 4], minLeaf: 100, rowShare: 1 },
  },
};

interface Scenario {
  /** How often the planted rule is right: 0.5 where there is none. */
  readonly accuracy: number;
  readonly rule: PlantedRule;
  readonly horizon: number;
  readonly search: 'random' | 'tpe';
}

const planted = (rule: PlantedRule, accuracies: number[]): Scenario[] =>
  accuracies.map((accuracy) => ({ accuracy, rule, horizon: 1, search: 'random' }));

const WITHOUT_EDGE = [1, 7].flatMap((horizon) =>
  (['random', 'tpe'] as const).map((search): Scenario => ({ accuracy: 0.5, rule: 'sign', horizon, search })),
);
const WITH_EDGE = [
  ...planted('sign', [0.53, 0.55, 0.57, 0.58, 0.6, 0.65]),
  ...planted('sum', [0.58, 0.62]),
  ...planted('product', [0.62]),
];

/** Counts of markets. */
export interface Tally extends Scenario {
  /** With the verdict `edge`, on validation and on the holdout. */
  readonly run: number;
  readonly reveal: number;
  /** Where the most accurate trial beats a coin at 5%, with no correction. */
  readonly naive: number;
  /** With the verdict `suspect` from either. */
  readonly suspect: number;
}

interface Plan {
  /** For each row. */
  readonly markets: number;
  readonly days: number;
  readonly seed: number;
  readonly study: StudyKeys;
}

export interface CalibrationResult extends Plan {
  /** The path of the HTML report. */
  readonly report: string;
  readonly falseAlarms: readonly Tally[];
  readonly power: readonly Tally[];
}

/** Every market is a different one. */
export async function measure(
  { markets: each, days, seed, study }: Plan,
  controls: Controls,
): Promise<Pick<CalibrationResult, 'falseAlarms' | 'power'>> {
  settingsFrom(study, { prices: 'none' });
  const scenarios = [...WITHOUT_EDGE, ...WITH_EDGE];
  const total = scenarios.length * each;
  let done = 0;
  const tallies = await withPool<typeof markets, Tally[]>(
    { module: 'study/calibration/markets', setup: undefined, jobs: total },
    controls,
    (pool) => {
      const tally = async (scenario: Scenario, row: number): Promise<Tally> => {
        const { accuracy, rule, horizon, search } = scenario;
        const studies = Array.from({ length: each }, async (_, i) => {
          const market = { seed: 1e6 * seed + 1e4 * row + i, days, accuracy, rule };
          const verdicts = await pool.run('study', { market, keys: { ...study, horizon, search, seed: i } });
          controls.onProgress?.({ task: 'Studying simulated markets', done: ++done, total });
          return verdicts as MarketVerdicts;
        });
        const all = await Promise.all(studies);
        const count = (test: (verdicts: MarketVerdicts) => boolean): number => all.filter(test).length;
        return {
          ...scenario,
          run: count(({ run }) => run === 'edge'),
          reveal: count(({ reveal }) => reveal === 'edge'),
          naive: count(({ naive }) => naive),
          suspect: count(({ run, reveal }) => run === 'suspect' || reveal === 'suspect'),
        };
      };
      return Promise.all(scenarios.map(tally));
    },
  );
  return { falseAlarms: tallies.slice(0, WITHOUT_EDGE.length), power: tallies.slice(WITHOUT_EDGE.length) };
}
