// An experiment's controls: the same search where there is nothing to find, and where there is something.
import { range } from '../../core/arrays.ts';
import { withSignsDrawn } from '../../data/mirror.ts';
import type { Column, Panel } from '../../data/panel.ts';
import { eventsIn } from '../../evidence/scorecard.ts';
import { verdictOf } from '../../evidence/verdict.ts';
import { labelsOf, TARGETS, type Target } from '../../features/labels.ts';
import { readsWords } from '../../sentiment/words/models.ts';
import { Random } from '../../stats/random.ts';
import { withScratchHistory } from '../scratch.ts';
import type { Context } from '../search/recording.ts';
import { type SearchControls, search, withSearchWorkers } from '../search/search.ts';
import type { Settings } from '../settings.ts';
import { stageOf } from '../stage.ts';
import { horizonOf, targetOf } from '../trial.ts';
import { judgeValidation, winnerOf } from '../validation.ts';
import type { ControlRun } from './results.ts';

const PLANTED = 0.58;

/** Adds to the ledger whichever of the first `rounds` rounds it lacks. They count as no tries. */
export async function runControls(
  context: Context,
  rounds: number,
  { onProgress, ...controls }: SearchControls,
): Promise<void> {
  const { study, record, history } = context;
  const { settings, development, plan } = study;
  const readsColumns = plan.spaces.some(({ model }) => model !== 'baseline' && !readsWords(model));
  for (let round = 1; round <= rounds; round++) {
    for (const planted of readsColumns ? [null, PLANTED] : [null]) {
      if (record.controls.some((run) => run.round === round && run.planted === planted)) continue;
      const random = new Random(settings.seed, 'controls', round);
      const broken = withLinkBroken(development, TARGETS[settings.target].risk, random);
      const horizon = horizonOf(settings, winnerOf(record));
      const added = planted === null ? [] : [plantedColumn(broken, targetOf(settings, horizon), planted, random)];
      const task = `Control ${round} of ${rounds}, ${planted === null ? 'with the link broken' : 'with an edge planted'}`;
      const result = await searchAgain(
        context,
        { ...broken, columns: [...broken.columns, ...added] },
        {
          ...controls,
          onProgress: (progress) => onProgress?.({ ...progress, task }),
        },
      );
      await history.append({ type: 'control', study: study.id, run: { round, planted, ...result } });
    }
  }
}

/** Each move's sign is cut loose from all that came before. Sizes keep their clusters, unless they are what is forecast. */
function withLinkBroken(panel: Panel, risk: boolean, random: Random): Panel {
  const order = range(0, panel.times.length);
  if (risk) random.shuffle(order.subarray(1));
  return { ...panel, ...withSignsDrawn(panel, random, (row) => order[row]) };
}

function plantedColumn(panel: Panel, target: Target, accuracy: number, random: Random): Column {
  const { kind, values: outcomes } = labelsOf(panel, target);
  const values = eventsIn(kind, outcomes).map(
    (event) => Math.abs(random.normal()) * (random.uniform() < accuracy === event > 0 ? 1 : -1),
  );
  return { name: 'planted', family: 'custom', values };
}

function searchAgain(
  { study, record }: Context,
  panel: Panel,
  controls: SearchControls,
): Promise<Omit<ControlRun, 'round' | 'planted'>> {
  const { features } = study.settings;
  const blind =
    panel.columns.length > study.development.columns.length &&
    !features.some((set) => ['columns', 'zscores', 'levels'].includes(set));
  const settings: Settings = { ...study.settings, seeds: 1, features: blind ? [...features, 'columns'] : features };
  return withScratchHistory(async (history) => {
    const context = {
      study: { ...study, settings, development: panel },
      stage: await stageOf(settings, panel, study.folds),
      record: await history.append({ ...record.entry, settings }),
      history,
    };
    await withSearchWorkers(context, controls, (workers) => search(context, workers, controls));
    const { scores } = await judgeValidation(context, controls);
    const verdict = verdictOf('validation', scores, horizonOf(settings, winnerOf(context.record)));
    return { edge: verdict === 'edge', accuracy: scores.accuracy, skill: scores.skill, pValue: scores.pValue };
  });
}
