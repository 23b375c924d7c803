import { basename, join } from 'node:path';
import { groupBy, mapValues } from '../core/arrays.ts';
import { type Controls, labelled } from '../core/controls.ts';
import { InputError } from '../core/errors.ts';
import { quote } from '../core/format.ts';
import { idOf } from '../core/hash.ts';
import { didYouMean } from '../core/spelling.ts';
import { luckOf } from '../evidence/luck/luck.ts';
import { renderExploration } from '../report/sections/explore/page.ts';
import { renderReproduction } from '../report/sections/reproduction.ts';
import { wholePanel } from '../reproduce/protocol.ts';
import type { Bench, Recipe } from '../reproduce/recipe.ts';
import { RECIPES, type RecipeName } from '../reproduce/recipes.ts';
import type { Reproduction } from '../reproduce/reproduction.ts';
import type { StudyResult } from '../study/assessment.ts';
import type { Prepared } from '../study/coins.ts';
import type { Begun } from '../study/conduct.ts';
import { type Inputs, readInputs } from '../study/inputs.ts';
import { withScratchHistory } from '../study/scratch.ts';
import type { Settings } from '../study/settings.ts';
import { planStudy } from '../study/study.ts';
import { settingsFrom } from '../study/study-file.ts';
import { writeWhole } from '../workspace/atomic.ts';
import { Workspace } from '../workspace/workspace.ts';
import { type ExploreOptions, explorationOf } from './explore.ts';
import type { StudyOptions } from './options.ts';
import { type Published, publishNoted } from './publish.ts';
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

  const opened: StudyResult[] = [];
  const honestly = async (all: readonly Prepared[]): ReturnType<typeof runHonestly> => {
    const done = await runHonestly(name, asked, all, workspace, controls);
    opened.push(...done.studies.map(({ assessment }) => assessment.result));
    return done;
  };
  const { dir: own, result: honest, studies } = await honestly(prepared);
  const benches = studies.map((study, i): Bench => {
    const { settings, inputs } = prepared[i];
    return {
      ...study,
      dir: join(own, 'protocols'),
      controls: studies.length > 1 ? labelled(study.assessment.result.coin, controls) : controls,
      trials: asked.trials ?? study.context.study.plan.points,
      inputsWith: (changes) => read({ ...settings, ...changes }),
      honestly: async (changes) => (await honestly([{ settings: { ...settings, ...changes }, inputs }])).result,
    };
  });
  const { test, tries = 1, tables, charts = [], substitutions, ...comparison } = await recipe.compare(...benches);
  const periods = asked.from === recipe.dates?.from ? recipe.periods : {};
  const exploration = recipe.periods && (await describeData(studies[0], periods ?? {}, own, controls));

  const id = idOf([basename(own), opened.map(({ study, dates }) => [study, dates]), benches[0].trials, scoring.tables]);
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
  const notes = groupBy(opened, ({ coin }) => coin).map((all) => {
    const [{ coin, verdict }] = all;
    const seen = all.flatMap(({ validation, dates }) => [validation.from, dates.last]).sort();
    return {
      command: 'reproduce',
      id,
      coin,
      subject: name,
      scored: { from: seen[0], to: seen[seen.length - 1] },
      verdict,
    } as const;
  });
  await publishNoted(workspace, notes, result.report, await renderReproduction(result, test));
  return result;
}

/** An ordinary study with its holdout opened, in a workspace of its own: it resumes there, and spends nothing of the user's. */
async function runHonestly(
  name: string,
  asked: Settings,
  coins: readonly Prepared[],
  workspace: Workspace,
  controls: Controls,
): Promise<Published & { dir: string }> {
  const planned = [];
  for (const { settings, inputs } of coins)
    planned.push(await withScratchHistory((history) => planStudy(settings, inputs, history)));
  // A study's id leaves out its holdout, which a corrected file may have changed.
  const id = idOf([name, ...planned.map(({ study, inputs }) => [study.id, wholePanel(study, inputs)])]);
  const own = await Workspace.open(workspace.reproduction(id));
  const task = labelled(`Done honestly from ${planned[0].study.dates.first}`, controls);
  return { ...(await conduct(asked, coins, own, { reveal: true }, task)), dir: own.dir };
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
