import { join } from 'node:path';
import { mapValues } from '../core/arrays.ts';
import { type Controls, labelled } from '../core/controls.ts';
import { InputError } from '../core/errors.ts';
import { quote } from '../core/format.ts';
import { idOf } from '../core/hash.ts';
import { didYouMean } from '../core/spelling.ts';
import { formatTime } from '../core/time.ts';
import { luckOf } from '../evidence/luck/luck.ts';
import { renderExploration } from '../report/pages/explore/page.ts';
import { renderReproduction } from '../report/pages/reproduction.ts';
import { wholePanel } from '../reproduce/protocol.ts';
import type { Bench, Recipe } from '../reproduce/recipe.ts';
import { RECIPES, type RecipeName } from '../reproduce/recipes.ts';
import type { Reproduction } from '../reproduce/reproduction.ts';
import type { StudyResult } from '../study/assessment.ts';
import type { Prepared } from '../study/coins.ts';
import type { Begun } from '../study/conduct.ts';
import type { NoteEntry, Span } from '../study/entries.ts';
import { type Inputs, readInputs } from '../study/inputs.ts';
import { withScratchHistory } from '../study/scratch.ts';
import type { Settings } from '../study/settings.ts';
import { planStudy, type Study } from '../study/study.ts';
import { settingsFrom } from '../study/study-file.ts';
import { writeWhole } from '../workspace/atomic.ts';
import { Workspace } from '../workspace/workspace.ts';
import { type ExploreOptions, explorationOf } from './explore.ts';
import type { StudyOptions } from './options.ts';
import { type Published, publishNoted, writeNotes } from './publish.ts';
import { checkCoin, coinsFor, dataFor, datesNote, influencersFor, withinSentiment } from './reproduce-data.ts';
import { type ScorerFiles, scorerFor } from './reproduce-scorer.ts';
import { conduct } from './run.ts';

type Method =
  'bar' | 'study' | 'again' | 'target' | 'horizon' | 'models' | 'search' | 'budget' | 'objective' | 'window';

export interface ReproduceOptions extends Omit<StudyOptions, Method>, ScorerFiles {
  readonly name: RecipeName;
  /** The published budget, in place of a seeded sample. */
  readonly full?: boolean;
  /** Takes feeds from the store as they are. */
  readonly offline?: boolean;
}

/** Runs a published study twice on the same data: by its authors' protocol, and by ours. It is noted, and spends nothing. */
export async function reproduce(options: ReproduceOptions): Promise<Reproduction> {
  const { dir, name, full = false, offline, labelled: files, labels, network, signal, onProgress, ...keys } = options;
  if (!Object.hasOwn(RECIPES, name))
    throw new InputError(
      `There is no study named ${quote(String(name))}. Choose from ${Object.keys(RECIPES).join(', ')}.${didYouMean(String(name), Object.keys(RECIPES))}`,
    );
  const recipe: Recipe = RECIPES[name];
  const workspace = await Workspace.open(dir);
  const asked = settingsFrom(
    { ...recipe.study(full), bar: '1d', seeds: 1 },
    keys,
    await dataFor(name, recipe, keys, workspace),
  );
  const controls = { threads: asked.threads, signal, onProgress };
  const fetching = { ask: offline ? 'never' : 'due', network, signal, onProgress } as const;
  const read = (settings: Settings): Promise<Inputs> => readInputs(settings, workspace, fetching);

  const coins = await coinsFor(name, recipe, asked, fetching);
  const influencers = await influencersFor(recipe, asked, workspace, fetching);
  // A mistake in the data must not wait for a scorer's training to end.
  for (const own of coins) checkCoin(own, await read({ ...own, ...influencers.keys, scorer: undefined, sample: 1 }));
  const scoring = await scorerFor(name, recipe, asked, { labelled: files, labels, full }, workspace, controls);
  const trials = asked.trials && Math.min(asked.trials, recipe.honestTrials ?? Infinity);
  const prepared: Prepared[] = [];
  for (const own of coins) {
    const settings = { ...own, ...influencers.keys, ...scoring.keys, trials };
    const inputs = await read(settings);
    prepared.push({ settings: recipe.posts ? withinSentiment(settings, inputs) : settings, inputs });
  }

  const plan = await planOf(name, prepared, workspace);
  const id = idOf([plan.id, asked.trials, scoring.tables]);
  const seen = new Map<string, Span>();
  const notes = (verdicts: readonly StudyResult[] = []): Omit<NoteEntry, 'type'>[] =>
    [...seen].map(([coin, scored]) => {
      const verdict = verdicts.find((each) => each.coin === coin)?.verdict;
      return { command: 'reproduce', id, coin, subject: name, scored, verdict };
    });
  // As an opening is, the look is on record before any date is scored.
  const honestly = async ({ coins: all, studies, workspace: own }: Plan): Promise<Published> => {
    for (const study of studies) seen.set(study.development.coin, widened(seen.get(study.development.coin), study));
    await workspace.write(() => writeNotes(workspace, notes()));
    return conduct(
      asked,
      all,
      own,
      { reveal: true },
      labelled(`Done honestly from ${studies[0].dates.first}`, controls),
    );
  };
  const { result: honest, studies } = await honestly(plan);
  const own = plan.workspace.dir;
  const benches = studies.map((study, i): Bench => {
    const { settings, inputs } = prepared[i];
    return {
      ...study,
      dir: join(own, 'protocols'),
      controls: studies.length > 1 ? labelled(study.assessment.result.coin, controls) : controls,
      trials: asked.trials ?? study.context.study.plan.points,
      inputsWith: (changes) => read({ ...settings, ...changes }),
      honestly: async (changes) =>
        (await honestly(await planOf(name, [{ settings: { ...settings, ...changes }, inputs }], workspace))).result,
    };
  });
  const { test, tries = 1, tables, charts = [], substitutions, ...comparison } = await recipe.compare(...benches);
  const periods = asked.from === recipe.dates?.from ? recipe.periods : {};
  const exploration = recipe.periods && (await describeData(studies[0], periods ?? {}, own, controls));

  const result: Reproduction = {
    name,
    authors: recipe.authors,
    claim: recipe.claim,
    simulated: asked.simulated,
    report: workspace.report(`reproduce-${id}`),
    findings: honest.findings,
    ...comparison,
    tables: [...tables, ...scoring.tables],
    charts: [...charts, ...scoring.charts],
    substitutions: [
      ...substitutions,
      ...datesNote(recipe, honest),
      ...influencers.substitutions,
      ...scoring.substitutions,
    ],
    asPublished: { strategies: mapValues(test.backtests, ({ metrics }) => metrics), luck: luckOf(test, { tries }) },
    honest,
    exploration,
  };
  await publishNoted(workspace, notes(honest.coins ?? [honest]), result.report, await renderReproduction(result, test));
  return result;
}

/** Honest studies, with a workspace of their own: they resume there, and spend nothing of the user's. */
interface Plan {
  readonly id: string;
  readonly coins: readonly Prepared[];
  readonly studies: readonly Study[];
  readonly workspace: Workspace;
}

async function planOf(name: string, coins: readonly Prepared[], parent: Workspace): Promise<Plan> {
  const planned = [];
  for (const { settings, inputs } of coins)
    planned.push(await withScratchHistory((history) => planStudy(settings, inputs, history)));
  // A study's id leaves out its holdout, which a corrected file may have changed.
  const id = idOf([name, ...planned.map(({ study, inputs }) => [study.id, wholePanel(study, inputs)])]);
  return {
    id,
    coins,
    studies: planned.map(({ study }) => study),
    workspace: await Workspace.open(parent.reproduction(id)),
  };
}

/** With all the dates that a study scores. */
function widened(span: Span | undefined, { development, folds, dates }: Study): Span {
  const ends = [...Object.values(span ?? {}), formatTime(development.times[folds[0].start]), dates.last].sort();
  return { from: ends[0], to: ends[ends.length - 1] };
}

/** The report of `explore`, on all of a study's dates. */
async function describeData(
  { context: { study }, inputs }: Begun,
  periods: ExploreOptions,
  dir: string,
  controls: Controls,
): Promise<string> {
  const development = wholePanel(study, inputs);
  const view = await explorationOf({ ...study, development }, inputs, periods, await Workspace.open(dir), controls);
  await writeWhole(view.result.report, await renderExploration(view));
  return view.result.report;
}
