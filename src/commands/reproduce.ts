import { join } from 'node:path';
import { mapValues } from '../core/arrays.ts';
import { type Controls, labelled } from '../core/controls.ts';
import { InputError } from '../core/errors.ts';
import { quote } from '../core/format.ts';
import { idOf } from '../core/hash.ts';
import { didYouMean } from '../core/spelling.ts';
import { luckOf } from '../evidence/luck/luck.ts';
import { renderExploration } from '../report/pages/explore/page.ts';
import { renderReproduction } from '../report/pages/reproduction.ts';
import { wholePanel } from '../reproduce/protocol.ts';
import type { Bench, Recipe } from '../reproduce/recipe.ts';
import { RECIPES, type RecipeName } from '../reproduce/recipes.ts';
import type { Reproduction } from '../reproduce/reproduction.ts';
import type { Begun } from '../study/conduct.ts';
import { type Inputs, type Prepared, readInputs } from '../study/inputs.ts';
import type { Settings } from '../study/settings.ts';
import { settingsFrom } from '../study/study-file.ts';
import { writeWhole } from '../workspace/atomic.ts';
import { Workspace } from '../workspace/workspace.ts';
import { type ExploreOptions, explorationOf } from './explore.ts';
import type { StudyOptions } from './options.ts';
import { fetchingOf } from './options.ts';
import { publishNoted } from './publish.ts';
import { authorsFor } from './reproduce-authors.ts';
import { checkCoin, coinsFor, dataFor, datesNote, withinSentiment } from './reproduce-data.ts';
import { HonestSide, planOf } from './reproduce-honest.ts';
import { type ScorerFiles, scorerFor } from './reproduce-scorer.ts';

type Method =
  'bar' | 'study' | 'again' | 'target' | 'horizon' | 'models' | 'search' | 'budget' | 'objective' | 'window';

export interface ReproduceOptions extends Omit<StudyOptions, Method>, ScorerFiles {
  readonly name: RecipeName;
  /** The published budget, in place of a seeded sample. */
  readonly full?: boolean;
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
  const fetching = fetchingOf(options);
  const read = (settings: Settings): Promise<Inputs> => readInputs(settings, workspace, fetching);

  const coins = await coinsFor(name, recipe, asked, fetching);
  const authors = await authorsFor(recipe, asked, workspace, fetching);
  const trials = asked.trials && Math.min(asked.trials, recipe.honestTrials ?? Infinity);
  const prepare = async (own: Settings, changes: Partial<Settings> = {}): Promise<Prepared> => {
    const inputs = await read({ ...own, ...changes });
    checkCoin(own, inputs);
    return { settings: { ...(recipe.posts ? withinSentiment(own, inputs) : own), trials }, inputs };
  };
  // A quick reading settles the dates, and keeps a mistake in the data from waiting for a scorer's training to end.
  const drafts: Prepared[] = [];
  for (const own of authors || recipe.scorer ? coins : [])
    drafts.push(await prepare(own, { ...authors?.published, scorer: undefined, sample: 1 }));
  const influencers = authors ? (await planOf(name, drafts, workspace)).studies.map(authors.honest) : [];
  const scoring = await scorerFor(name, recipe, asked, { labelled: files, labels, full }, workspace, controls);
  const prepared: Prepared[] = [];
  for (const [i, own] of coins.entries())
    prepared.push(await prepare({ ...(drafts[i]?.settings ?? own), ...influencers[i]?.keys, ...scoring.keys }));

  const plan = await planOf(name, prepared, workspace);
  const id = idOf([plan.id, asked.trials, scoring.tables]);
  const side = new HonestSide({ id, subject: name }, workspace);
  const { result: honest, studies } = await side.run(plan, asked, controls);
  const own = plan.workspace.dir;
  const benches = studies.map((study, i): Bench => {
    const { settings, inputs } = prepared[i];
    return {
      ...study,
      dir: join(own, 'protocols'),
      controls: studies.length > 1 ? labelled(study.assessment.result.coin, controls) : controls,
      trials: asked.trials ?? study.context.study.plan.points,
      inputsWith: (changes) => read({ ...settings, ...authors?.published, ...changes }),
      async honestly(changes) {
        const other = await planOf(name, [{ settings: { ...settings, ...changes }, inputs }], workspace);
        return (await side.run(other, asked, controls)).result;
      },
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
      ...new Set(influencers.flatMap((each) => each.substitutions)),
      ...scoring.substitutions,
    ],
    asPublished: { strategies: mapValues(test.backtests, ({ metrics }) => metrics), luck: luckOf(test, { tries }) },
    honest,
    exploration,
  };
  await publishNoted(
    workspace,
    side.notes(honest.coins ?? [honest]),
    result.report,
    await renderReproduction(result, test),
  );
  return result;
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
