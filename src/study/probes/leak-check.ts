// What was not yet known at a decision must not change the forecasts up to it.

import { groupBy } from '../../core/arrays.ts';
import type { Controls } from '../../core/controls.ts';
import { InputError } from '../../core/errors.ts';
import { quote, some } from '../../core/format.ts';
import { formatTime } from '../../core/time.ts';
import type { Panel } from '../../data/panel.ts';
import type { FeatureSet } from '../../features/feature.ts';
import { featureRows } from '../../features/matrix.ts';
import type { Rows } from '../../features/rows.ts';
import { sampleDeviation } from '../../stats/moments.ts';
import type { ScoredTrial } from '../entries.ts';
import { type Evaluation, isFailure } from '../evaluate.ts';
import type { Fold } from '../folds.ts';
import { isModule, loadFeatures } from '../modules.ts';
import type { Context } from '../search/recording.ts';
import { storedPredictions } from '../stored.ts';
import type { Study } from '../study.ts';
import { trialOf } from '../trial.ts';
import { type Workers, withWorkers } from '../workers.ts';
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
    const { names, values } = checkedRows(development, sets[0], file);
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

/** A missing value counts as 0, so a feature that never has one would be tested in name only. */
function checkedRows(panel: Panel, set: FeatureSet, file: string): Rows {
  const filled = new Set<string>();
  const watched: FeatureSet = (shape) =>
    set(shape).map(([name, indicator]) => [
      name,
      (now) => {
        const value = indicator(now);
        if (Number.isFinite(Math.fround(value))) filled.add(name);
        return value;
      },
    ]);
  const rows = featureRows(panel, [watched]);
  const empty = rows.names.find((name) => !filled.has(name));
  if (empty === undefined) return rows;
  throw new InputError(
    `The feature ${quote(empty)} in ${file} never gives a number. To read a column, use now.columns[columns.indexOf(NAME)], ` +
      `with the { columns } that the exported function is given: ${
        some(
          panel.columns.map(({ name }) => name),
          10,
        ) || 'none here'
      }.`,
  );
}

/** Refits the winner, or each model of a winning average, and each of the user's models. `ranked` is best first. */
export async function checkModels(
  context: Context,
  ranked: readonly ScoredTrial[],
  workers: Workers,
  controls: Controls,
): Promise<LeakCheck> {
  const { study, record } = context;
  const members = record.winner?.members ?? [record.winner?.id];
  const suspects = groupBy(
    ranked.filter(({ id, model }) => members.includes(id) || isModule(model)),
    ({ model }) => model,
  );
  const cuts = cutsIn(study.folds);
  const dateOf = ({ row }: Cut): string => formatTime(study.development.times[row]);
  const models: ModelCheck[] = [];
  for (const [point] of suspects) {
    const witness = isModule(point.model)
      ? await moduleWitness(context, point, controls)
      : builtInWitness(study, point, workers);
    const all = await Promise.all(cuts.map((cut) => outcomeAt(cut, study.development, witness)));
    // Random forecasts may agree once by chance, and so pass for a leak at that cut.
    const outcome = (['unrepeatable', 'leaks', 'failed'] as const).find((each) => all.includes(each));
    models.push(
      outcome
        ? { model: point.model, outcome, cut: dateOf(cuts[all.indexOf(outcome)]) }
        : { model: point.model, outcome: 'passed' },
    );
  }
  return { cuts: cuts.map(dateOf), models };
}

/** Gives one trial's forecasts up to the end of a fold. They are undefined if it fails. */
interface Witness {
  original(fold: Fold): Promise<Float64Array | undefined>;
  refit(panel: Panel, fold: Fold): Promise<Float64Array | undefined>;
}

const valuesOf = ([result]: Evaluation[] = []): Float64Array | undefined =>
  result && !isFailure(result) ? result.values : undefined;

/** A network that trained beside others may round differently, so the original is a refit too. */
function builtInWitness({ settings, development }: Study, point: ScoredTrial, workers: Workers): Witness {
  const refit: Witness['refit'] = (panel, fold) =>
    workers.evaluate([trialOf(settings, point)], settings.seed, { panel, folds: [fold] }).then(valuesOf);
  return { refit, original: (fold) => refit(development, fold) };
}

/** A module can remember other trials' later bars, so what it gave in the search must match a thread that has seen none. */
async function moduleWitness(
  { study, record, history }: Context,
  point: ScoredTrial,
  controls: Controls,
): Promise<Witness> {
  const { settings } = study;
  let stored: Float64Array | undefined;
  for await (const { trial, values } of storedPredictions(record, history)) if (trial === point) stored = values;
  return {
    original: async (fold) => stored?.subarray(0, fold.end - study.folds[0].start),
    refit(panel, fold) {
      const folds = study.folds.slice(0, study.folds.indexOf(fold) + 1);
      return withWorkers({ ...settings, panel, folds }, 1, controls, (fresh) =>
        fresh.evaluate([trialOf(settings, point)], settings.seed).then(valuesOf),
      );
    },
  };
}

async function outcomeAt(
  { fold, row }: Cut,
  panel: Panel,
  { original, refit }: Witness,
): Promise<ModelCheck['outcome']> {
  const [real, scrambled] = await Promise.all([original(fold), refit(scrambledAfter(panel, row), fold)]);
  if (!real || !scrambled) return 'failed';
  const allowed = TOLERANCE * (sampleDeviation(real) || 1e-6);
  const agree = (a?: Float64Array, b?: Float64Array): boolean =>
    Boolean(
      a && b && a.subarray(0, a.length - (fold.end - 1 - row)).every((value, i) => Math.abs(value - b[i]) <= allowed),
    );
  if (agree(real, scrambled)) return 'passed';
  return agree(scrambled, await refit(scrambledAfter(panel, row), fold)) ? 'leaks' : 'unrepeatable';
}
