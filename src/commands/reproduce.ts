import { join } from 'node:path';
import { mapValues } from '../core/arrays.ts';
import { type Controls, labelled } from '../core/controls.ts';
import { InputError } from '../core/errors.ts';
import { quote } from '../core/format.ts';
import { idOf } from '../core/hash.ts';
import { formatTime } from '../core/time.ts';
import { luckOf } from '../evidence/luck/luck.ts';
import { renderReport } from '../report/report.ts';
import { renderExploration } from '../report/sections/explore/page.ts';
import { renderReproduction } from '../report/sections/reproduction.ts';
import type { Recipe } from '../reproduce/recipe.ts';
import { RECIPES, type RecipeName } from '../reproduce/recipes.ts';
import type { Reproduction } from '../reproduce/reproduction.ts';
import { type Assessment, assess } from '../study/assessment.ts';
import { type Begun, begin, complete } from '../study/conduct.ts';
import { History } from '../study/history.ts';
import { openHoldout } from '../study/holdout.ts';
import { type Inputs, panelOf, readInputs, studyBars } from '../study/inputs.ts';
import { withScratchHistory } from '../study/scratch.ts';
import type { Settings, StudyKeys } from '../study/settings.ts';
import { planStudy } from '../study/study.ts';
import { settingsFrom } from '../study/study-file.ts';
import { writeWhole } from '../workspace/atomic.ts';
import { Workspace } from '../workspace/workspace.ts';
import { type ExploreOptions, explorationOf } from './explore.ts';
import type { StudyOptions } from './options.ts';
import { publishNoted } from './publish.ts';
import { simulatedFiles } from './simulated.ts';

type Method = 'study' | 'again' | 'target' | 'horizon' | 'models' | 'search' | 'budget' | 'objective' | 'window';

export interface ReproduceOptions extends Omit<StudyOptions, Method> {
  readonly name: RecipeName;
  /** The published budget, in place of a seeded sample. */
  readonly full?: boolean;
  /** Takes feeds from the store as they are. */
  readonly offline?: boolean;
}

const SIMULATED_DAYS = 1000;

/** Runs a published study twice on the same data: by its authors' protocol, and by ours. It is noted, and spends nothing. */
export async function reproduce(options: ReproduceOptions): Promise<Reproduction> {
  const { dir, name, full = false, offline, network, signal, onProgress, ...keys } = options;
  if (!Object.hasOwn(RECIPES, name))
    throw new InputError(
      `There is no study named ${quote(String(name))}. Choose from ${Object.keys(RECIPES).join(', ')}.`,
    );
  const recipe: Recipe = RECIPES[name];
  const workspace = await Workspace.open(dir);
  const asked = settingsFrom({ ...recipe.study(full), seeds: 1 }, await dataFor(name, recipe, keys, workspace), keys);
  const read = await readInputs(asked, workspace, { ask: offline ? 'never' : 'due', network, signal, onProgress });
  const settings = withinPosts(asked, read);
  const controls = { threads: settings.threads, signal, onProgress };

  const { id, dir: own, ...begun } = await honestly(name, settings, read, workspace, controls);
  const honest = begun.honest.result;
  const { test, ...comparison } = await recipe.compare({
    ...begun,
    dir: join(own, 'protocols'),
    controls,
    honestly: async (changes) => (await honestly(name, { ...settings, ...changes }, read, workspace, controls)).honest,
  });
  const explored =
    recipe.periods &&
    (await describeData(begun, settings.from === recipe.dates?.from ? recipe.periods : {}, own, controls));

  const result: Reproduction = {
    name,
    authors: recipe.authors,
    claim: recipe.claim,
    simulated: settings.simulated,
    report: workspace.report(`reproduce-${id}`),
    findings: honest.findings,
    ...comparison,
    asPublished: { strategies: mapValues(test.backtests, ({ metrics }) => metrics), luck: luckOf(test, { tries: 1 }) },
    honest,
    exploration: explored,
  };
  const note = {
    command: 'reproduce',
    id,
    coin: honest.coin,
    subject: name,
    scored: { from: honest.validation.from, to: honest.dates.last },
    verdict: honest.verdict,
  } as const;
  await publishNoted(workspace, note, result.report, await renderReproduction(result, test));
  return result;
}

/** An ordinary study with its holdout opened, in a workspace of its own: it resumes there, and spends nothing of the user's. */
async function honestly(
  name: string,
  settings: Settings,
  read: Inputs,
  workspace: Workspace,
  controls: Controls,
): Promise<Begun & { id: string; dir: string; honest: Assessment }> {
  const { study } = await withScratchHistory((history) => planStudy(settings, read, history));
  const id = idOf([name, study.id, study.dates]);
  const own = await Workspace.open(workspace.reproduction(id));
  return own.write(async () => {
    const begun = await begin(settings, read, await History.read(own), controls);
    await complete(begun.context, begun.inputs, labelled(`Done honestly from ${study.dates.first}`, controls));
    await openHoldout(begun.context, false, controls);
    const honest = await assess(begun.context, begun.inputs, controls);
    await writeWhole(honest.result.report, await renderReport(honest));
    return { ...begun, id, dir: own.dir, honest };
  });
}

/** The report of `explore`, on all of a study's dates. */
async function describeData(
  { context: { study }, inputs }: Begun,
  periods: ExploreOptions,
  dir: string,
  controls: Controls,
): Promise<string> {
  const development = panelOf(study.settings, inputs, studyBars(study.settings, inputs));
  const view = await explorationOf({ ...study, development }, inputs, periods, await Workspace.open(dir), controls);
  await writeWhole(view.result.report, await renderExploration(view));
  return view.result.report;
}

async function dataFor(name: string, recipe: Recipe, keys: StudyKeys, workspace: Workspace): Promise<StudyKeys> {
  if (keys.simulated && keys.prices === undefined) {
    const market = {
      seed: keys.seed,
      days: recipe.simulatedDays ?? SIMULATED_DAYS,
      carrier: recipe.posts ? 'posts' : 'metric',
    } as const;
    return simulatedFiles(workspace, `NOISE.${keys.seed ?? 1}.${name}`, market);
  }
  if (recipe.posts && keys.posts === undefined)
    throw new InputError(
      `${name} reads posts. Name an export with --posts FILE, or try it with --simulated. ${recipe.posts}`,
    );
  const ownDates = keys.from !== undefined || keys.to !== undefined;
  return { ...(!ownDates && recipe.dates), ...(keys.prices === undefined && { ...recipe.feeds, coin: 'BTC' }) };
}

/** Dates without any post would only dilute the test. */
function withinPosts(settings: Settings, inputs: Inputs): Settings {
  const times = inputs.posts?.series.times;
  return times
    ? {
        ...settings,
        from: settings.from ?? formatTime(times[0]),
        to: settings.to ?? formatTime(times[times.length - 1]),
      }
    : settings;
}
