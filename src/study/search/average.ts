// An average of the best trials. Choosing them on the dates that it is scored on would flatter it, so each fold
// averages the trials that did best on the outcomes known before that fold.
import { indexFrom, isNew } from '../../core/arrays.ts';
import { gainsOver } from '../../evidence/scorecard.ts';
import { sum } from '../../stats/moments.ts';
import { storedPredictions } from '../stored.ts';
import { horizonOf, type Point } from '../trial.ts';
import { type Context, recordTrials } from './recording.ts';

export const AVERAGES_FILE = 'averages';

interface Leader {
  readonly id: string;
  readonly gain: number;
  readonly values: Float64Array;
}

export function averageOf(members: readonly Float64Array[]): Float64Array {
  return members[0].map((_, row) => members.reduce((total, values) => total + values[row], 0) / members.length);
}

export async function recordAverages(context: Context): Promise<void> {
  const { settings, plan, folds } = context.study;
  const boards = await leaderBoards(context, Math.max(...plan.averages.map(({ params }) => Number(params.best))));
  const distinct = new Set<string>();
  const results = plan.averages.flatMap((point: Point) => {
    const horizon = horizonOf(settings, point);
    const leaders = (boards.get(horizon) ?? []).map((board) => board.slice(0, Number(point.params.best)));
    // With fewer trials than asked for, several averages would be the same one.
    if (leaders.length === 0 || !isNew(distinct, JSON.stringify({ ...point.params, best: leaders[0].length })))
      return [];
    const values = new Float64Array(context.stage.times.length);
    folds.forEach(({ start, end }, i) => {
      const from = start - folds[0].start;
      values.set(averageOf(leaders[i].map((leader) => leader.values.subarray(from, from + end - start))), from);
    });
    return [
      [
        { ...point, members: leaders[folds.length].map(({ id }) => id) },
        { values, features: [] },
      ] as const,
    ];
  });
  await recordTrials(context, AVERAGES_FILE, results);
}

/** For each horizon, the leaders before each fold, and then those of all validation. Among equals the earlier leads. */
async function leaderBoards(
  { study, stage, record, history }: Context,
  size: number,
): Promise<Map<number, Leader[][]>> {
  const boards = new Map<number, Leader[][]>();
  for await (const { trial, values } of storedPredictions(record, history, AVERAGES_FILE)) {
    const horizon = horizonOf(study.settings, trial);
    const card = stage.card(horizon);
    const gains = gainsOver(card, values);
    const known = study.folds.map(({ start }) =>
      indexFrom(card.times, stage.panel.times[start] - horizon * stage.panel.bar + 1),
    );
    const ranked = [...known, gains.length].map((count, i) => {
      const entrant = { id: trial.id, gain: sum(gains.subarray(0, count)), values };
      return [...(boards.get(horizon)?.[i] ?? []), entrant].sort((a, b) => b.gain - a.gain).slice(0, size);
    });
    boards.set(horizon, ranked);
  }
  return boards;
}
