// What the threads of `autopsy` do: one model, with its bugs and one seed.
import { pick, presentIn } from '../core/arrays.ts';
import type { Checkpoint } from '../core/errors.ts';
import type { Panel } from '../data/panel.ts';
import { accuracyOf, baseRateOf, confusionOf } from '../evidence/scores.ts';
import { useDevice } from '../nn/program.ts';
import { Evaluator, type Failure, isFailure } from '../study/evaluate.ts';
import type { FittingSetup } from '../study/fitting.ts';
import { loadParts } from '../study/parts.ts';
import type { Trial } from '../study/trial.ts';
import { BUGS, type Bug, type BugName, type Pass } from './bugs.ts';

export interface DissectionSetup extends FittingSetup {
  /** The same bars, with the other series as they stand today. */
  readonly unpublished: Panel;
}

export interface Incision {
  readonly bugs: readonly BugName[];
  /** The most accurate of them is reported. */
  readonly trials: readonly Trial[];
  readonly seed: number;
}

/** As the author of the bug would see it: against their own labels. */
export interface Claim {
  readonly accuracy: number;
  readonly baseRate: number;
  readonly n: number;
}

export default async function dissection(
  setup: DissectionSetup,
): Promise<{ claim(job: Incision, checkpoint: Checkpoint): Promise<Claim | Failure> }> {
  await useDevice(setup.device);
  const honest: Pass = { parts: await loadParts(setup), folds: setup.folds };
  const [start, usual] = [setup.folds[0].start, new Evaluator(setup.panel, honest.parts)];
  return {
    async claim({ bugs, trials, seed }, checkpoint) {
      const panel = bugs.includes('publication') ? setup.unpublished : setup.panel;
      const patient = { panel, trial: trials[0], seed };
      const passes = bugs.reduce(
        (earlier, bug) => earlier.flatMap((pass) => (BUGS[bug] as Bug).passes?.(pass, patient) ?? pass),
        [honest],
      );
      const forecasts = trials.map(() => new Float64Array(panel.times.length - start));
      for (const { parts, folds, rows = () => true } of passes) {
        const evaluator = parts === honest.parts && panel === setup.panel ? usual : new Evaluator(panel, parts);
        for (const [i, result] of (await evaluator.evaluate(trials, folds, seed, checkpoint)).entries()) {
          if (isFailure(result)) return result;
          for (const [row, value] of result.values.entries()) if (rows(start + row)) forecasts[i][row] = value;
        }
      }
      const { kind, values } = passes[0].parts.labelsOf(panel, trials[0].target);
      const known = presentIn(values.subarray(start));
      const outcomes = pick(values.subarray(start), known);
      const confusions = forecasts.map((forecast) => confusionOf({ kind, outcomes }, pick(forecast, known)));
      return {
        accuracy: Math.max(...confusions.map(accuracyOf)),
        baseRate: baseRateOf(confusions[0]),
        n: known.length,
      };
    },
  };
}
