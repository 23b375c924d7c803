import type { Controls } from '../../core/controls.ts';
import { idOf } from '../../core/hash.ts';
import { bootstrapFor } from '../../evidence/luck/intervals.ts';
import { gainsOver } from '../../evidence/scorecard.ts';
import { intervalOf } from '../../stats/bootstrap.ts';
import { mean } from '../../stats/moments.ts';
import type { ScoredTrial } from '../entries.ts';
import { type Inputs, usesOf } from '../inputs.ts';
import type { Context } from '../search/recording.ts';
import { horizonOf, trialOf } from '../trial.ts';
import type { Workers } from '../workers.ts';
import { contributionsOf } from './contributions.ts';
import { checkModels } from './leak-check.ts';
import type { Probes } from './results.ts';
import { joinShuffled, type Shuffled } from './shuffle.ts';
import { sourcesOf } from './sources.ts';
import { stretchesOf } from './stretches.ts';

const LISTED_FEATURES = 15;

/** Refits a finished study's best trials to check and explain them, unless the ledger has that already. */
export async function probe(context: Context, inputs: Inputs, workers: Workers, controls: Controls): Promise<void> {
  const { study, record, history } = context;
  // The same study can be run from files that are named, or split, in another way.
  const names = idOf([
    usesOf(study.settings, inputs).map(({ dataset }) => dataset.name),
    study.development.columns.map(({ name }) => name),
  ]);
  if (!record.winner || record.probes?.names === names) return;
  controls.onProgress?.({ task: 'Checking for leaks, and weighing the inputs', done: 0, total: 1 });
  const ranked = record.ranked.filter(({ members }) => !members);
  const [leakCheck, explained] = await Promise.all([
    checkModels(context, ranked, workers, controls),
    explain(context, inputs, ranked, workers),
  ]);
  await history.append({ type: 'probes', study: study.id, names, leakCheck, ...explained });
}

async function explain(
  context: Context,
  inputs: Inputs,
  all: readonly ScoredTrial[],
  workers: Workers,
): Promise<Omit<Probes, 'leakCheck'>> {
  const { study, stage } = context;
  const { settings } = study;
  const card = stage.card(horizonOf(settings, all[0]));
  const trial = trialOf(settings, all[0]);
  const parts = await Promise.all(
    stretchesOf(study, study.folds.length).map((folds) =>
      workers.run('shuffle', { trial, folds, seed: settings.seed }),
    ),
  );
  if (!parts.every((part): part is Shuffled[] => Array.isArray(part)))
    return { contributions: [], used: [], importance: [] };
  const shuffled = joinShuffled(parts.flat());
  const gains = gainsOver(card, shuffled.predictions);
  const bootstrap = bootstrapFor(gains.length, card.horizon, stage.panel.bar);
  const importance = [...shuffled.without]
    .map(([feature, values]) => ({ feature, lead: gainsOver(card, values).map((gain, i) => gains[i] - gain) }))
    .map(({ feature, lead }) => ({ feature, lead, gain: mean(lead) }))
    .filter(({ gain }) => Number.isFinite(gain))
    .sort((a, b) => b.gain - a.gain)
    .slice(0, LISTED_FEATURES)
    .map(({ lead, ...rest }) => ({ ...rest, ...intervalOf(bootstrap.means(lead)) }));
  const ranked = all.filter((trial) => horizonOf(settings, trial) === card.horizon);
  const leader = { ranked, gains, used: shuffled.used, bootstrap };
  return {
    importance,
    used: shuffled.used,
    contributions: await contributionsOf(context, sourcesOf(study, inputs), leader, workers),
  };
}
