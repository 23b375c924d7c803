import { backtestModel, type Trading } from '../../backtest/strategies.ts';
import { performanceOf } from '../../evidence/scores.ts';
import { writeTable } from '../../workspace/parquet.ts';
import type { TrialRecord, TrialScores } from '../entries.ts';
import { isFailure } from '../evaluate.ts';
import type { History } from '../history.ts';
import type { StudyRecord } from '../record.ts';
import type { Settings } from '../settings.ts';
import type { Stage } from '../stage.ts';
import type { Study } from '../study.ts';
import { horizonOf, type Point, paramsOf, trialId, trialOf } from '../trial.ts';
import type { Result } from './journal.ts';

/** A study under way. */
export interface Context {
  readonly study: Study;
  readonly stage: Stage;
  readonly record: StudyRecord;
  readonly history: History;
}

/** How a point is traded: as the study says, or as the search chose. */
export function tradingOf(settings: Settings, point?: Point): Trading {
  const { position, fee, slippage, riskFree, funding, unsure, targetVolatility } = settings;
  const chosen = point && paramsOf('position', point);
  return {
    position,
    fee,
    slippage,
    riskFree,
    funding,
    unsure: unsure?.[0],
    targetVolatility: targetVolatility?.[0],
    ...chosen,
  };
}

export function scoresOf({ study: { settings }, stage }: Context, point: Point, values: Float64Array): TrialScores {
  const horizon = horizonOf(settings, point);
  const { loss, skill, accuracy } = performanceOf(stage.card(horizon), values);
  return {
    loss,
    skill,
    accuracy,
    sharpe: backtestModel(stage.panel, stage.predictions(horizon, values), tradingOf(settings, point)).metrics.sharpe,
  };
}

export function writePredictions(
  { study, stage, history }: Context,
  file: string,
  columns: Iterable<[string, Float64Array]>,
): Promise<void> {
  return writeTable(history.workspace.predictions(study.id, file), new Map([['time', stage.times], ...columns]));
}

/** Writes the trials' predictions, and then enters them in the ledger. */
export async function recordTrials(
  context: Context,
  file: string,
  results: readonly (readonly [Point & { members?: string[] }, Result])[],
): Promise<void> {
  const columns = new Map<string, Float64Array>();
  const trials = results.map(([point, result]): TrialRecord => {
    const id = trialId(trialOf(context.study.settings, point));
    if (isFailure(result)) return { id, ...point, error: result.error };
    columns.set(id, result.values);
    return { id, ...point, ...scoresOf(context, point, result.values), features: result.features };
  });
  await writePredictions(context, file, columns);
  // A generation that is only being restored has been counted already.
  if (context.record.generations.has(file)) return;
  await context.history.append({ type: 'trials', study: context.study.id, file, trials });
}
