// "Does my metric help?": the best trial's skill, less that of a refit without the metric.

import pLimit from 'p-limit';
import { joined, minBy } from '../../core/arrays.ts';
import { gainsOver } from '../../evidence/scorecard.ts';
import { readsWords } from '../../sentiment/words/models.ts';
import { intervalOf, type StationaryBootstrap } from '../../stats/bootstrap.ts';
import { mean } from '../../stats/moments.ts';
import type { ScoredTrial } from '../entries.ts';
import { isFailure } from '../evaluate.ts';
import { isModule } from '../modules.ts';
import type { Context } from '../search/recording.ts';
import { horizonOf, trialOf } from '../trial.ts';
import type { Workers } from '../workers.ts';
import type { Contribution } from './results.ts';
import { feeds, type Source } from './sources.ts';
import { stretchesOf } from './stretches.ts';

/** The runners-up that get a chance to do as well without a source, besides the best trial of each model. */
const CHALLENGERS = 3;

/** The best single trial, with what is needed to weigh others against it. */
export interface Leader {
  /** It and the other trials of its horizon, best first. */
  readonly ranked: readonly ScoredTrial[];
  readonly gains: Float64Array;
  readonly used: readonly string[];
  readonly bootstrap: StationaryBootstrap;
}

export function contributionsOf(
  context: Context,
  sources: readonly Source[],
  leader: Leader,
  workers: Workers,
): Promise<Contribution[]> {
  const {
    study: { settings },
    stage,
  } = context;
  const { ranked, gains, used, bootstrap } = leader;
  const card = stage.card(horizonOf(settings, ranked[0]));
  const skill = mean(gains);
  const usedSources = sources.filter(({ columns, isPosts }) =>
    readsWords(ranked[0].model)
      ? isPosts
      : // A user's feature may read any column, under any name.
        settings.features.some(isModule) || columns.some((column) => feeds(column, used)),
  );
  const baseline = new Float64Array(gains.length);
  const stretches = stretchesOf(context.study, Math.floor(workers.threads / Math.max(1, usedSources.length)));

  const weigh = async (source: Source): Promise<Contribution> => {
    const { name } = source;
    if (!usedSources.includes(source))
      return { name, used: false, with: skill, without: skill, gain: 0, low: 0, high: 0 };
    const panel = source.without();
    const able = ranked.filter(({ model }) => panel.posts || !readsWords(model));
    const refit = async (points: readonly ScoredTrial[]): Promise<Float64Array[]> => {
      const trials = points.map((point) => trialOf(settings, point));
      const parts = await Promise.all(
        stretches.map((own) => workers.evaluate(trials, settings.seed, { panel, folds: own })),
      );
      return trials.flatMap((_, i) => {
        const values = parts.flatMap((part) => (part && !isFailure(part[i]) ? [part[i].values] : []));
        return values.length === parts.length ? [gainsOver(card, joined(values))] : [];
      });
    };
    const against = (rivals: readonly Float64Array[]): Contribution => {
      const rival = minBy(rivals.length > 0 ? rivals : [baseline], (each) => -mean(each));
      const lead = gains.map((gain, i) => gain - rival[i]);
      const interval = intervalOf(bootstrap.means(lead), 0.05 / usedSources.length);
      return { name, used: true, with: skill, without: mean(rival), gain: mean(lead), ...interval };
    };
    const same = await refit(able.slice(0, 1));
    const first = against(same);
    if (first.low <= 0) return first;
    // The leader was picked with this source in, so any refit tends to do worse. Before it gets credit, others try too.
    const challengers = able.filter(
      ({ model }, rank) => rank > 0 && (rank <= CHALLENGERS || able.findIndex((each) => each.model === model) === rank),
    );
    return against([...same, ...(await refit(challengers)), baseline]);
  };
  // A source's panel is made only when a thread is free for it.
  return pLimit(workers.threads).map(sources, weigh);
}
