// What was not yet known at a decision must not change the forecasts up to it.
import { groupBy } from '../../core/arrays.ts';
import { InputError } from '../../core/errors.ts';
import { quote } from '../../core/format.ts';
import { formatTime } from '../../core/time.ts';
import { featureRows } from '../../features/matrix.ts';
import { sampleDeviation } from '../../stats/moments.ts';
import type { ScoredTrial } from '../entries.ts';
import { isFailure } from '../evaluate.ts';
import type { Fold } from '../folds.ts';
import { isModule, loadFeatures } from '../modules.ts';
import type { Context } from '../search/recording.ts';
import type { Study } from '../study.ts';
import { trialOf } from '../trial.ts';
import type { Workers } from '../workers.ts';
import type { LeakCheck, ModelCheck } from './results.ts';
import { scrambledAfter } from './scramble.ts';

/** Of the forecasts' own spread. On one machine a refit is exact, so this only spares a GPU's rounding. */
const TOLERANCE = 1e-4;

interface Cut {
  readonly fold: Fold;
  readonly row: number;
}

/** The first row of a fold is where training without its gap would show, and the middle where predicting ahead would. */
function cutsIn(folds: readonly Fold[]): Cut[] {
  const inside = (fold: Fold, share: number): Cut => ({
    fold,
    row: fold.start + Math.floor(share * (fold.end - fold.start - 1)),
  });
  return [inside(folds[0], 0), inside(folds[folds.length >> 1], 1 / 3), inside(folds[folds.length - 1], 2 / 3)];
}

/** Refuses a user's feature whose values depend on more than the bars so far. It runs before any try is counted. */
export async function checkFeatures({ settings, development, folds }: Study): Promise<void> {
  for (const file of settings.features.filter(isModule)) {
    const sets = [await loadFeatures(file)];
    const { names, values } = featureRows(development, sets);
    for (const { row } of cutsIn(folds)) {
      const again = featureRows(scrambledAfter(development, row), sets).values;
      const at = values.subarray(0, (row + 1) * names.length).findIndex((value, i) => value !== again[i]);
      if (at < 0) continue;
      throw new InputError(
        `The feature ${quote(names[at % names.length])} in ${file} fails the leak check: its value for ` +
          `${formatTime(development.times[Math.floor(at / names.length)])} changed when it was computed again with other data after ` +
          `${formatTime(development.times[row])}. Keep its state inside the exported function, and use no random numbers or clock.`,
      );
    }
  }
}

/** Refits the winner, or each model of a winning average, and each of the user's models. `ranked` is best first. */
export async function checkModels(
  context: Context,
  ranked: readonly ScoredTrial[],
  workers: Workers,
): Promise<LeakCheck> {
  const { study, record } = context;
  const members = record.winner?.members ?? [record.winner?.id];
  const suspects = ranked.filter(({ id, model }) => members.includes(id) || isModule(model));
  const cuts = cutsIn(study.folds);
  const models = groupBy(suspects, ({ model }) => model).map(([best]) => checkModel(study, best, cuts, workers));
  return { cuts: cuts.map(({ row }) => formatTime(study.development.times[row])), models: await Promise.all(models) };
}

async function checkModel(
  { settings, development }: Study,
  point: ScoredTrial,
  cuts: readonly Cut[],
  workers: Workers,
): Promise<ModelCheck> {
  const outcomes = cuts.map(async ({ fold, row }): Promise<ModelCheck['outcome']> => {
    const forecast = async (panel = development): Promise<Float64Array | undefined> => {
      const [result] =
        (await workers.evaluate([trialOf(settings, point)], settings.seed, { panel, folds: [fold] })) ?? [];
      return result && !isFailure(result) ? result.values : undefined;
    };
    const [real, scrambled] = await Promise.all([forecast(), forecast(scrambledAfter(development, row))]);
    if (!real || !scrambled) return 'failed';
    const allowed = TOLERANCE * (sampleDeviation(real) || 1e-6);
    const differs = (other?: Float64Array): boolean =>
      !other || real.subarray(0, row + 1 - fold.start).some((value, i) => Math.abs(value - other[i]) > allowed);
    if (!differs(scrambled)) return 'passed';
    return differs(await forecast()) ? 'unrepeatable' : 'leaks';
  });
  const all = await Promise.all(outcomes);
  // Random forecasts may agree once by chance, and so pass for a leak at that cut.
  const outcome = (['unrepeatable', 'leaks', 'failed'] as const).find((each) => all.includes(each));
  if (!outcome) return { model: point.model, outcome: 'passed' };
  return { model: point.model, outcome, cut: formatTime(development.times[cuts[all.indexOf(outcome)].row]) };
}
