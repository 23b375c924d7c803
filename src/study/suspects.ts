// What makes a verdict `suspect`, by name.

import { minBy } from '../core/arrays.ts';
import { fixed, percent, quote } from '../core/format.ts';
import { Memo } from '../core/memo.ts';
import type { Scores } from '../evidence/scores.ts';
import { isIncredible, LEVELS, type Suspicion } from '../evidence/verdict.ts';
import { featureRows } from '../features/matrix.ts';
import { columnOf, type Rows } from '../features/rows.ts';
import { correlation } from '../stats/moments.ts';
import { isModule, partName } from './modules.ts';
import { CHECK_DATES, foreseers } from './probes/foreseers.ts';
import type { LeakCheck } from './probes/results.ts';
import { smoothers } from './probes/smoothers.ts';
import type { Context } from './search/recording.ts';
import type { Stage } from './stage.ts';
import type { Study } from './study.ts';
import { horizonOf } from './trial.ts';
import { winnerOf } from './validation.ts';

const MOST_NAMED = 5;

const screenings = new Memo<Context, Suspicion[]>();

/** `stage` and `scores` are those that decide. Validation is screened for foresight in any case. */
export function suspicionsOf(context: Context, stage: Stage, scores: Scores): Suspicion[] {
  // An opening and its report ask the same.
  return screenings.get(context, scores, () => screen(context, stage, scores));
}

function screen(context: Context, stage: Stage, scores: Scores): Suspicion[] {
  const { study, record } = context;
  const winner = winnerOf(record);
  const horizon = horizonOf(study.settings, winner);
  const rows = featuresOf(study, stage);
  const isHoldout = stage !== context.stage;
  const earlier = isHoldout ? foreseers(context.stage, featuresOf(study, context.stage), horizon, 'validation') : [];
  const seers = earlier.length > 0 ? earlier : foreseers(stage, rows, horizon, isHoldout ? 'holdout' : 'validation');
  const claimsEdge = seers.length === 0 && scores.pValue < LEVELS.validation;
  const named = [
    ...leakSuspicions(record.probes?.leakCheck),
    ...(claimsEdge ? smoothers(stage.panel, Boolean(scores.risk)) : seers).slice(0, MOST_NAMED),
  ];
  if (!isIncredible(scores, horizon) || named.some(({ onlyEdge }) => !onlyEdge)) return named;

  const card = stage.card(horizon);
  const at = card.rows.map((row) => rows.at[row]);
  const links = rows.names.map((name, i) => ({ name, link: correlation(columnOf({ ...rows, at }, i), card.outcomes) }));
  const { name, link } = minBy(links, (each) => -Math.abs(each.link));
  const step = isModule(winner.model)
    ? `Check that ${winner.model} reads no data for itself.`
    : `The feature closest to the outcome is ${quote(name)}, with a correlation of ${fixed(link)}. ${CHECK_DATES}`;
  const message = `${scores.risk ? `A skill of ${percent(scores.skill)} is too high` : `${percent(scores.accuracy)} is too accurate`} to be true. ${step}`;
  return [{ code: 'too-good', cause: `the model ${winner.model} is too accurate to be true`, message }, ...named];
}

function featuresOf({ settings, parts }: Study, { panel, folds }: Stage): Rows {
  const rows = featureRows(
    panel,
    settings.features.map((set) => parts.featureSets[partName(set)]),
  );
  return { ...rows, at: rows.at.subarray(folds[0].start, folds[folds.length - 1].end) };
}

function leakSuspicions(check: LeakCheck | undefined): Suspicion[] {
  return (check?.models ?? []).flatMap(({ model, outcome, cut }): Suspicion[] => {
    if (outcome === 'passed') return [];
    if (outcome === 'leaks') {
      const message = `${model} fails the leak check: its forecasts up to ${cut} changed once the later data had. It must use only the rows that it is given, and remember nothing from one trial to the next.`;
      return [{ code: 'leak', cause: `the model ${model} reads the future`, message }];
    }
    const why =
      outcome === 'failed'
        ? `it gave no forecasts when it was refitted around ${cut}`
        : 'the same data gave it other forecasts. Draw random numbers only from the `random` that `fit` is given';
    const message = `${model} cannot be checked for leaks, and so cannot earn an edge: ${why}.`;
    return [{ code: 'unchecked', cause: `the model ${model} cannot be checked for leaks`, message, onlyEdge: true }];
  });
}
